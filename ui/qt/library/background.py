"""Checks and indexes the backlog while the window is open."""

import asyncio
import logging
import sys
import threading
from contextlib import closing

from PyQt6.QtCore import QObject, pyqtSignal

from knights.store import Store
from knights.text.errors import KnightsError
from ui.qt.shell import Shell


class BackgroundIndexer(QObject):
    """Get it from `indexer_of`. Closing the window stops it, and the next start goes on."""

    advanced = pyqtSignal(object)  # An `IndexProgress`.
    finished = pyqtSignal(object)  # The `KnightsError` that stopped it, or None.

    def __init__(self, shell: Shell, parent: QObject) -> None:
        super().__init__(parent)
        self.busy = False
        self._shell = shell
        self._wanted = False
        self._stopping = threading.Event()
        # After each call into Qt, the window waits this long for a busy thread: by default, 5 ms.
        sys.setswitchinterval(0.0005)

    def start(self) -> None:
        """If it is at work, it goes through the backlog once more afterwards."""
        self._wanted = True
        if not self.busy:
            self.busy = True
            self._shell.spawn(self._run())

    async def _run(self) -> None:
        failure = None
        try:
            while self._wanted:
                self._wanted = False
                work = asyncio.get_running_loop().run_in_executor(None, self._work)
                failure = await asyncio.shield(work)
        except asyncio.CancelledError:
            self._stopping.set()
            await work  # It must not signal to a window that is gone.
            raise
        finally:
            self.busy = False
        self.finished.emit(failure)

    def _work(self) -> KnightsError | None:
        from knights.library.library import Library  # Here, off the window's thread.
        from protocols.importing import index_in_parallel

        try:
            with (
                closing(Store(durable=False, patience=2)) as store,
                closing(index_in_parallel(Library(store))) as batches,
            ):
                for progress in batches:
                    if self._stopping.is_set():
                        break
                    self.advanced.emit(progress)
        except KnightsError as error:
            logging.warning("Indexing stopped: %s", error)
            return error
        return None


def indexer_of(shell: Shell) -> BackgroundIndexer:
    """The window's only one."""
    assert isinstance(shell, QObject)
    return shell.findChild(BackgroundIndexer) or BackgroundIndexer(shell, shell)
