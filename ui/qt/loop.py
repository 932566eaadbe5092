"""asyncio's loop inside Qt's."""

import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import qasync
from PyQt6.QtWidgets import QApplication


class QtLoop(qasync.QEventLoop):  # type: ignore[misc]
    """qasync 0.28 crashes the program when another thread calls into a loop that has closed, as
    the thread that waits for an engine's exit may. asyncio's own loops raise `RuntimeError`."""

    def __init__(self, app: QApplication, already_running: bool = False) -> None:
        self._lock = threading.RLock()
        self._workers = ThreadPoolExecutor()
        super().__init__(app, already_running=already_running)
        self.set_default_executor(self._workers)

    def call_soon_threadsafe(
        self, callback: Callable[..., object], *arguments: Any, context: Any = None
    ) -> None:
        with self._lock:
            if self.is_closed():
                raise RuntimeError("Event loop is closed")
            super().call_soon_threadsafe(callback, *arguments, context=context)

    def close(self) -> None:
        self._workers.shutdown(cancel_futures=True)  # First, for they report to this loop.
        with self._lock:
            super().close()

    # Since Python 3.15 each socket passes these a context, which qasync 0.28 does not take.

    def _add_reader(self, *arguments: Any, context: Any = None) -> None:
        super()._add_reader(*arguments)

    def _add_writer(self, *arguments: Any, context: Any = None) -> None:
        super()._add_writer(*arguments)
