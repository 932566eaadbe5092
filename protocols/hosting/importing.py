"""Spreads the replaying of a large import over processes."""

import multiprocessing
import os
import signal
import threading
from collections import deque
from collections.abc import Iterable, Iterator
from concurrent.futures import BrokenExecutor, Future, ProcessPoolExecutor
from itertools import islice

from knights.library.importer import Checked, check_batch, check_here
from knights.pgn.split import RawGame
from knights.text.errors import KnightsError
from protocols.system import usable_cpus

MAX_WORKERS = 8  # One process splits and stores about as fast as this many replay.
_BATCHES_BEFORE_WORKERS = 2


def check_in_parallel(batches: Iterable[list[RawGame]]) -> Iterator[Checked]:
    """A `Checker`. The first games wait for no process to start, and a small file starts none."""
    batches = iter(batches)
    yield from check_here(islice(batches, _BATCHES_BEFORE_WORKERS))
    workers = min(len(usable_cpus()), MAX_WORKERS)
    # Forking a program that runs Qt or holds an SQLite connection is not safe.
    context = multiprocessing.get_context("spawn")
    pool = ProcessPoolExecutor(workers, context, initializer=_live_only_with_parent)
    pending: deque[Future[Checked]] = deque()
    try:
        for batch in batches:
            if not batch:
                yield []
                continue
            pending.append(pool.submit(check_batch, batch))
            if len(pending) > 2 * workers:
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()
    except BrokenExecutor as error:
        raise KnightsError("a process of the import was killed; import again to go on") from error
    finally:
        pool.shutdown(cancel_futures=True)


def _live_only_with_parent() -> None:
    def watch() -> None:
        parent = multiprocessing.parent_process()
        assert parent
        parent.join()
        os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the parent's to handle.
    threading.Thread(target=watch, daemon=True).start()
