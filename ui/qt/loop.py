"""asyncio's loop inside Qt's."""

import threading
from collections.abc import Callable
from typing import Any

import qasync


class QtLoop(qasync.QEventLoop):  # type: ignore[misc]
    """qasync 0.28 crashes the program when another thread calls into a loop that has closed, as
    the thread that waits for an engine's exit may. asyncio's own loops raise `RuntimeError`."""

    _lock = threading.RLock()
    _closing = False

    def call_soon_threadsafe(
        self, callback: Callable[..., object], *arguments: Any, context: Any = None
    ) -> None:
        with self._lock:
            if self._closing:
                raise RuntimeError("Event loop is closed")
            super().call_soon_threadsafe(callback, *arguments, context=context)

    def close(self) -> None:
        with self._lock:
            self._closing = True
        super().close()  # It waits for threads, which must not be waiting for the lock.
