"""The Manager's time, from the running asyncio loop."""

import asyncio
import time
from collections.abc import Callable

from knights.timers import Timer


class LoopTimers:
    # Not the loop's own time: uvloop's is in whole milliseconds, and stands still in a callback.
    time = staticmethod(time.monotonic)

    def __init__(self, loop: asyncio.AbstractEventLoop | None = None) -> None:
        self._loop = loop or asyncio.get_running_loop()

    def call_later(self, delay: float, callback: Callable[[], object], /) -> Timer:
        return self._loop.call_later(delay, callback)
