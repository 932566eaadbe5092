"""The engine's input, read by a thread so that a search can look at it without waiting."""

import sys
import threading
import time
from collections import deque
from collections.abc import Container, Iterable
from queue import SimpleQueue
from typing import NamedTuple


class EngineCommand(NamedTuple):
    name: str
    argument: str
    arrived: float  # The clock has run since then, however late we come to it.


class Commands:
    """The end of the input reads as `quit`."""

    def __init__(self, lines: Iterable[str]) -> None:
        self._arriving: SimpleQueue[EngineCommand] = SimpleQueue()
        self._waiting: deque[EngineCommand] = deque()
        threading.Thread(target=self._read, args=(lines,), daemon=True).start()

    @classmethod
    def from_standard_input(cls) -> "Commands":
        # Not sys.stdin itself: Python aborts at exit if a thread still holds that object's lock.
        return cls(open(sys.stdin.fileno(), encoding="utf-8", errors="replace", closefd=False))

    def wait(self) -> EngineCommand:
        return self._waiting.popleft() if self._waiting else self._arriving.get()

    def take(self, names: Container[str], *, before: Container[str]) -> EngineCommand | None:
        """Takes the first waiting command of `names` out of turn, unless one of `before` leads it.

        That one is returned instead, and keeps its place.
        """
        while not self._arriving.empty():
            self._waiting.append(self._arriving.get())
        for command in self._waiting:
            if command.name in before:
                return command
            if command.name in names:
                self._waiting.remove(command)
                return command
        return None

    def _read(self, lines: Iterable[str]) -> None:
        try:
            for line in lines:
                name, _, argument = line.strip().partition(" ")
                if name:
                    self._arriving.put(EngineCommand(name, argument.strip(), time.perf_counter()))
        finally:
            self._arriving.put(EngineCommand("quit", "", time.perf_counter()))
