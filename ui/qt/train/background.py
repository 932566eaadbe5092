"""Reading many games without holding up the window."""

import asyncio
import threading
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing
from itertools import takewhile
from typing import NamedTuple, TypeVar

from knights.library.library import Library
from knights.library.player import You
from knights.store import Store
from knights.store.training import TrainingStore

T = TypeVar("T")


class ThreadTools(NamedTuple):
    """Connections of the thread's own."""

    library: Library
    training: TrainingStore
    you: You
    cancelled: threading.Event

    def while_wanted(self, items: Iterable[T]) -> Iterator[T]:
        return takewhile(lambda _item: not self.cancelled.is_set(), items)


async def in_thread(own_name: str, work: Callable[[ThreadTools], T]) -> T:
    cancelled = threading.Event()

    def run() -> T:
        with closing(Store(durable=False)) as store, closing(TrainingStore()) as training:
            return work(ThreadTools(Library(store), training, You(training, own_name), cancelled))

    try:
        return await asyncio.to_thread(run)
    finally:
        cancelled.set()
