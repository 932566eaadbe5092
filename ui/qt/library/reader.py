"""Asks the library questions off the window's thread."""

import asyncio
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import TYPE_CHECKING, Any, TypeVar

from knights.store import Store
from knights.text.errors import KnightsError
from ui.qt.shell import Shell

if TYPE_CHECKING:
    from knights.library.library import Library

_Answer = TypeVar("_Answer")


class Reader:
    """Only the latest question is answered. It has a thread and a connection of its own."""

    def __init__(self, shell: Shell, failed: Callable[[KnightsError], object]) -> None:
        self.busy = False
        self._shell, self._failed = shell, failed
        self._thread = ThreadPoolExecutor(1)
        self._library: Library | None = None
        self._latest: tuple[Callable[[Library], Any], Callable[[Any], object]] | None = None
        self._closed = False

    def ask(
        self, question: Callable[["Library"], _Answer], then: Callable[[_Answer], object]
    ) -> None:
        self._latest = None if self._closed else (question, then)
        if self._latest and not self.busy:
            self.busy = True
            self._shell.spawn(self._answer())

    def forget(self) -> None:
        self._latest = None

    async def close(self) -> None:
        if not self._closed:
            self._closed, self._latest = True, None
            await asyncio.wrap_future(self._thread.submit(self._disconnect))
            self._thread.shutdown()

    async def _answer(self) -> None:
        try:
            while asked := self._latest:
                question, then = asked
                try:
                    answer = await asyncio.wrap_future(self._thread.submit(self._work, question))
                except KnightsError as error:
                    answer, then = error, self._failed
                if asked is self._latest:
                    self._latest = None
                    then(answer)
        finally:
            self.busy = False

    def _work(self, question: Callable[["Library"], Any]) -> Any:
        from knights.library.library import Library

        self._library = self._library or Library(Store(reading=True))
        return question(self._library)

    def _disconnect(self) -> None:
        if self._library:
            self._library.store.close()
