"""Lets Ctrl-C stop a match only where that leaves nothing half done."""

import signal
import threading
from collections.abc import Iterator
from contextlib import contextmanager

from protocols import system


class Interruption:
    def __init__(self) -> None:
        self._allowed = False
        self._pending = False

    @contextmanager
    def held(self) -> Iterator[None]:
        """Within this, Ctrl-C and SIGTERM wait for the next `allowed`."""
        in_main_thread = threading.current_thread() is threading.main_thread()
        numbers = (signal.SIGINT, system.TERMINATION) if in_main_thread else ()
        previous = {number: signal.signal(number, self._hear) for number in numbers}
        try:
            yield
        finally:
            for number, handler in previous.items():
                signal.signal(number, handler)

    @contextmanager
    def allowed(self) -> Iterator[None]:
        """Within this, either raises `KeyboardInterrupt`."""
        try:
            self._allowed = True
            if self._pending:
                raise KeyboardInterrupt
            yield
        finally:
            self._allowed = False

    def _hear(self, *_: object) -> None:
        self._pending = True
        if self._allowed:
            self._allowed = False
            raise KeyboardInterrupt
