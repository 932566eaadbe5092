"""Reads a match's PGN in another process: counting a large one would freeze the window."""

import asyncio
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

from knights.match.follow import MatchFollower, MatchProgress
from knights.text.errors import KnightsError
from protocols.system.workers import Worker, WorkerLostError, answer_each
from ui.qt.translation import tr

_PAUSE = 0.3
_REST_PER_WORK = 9  # The match's engines need the processors more.


async def follow(path: Path, show: Callable[[MatchProgress], None]) -> None:
    """Until it is cancelled. Raises `KnightsError` if the file cannot be read."""
    worker = Worker(partial(answer_each, MatchFollower(path).look), (), "spawn")
    hearing = None
    try:
        while True:
            began = time.monotonic()
            is_first = hearing is None
            worker.tell(True)
            hearing = asyncio.ensure_future(asyncio.to_thread(worker.hear))
            if progress := await asyncio.shield(hearing):
                show(progress)
            worked = 0 if is_first else time.monotonic() - began
            await asyncio.sleep(_PAUSE + (_REST_PER_WORK * worked if worked > 1 else worked))
    except WorkerLostError as cause:
        problem = tr("Reading {path} ended with {cause}.")
        raise KnightsError(problem.format(path=path, cause=cause)) from None
    finally:
        worker.kill()
        if hearing:
            await asyncio.gather(hearing, return_exceptions=True)
        await asyncio.to_thread(worker.bury)
