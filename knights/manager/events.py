"""Runs a game's events one at a time, and looks at the clock before each."""

import math
from collections import deque
from collections.abc import Callable
from typing import Any, TypeVar

from knights.manager.timers import Alarm, Timers

T = TypeVar("T")


class Events:
    def __init__(self, timers: Timers, on_flag: Callable[[], None]) -> None:
        self.now = 0.0  # When the present event happened.
        self.flag_falls = math.inf
        self._time = timers.time
        self._on_flag = on_flag
        self._alarm = Alarm(timers, lambda: self.run(lambda: None))
        self._busy = False
        self._queue: deque[tuple[Callable[..., object], tuple[Any, ...], float]] = deque()

    def run(self, event: Callable[..., T], *arguments: Any, lag: float = 0.0) -> T | None:
        """Run `event` now, or after the one in progress. It happened `lag` seconds ago."""
        if self._busy:
            self._queue.append((event, arguments, lag))
            return None
        self._busy = True
        try:
            self._look_at_clock(lag)
            answer = event(*arguments)
            while self._queue:
                queued, arguments, lag = self._queue.popleft()
                self._look_at_clock(lag)
                queued(*arguments)
        finally:
            self._busy = False
        return answer

    def expect_flag(self, moment: float, grace: float) -> None:
        """If nothing else happens, an event of its own finds the flag `grace` seconds later."""
        self.flag_falls = moment
        self._alarm.set(moment + grace)

    def forget_flag(self) -> None:
        self.flag_falls = math.inf
        self._alarm.cancel()

    def _look_at_clock(self, lag: float) -> None:
        self.now = self._time() - lag
        if self.now >= self.flag_falls:
            self._on_flag()
