"""The time that a Manager is handed, and an alarm built on it."""

import math
from collections.abc import Callable
from typing import Protocol


class Timer(Protocol):
    def cancel(self) -> None: ...


class Timers(Protocol):
    """Monotonic seconds and callbacks. `protocols.loop.LoopTimers` is the real thing."""

    def time(self) -> float: ...

    def call_later(self, delay: float, callback: Callable[[], object], /) -> Timer: ...


class Alarm:
    """A deadline that is cheap to move.

    Flags and engine deadlines move on every ply and almost never pass. So the timer underneath is
    replaced only for an earlier deadline; one that fires too soon sets itself again.
    """

    def __init__(self, timers: Timers, ring: Callable[[], None]) -> None:
        self._timers = timers
        self._ring = ring
        self._due = math.inf
        self._timer: Timer | None = None
        self._timer_due = math.inf

    def set(self, due: float) -> None:
        self._due = due
        if due < self._timer_due:
            if self._timer:
                self._timer.cancel()
            self._timer_due = due
            # Loops round delays to milliseconds; a shorter one would spin.
            delay = max(due - self._timers.time(), 0.001)
            self._timer = self._timers.call_later(delay, self._fire)

    def set_in(self, seconds: float) -> None:
        self.set(self._timers.time() + seconds)

    def silence(self) -> None:
        """Do not ring; another deadline will follow soon."""
        self._due = math.inf

    def cancel(self) -> None:
        """Do not ring, and let go of the timer."""
        if self._timer:
            self._timer.cancel()
        self._timer = None
        self._due = self._timer_due = math.inf

    def discard(self) -> None:
        """Never ring again, and let go of the owner, which is then freed without a collection."""
        self.cancel()
        self._ring = lambda: None

    def _fire(self) -> None:
        due = self._due
        self.cancel()
        if self._timers.time() < due:
            self.set(due)
        else:
            self._ring()
