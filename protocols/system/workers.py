"""The one pool of worker processes, for matches and imports. No worker outlives its parent."""

import multiprocessing
import os
import signal
import sys
import threading
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing, suppress
from functools import partial
from multiprocessing.connection import Connection, wait
from typing import Any, TypeVar

from knights.text.errors import KnightsError
from knights.text.language import language_in_use, use_language
from protocols import system

Item = TypeVar("Item")
Answer = TypeVar("Answer")
Service = Callable[[Connection], None]  # Answers what arrives, until None does.

_EXIT_PATIENCE = 5.0
# Since Python 3.14, Linux's default is a fork server, whose workers each import Knights anew.
_QUICKEST_START = "fork" if sys.platform == "linux" else "spawn"
_MOST_AT_ONCE = 60  # Windows waits on 64 objects at most, and Python needs some of those.


class WorkerLostError(Exception):
    """A worker died before it answered. The text says how."""


class Worker:
    def __init__(self, serve: Service, cpus: Sequence[int], start_method: str) -> None:
        self.cpus = cpus
        context: Any = multiprocessing.get_context(start_method)
        self.connection, theirs = context.Pipe()
        arguments = (serve, theirs, cpus, language_in_use())
        self._process = context.Process(target=_live, args=arguments, daemon=True)
        self._process.start()
        theirs.close()

    def tell(self, request: object) -> None:
        with suppress(OSError):  # Its death is noticed on reading.
            self.connection.send(request)

    def hear(self) -> Any:
        """Its next answer. One that is a `KnightsError` is raised."""
        try:
            answer = self.connection.recv()
        except (EOFError, OSError):
            raise WorkerLostError(self.bury()) from None
        if isinstance(answer, KnightsError):
            raise answer
        return answer

    def dismiss(self) -> None:
        self.tell(None)
        self.connection.close()

    def kill(self) -> None:
        """For one with nothing to save. It is still to be buried."""
        self._process.kill()

    def bury(self) -> str:
        self._process.join(_EXIT_PATIENCE)
        self._process.kill()
        self._process.join()
        self.connection.close()
        return system.exit_in_words(self._process.exitcode or 0)


class WorkerPool:
    def __init__(self, serve: Service, start_method: str = _QUICKEST_START) -> None:
        self.workers: list[Worker] = []
        self._serve = serve
        self._start_method = start_method

    def add(self, cpus: Sequence[int] = ()) -> Worker:
        """With `cpus`, the worker and whatever it starts stay on those."""
        self.workers.append(Worker(self._serve, cpus, self._start_method))
        return self.workers[-1]

    def replace(self, lost: Worker) -> Worker:
        self.workers.remove(lost)
        return self.add(lost.cpus)

    def wait(self) -> list[Worker]:
        """Until some have answered or died. It changes nothing, so it may be interrupted."""
        ready = wait_for_any([worker.connection for worker in self.workers])
        return [worker for worker in self.workers if worker.connection in ready]

    def close(self) -> None:
        for worker in self.workers:
            worker.dismiss()
        for worker in self.workers:
            worker.bury()


def wait_for_any(connections: Sequence[Connection]) -> list[object]:
    """Those that have something to read, or have closed."""
    if not system.WINDOWS or len(connections) <= _MOST_AT_ONCE:
        return list(wait(connections))
    starts = range(0, len(connections), _MOST_AT_ONCE)
    groups = [connections[start : start + _MOST_AT_ONCE] for start in starts]
    while not (ready := [each for group in groups for each in wait(group, 0)]):
        time.sleep(0.002)
    return list(ready)


def map_in_workers(
    function: Callable[[Item], Answer], items: Iterable[Item], size: int
) -> Iterator[Answer]:
    """`map`, in up to `size` processes that start as they are needed. Raises `WorkerLostError`."""
    busy: dict[Worker, int] = {}  # With its item's number.
    answers: dict[int, Answer] = {}
    due = 0  # The number of the next answer to give.

    def collect() -> None:
        for worker in pool.wait():
            answer = worker.hear()
            answers[busy.pop(worker)] = answer

    # Forking a program that runs Qt or holds an SQLite connection is not safe.
    with closing(WorkerPool(partial(answer_each, function), "spawn")) as pool:
        for number, item in enumerate(items):
            while len(busy) == size or (number - due > 2 * size and due not in answers):
                collect()
            worker = next((each for each in pool.workers if each not in busy), None) or pool.add()
            worker.tell(item)
            busy[worker] = number
            while due in answers:
                yield answers.pop(due)
                due += 1
        while busy or answers:
            while due not in answers:
                collect()
            yield answers.pop(due)
            due += 1


def answer_each(function: Callable[[Any], object], connection: Connection) -> None:
    """With `function` bound, a `Service`."""
    with suppress(EOFError, ConnectionError):
        while (item := connection.recv()) is not None:
            try:
                answer = function(item)
            except KnightsError as error:
                answer = error
            connection.send(answer)


def _live(serve: Service, connection: Connection, cpus: Sequence[int], language: list[str]) -> None:
    use_language(language)
    # Ctrl-C reaches the whole process group, and it is for the parent to say what follows.
    if sys.platform == "win32":
        from protocols.system.job import enclose_self

        for number in (signal.SIGINT, system.TERMINATION):
            signal.signal(number, signal.SIG_IGN)  # A handler would cut a read short.
        enclose_self()
    else:
        signal.signal(signal.SIGINT, lambda *_: None)  # SIG_IGN would be inherited by engines.
        signal.signal(signal.SIGTERM, signal.SIG_DFL)
    if cpus:
        system.pin(cpus)
    threading.Thread(target=_die_with_parent, daemon=True).start()
    serve(connection)


def _die_with_parent() -> None:
    parent = multiprocessing.parent_process()
    assert parent
    parent.join()
    os._exit(1)  # Its engines end with it, as they do after `kill -9`.
