"""Spreads both stages of a large import over processes."""

from collections.abc import Callable, Generator, Iterable, Iterator
from functools import partial
from itertools import chain, islice
from typing import TypeVar

from knights.library.importer import Checked, check_batch
from knights.library.indexer import IndexProgress, index_batch, index_games
from knights.library.library import Library
from knights.pgn.split import RawGame
from knights.text.errors import KnightsError
from knights.text.language import _
from protocols.system import usable_cpus
from protocols.system.workers import WorkerLostError, map_in_workers

MAX_WORKERS = 4  # One process reads and stores about as fast as this many replay.
_BATCHES_BEFORE_WORKERS = 2
_Item = TypeVar("_Item")
_Answer = TypeVar("_Answer")


def check_in_parallel(batches: Iterable[list[RawGame]]) -> Iterator[Checked]:
    """A `Checker`."""
    return _in_parallel(check_batch, batches)


def index_in_parallel(library: Library) -> Generator[IndexProgress, None, None]:
    return index_games(library, partial(_in_parallel, index_batch))


def _in_parallel(
    work: Callable[[list[_Item]], list[_Answer]], batches: Iterable[list[_Item]]
) -> Iterator[list[_Answer]]:
    """The first games wait for no process to start, and a small file starts none."""
    batches = iter(batches)
    yield from map(work, islice(batches, _BATCHES_BEFORE_WORKERS))
    for batch in batches:
        if batch:
            break
        yield []  # Games that the library already has need no worker.
    else:
        return
    workers = min(len(usable_cpus()), MAX_WORKERS)
    try:
        yield from map_in_workers(work, chain([batch], batches), workers)
    except WorkerLostError as error:
        raise KnightsError(
            _("a process of the import was killed; import again to go on")
        ) from error
