"""What a game needs of the running asyncio loop: its time, and word of a failed callback."""

import asyncio
import time
from collections.abc import Callable
from typing import Any

from knights.manager.timers import Timer
from protocols.system.awake import AWAKE


class RealTimers:
    """Time as a remote server has it, which goes on while Knights is stopped."""

    # Not the loop's own time: uvloop's is in whole milliseconds, and stands still in a callback.
    # Nor `monotonic`, which ticks every 16 ms on Windows before Python 3.13.
    time = staticmethod(time.perf_counter)

    def __init__(self, loop: asyncio.AbstractEventLoop | None = None) -> None:
        self._loop = loop or asyncio.get_running_loop()

    def call_later(self, delay: float, callback: Callable[[], object], /) -> Timer:
        return self._loop.call_later(delay, callback)


class LoopTimers(RealTimers):
    """Time that stands still while Knights is stopped, as by Ctrl-Z or a sleeping laptop.

    A stop is noticed while one of these timers is waiting, as one always is for a running clock.
    After a stop a timer may fire early by this time; an `Alarm` then sets itself again.
    """

    time = staticmethod(AWAKE.time)

    @property
    def stops(self) -> int:
        """How often this process has been found stopped."""
        AWAKE.time()
        return AWAKE.stops

    def call_later(self, delay: float, callback: Callable[[], object], /) -> Timer:
        return _WatchedTimer(self._loop, delay, callback)


class _WatchedTimer:
    def __init__(
        self, loop: asyncio.AbstractEventLoop, delay: float, callback: Callable[[], object]
    ) -> None:
        self._callback = callback
        self._handle = loop.call_later(delay, self._fire)
        AWAKE.watch(self)

    def cancel(self) -> None:
        self._handle.cancel()
        AWAKE.unwatch(self)

    def _fire(self) -> None:
        AWAKE.unwatch(self)
        self._callback()


def cancel_on_error(task: asyncio.Task[Any]) -> list[BaseException]:
    """An error in a callback may leave its game waiting for ever, so the first cancels `task`.

    The errors are added to the list that is returned.
    """
    errors: list[BaseException] = []

    def give_up(_: object, context: dict[str, Any]) -> None:
        if not errors:  # A second cancellation would cut the task's tidying short.
            task.cancel()
        errors.append(context.get("exception") or RuntimeError(context["message"]))

    task.get_loop().set_exception_handler(give_up)
    return errors
