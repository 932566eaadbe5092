"""Spreads the replaying of a large import over processes."""

from collections.abc import Iterable, Iterator
from itertools import chain, islice

from knights.library.importer import Checked, check_batch, check_here
from knights.pgn.split import RawGame
from knights.text.errors import KnightsError
from knights.text.language import _
from protocols.system import usable_cpus
from protocols.system.workers import WorkerLostError, map_in_workers

MAX_WORKERS = 8  # One process splits and stores about as fast as this many replay.
_BATCHES_BEFORE_WORKERS = 2


def check_in_parallel(batches: Iterable[list[RawGame]]) -> Iterator[Checked]:
    """A `Checker`. The first games wait for no process to start, and a small file starts none."""
    batches = iter(batches)
    yield from check_here(islice(batches, _BATCHES_BEFORE_WORKERS))
    for batch in batches:
        if batch:
            break
        yield []  # Games that the library already has need no worker.
    else:
        return
    workers = min(len(usable_cpus()), MAX_WORKERS)
    try:
        yield from map_in_workers(check_batch, chain([batch], batches), workers)
    except WorkerLostError as error:
        raise KnightsError(
            _("a process of the import was killed; import again to go on")
        ) from error
