"""Reading and writing pipes from the event loop."""

import asyncio
import os
import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from queue import Empty, SimpleQueue

_CHUNK = 1 << 16
_THREAD_DELAY = 0.05
_SETTLING = 0.2  # All of it passes only if a child that was left behind holds the pipe open.


class PolledReader:
    """Hands what arrives on a descriptor to `receive`, on the loop; `b""` is the end."""

    def __init__(self, descriptor: int, receive: Callable[[bytes], None]) -> None:
        self._loop = asyncio.get_running_loop()
        self._descriptor = descriptor
        self._receive = receive
        self._open = True
        os.set_blocking(descriptor, False)
        self._loop.add_reader(descriptor, self.read)

    def read(self) -> None:
        """Take what has arrived, without waiting."""
        if not self._open:
            return
        try:
            data = os.read(self._descriptor, _CHUNK)
        except BlockingIOError:
            return
        except OSError:  # A terminal ends with EIO.
            data = b""
        if not data:
            self.close()
        self._receive(data)

    def settle(self) -> None:
        """`read` takes all that a process wrote before it ended."""

    def close(self) -> None:
        if self._open:
            self._open = False
            self._loop.remove_reader(self._descriptor)


class ThreadedReader:
    """The same for descriptors that a loop cannot poll: files, and pipes on Windows."""

    def __init__(self, descriptor: int, receive: Callable[[bytes], None]) -> None:
        self._loop = asyncio.get_running_loop()
        self._receive = receive
        self._open = True
        self._chunks: SimpleQueue[bytes] = SimpleQueue()
        self._taken = threading.Semaphore(0)  # One chunk at a time, so a flood cannot pile up.
        self._thread = threading.Thread(target=self._pump, args=(os.dup(descriptor),), daemon=True)
        self._thread.start()

    def read(self) -> None:
        """Take what has arrived. The thread may need a moment to get to it."""
        self._deliver(_THREAD_DELAY)

    def settle(self) -> None:
        """Off the loop, once the writer has ended: wait until its last words are handed over."""
        self._thread.join(_SETTLING)

    def close(self) -> None:
        self._open = False
        self._taken.release()

    def _pump(self, descriptor: int) -> None:
        # Unlike `os.read`, a file gives what is typed at Windows' console as UTF-8.
        # The RuntimeError is that of a loop that has closed.
        with open(descriptor, "rb", buffering=0) as file, suppress(RuntimeError):
            while self._open:
                try:
                    data = file.read(_CHUNK)
                except OSError:
                    data = b""
                self._chunks.put(data)
                self._loop.call_soon_threadsafe(self._deliver)
                self._taken.acquire()

    def _deliver(self, patience: float = 0.0) -> None:
        if not self._open:
            return
        try:
            data = self._chunks.get(timeout=patience)
        except Empty:  # Nothing came, or `read` has taken it.
            return
        self._open = bool(data)
        self._taken.release()
        self._receive(data)


PipeReader: type[PolledReader | ThreadedReader] = (
    ThreadedReader if sys.platform == "win32" else PolledReader
)


def never_block(descriptor: int) -> None:
    """Make writes return early. Windows' loop cannot poll a pipe, so `JobObject` enlarges it."""
    if sys.platform != "win32":
        os.set_blocking(descriptor, False)
