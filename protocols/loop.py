"""What a game needs of the running asyncio loop: its time, and word of a failed callback."""

import asyncio
import time
from collections.abc import Callable
from typing import Any

from knights.timers import Timer


class LoopTimers:
    # Not the loop's own time: uvloop's is in whole milliseconds, and stands still in a callback.
    time = staticmethod(time.monotonic)

    def __init__(self, loop: asyncio.AbstractEventLoop | None = None) -> None:
        self._loop = loop or asyncio.get_running_loop()

    def call_later(self, delay: float, callback: Callable[[], object], /) -> Timer:
        return self._loop.call_later(delay, callback)


def cancel_on_error(task: asyncio.Task[Any]) -> list[BaseException]:
    """An error in a callback would leave its game waiting for ever, so the first cancels `task`.

    The errors are added to the list that is returned.
    """
    errors: list[BaseException] = []

    def give_up(_: object, context: dict[str, Any]) -> None:
        if not errors:  # A second cancellation would cut the task's tidying short.
            task.cancel()
        errors.append(context.get("exception") or RuntimeError(context["message"]))

    task.get_loop().set_exception_handler(give_up)
    return errors
