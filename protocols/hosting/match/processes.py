"""A pool of worker processes on this machine."""

import multiprocessing
from collections import Counter, deque
from collections.abc import Iterator
from contextlib import suppress
from multiprocessing.connection import Connection, wait

from knights.text.errors import KnightsError
from protocols import system
from protocols.engines.options import EngineInfo
from protocols.hosting.match.messages import (
    Assignment,
    Inspection,
    News,
    Notice,
    Outcome,
    Request,
    WorkerConfig,
)
from protocols.hosting.match.worker import work_as_process

# A worker whose games are this short gets its next one in advance, so that it never waits.
# With longer games that would gain nothing, and leave other workers idle at the end.
_QUICK_GAME = 0.25
_ATTEMPTS = 3
_EXIT_PATIENCE = 5.0


class Worker:
    def __init__(self, cpu: int | None) -> None:
        self.cpu = cpu
        self.queue: deque[Assignment] = deque()  # The first is being played.
        self.capacity = 1
        self.connection, theirs = multiprocessing.Pipe()
        self.process = multiprocessing.Process(target=work_as_process, args=(theirs, cpu))
        self.process.start()
        theirs.close()

    def tell(self, request: Request | None) -> None:
        with suppress(OSError):  # Its death is noticed on reading.
            self.connection.send(request)

    def hear(self) -> object:
        """Its answer, or None if it has died."""
        try:
            answer = self.connection.recv()
        except (EOFError, OSError):
            return None
        if isinstance(answer, KnightsError):
            raise answer
        return answer

    def bury(self) -> str:
        self.process.join(_EXIT_PATIENCE)
        self.process.kill()
        self.process.join()
        self.connection.close()
        return system.exit_in_words(self.process.exitcode or 0)


class ProcessPool:
    def __init__(self, size: int, pin: bool) -> None:
        system.allow_open_files(256 + 4 * size)
        cpus = system.usable_cpus()
        self._workers = [Worker(cpus[slot] if pin else None) for slot in range(size)]
        self._briefing: WorkerConfig | None = None
        self._ready: list[Connection | object] = []
        self._deaths: Counter[int] = Counter()  # By game number.

    def inspect(self, briefing: WorkerConfig) -> None:
        self._workers[0].tell(briefing)
        self._workers[0].tell(Inspection())

    def inspected(self) -> list[EngineInfo]:
        infos = self._workers[0].hear()
        if not isinstance(infos, list):
            raise KnightsError(f"A worker ended with {self._workers[0].bury()} before game one.")
        return infos

    def brief(self, briefing: WorkerConfig) -> None:
        self._briefing = briefing
        for worker in self._workers:
            worker.tell(briefing)

    def has_room(self) -> bool:
        return any(len(worker.queue) < worker.capacity for worker in self._workers)

    def submit(self, assignment: Assignment) -> list[News]:
        free = (worker for worker in self._workers if len(worker.queue) < worker.capacity)
        worker = min(free, key=lambda worker: len(worker.queue))
        worker.queue.append(assignment)
        worker.tell(assignment)
        return [assignment.fixture] if len(worker.queue) == 1 else []

    def wait(self) -> None:
        self._ready = list(wait([worker.connection for worker in self._workers]))

    def news(self) -> Iterator[News]:
        for slot, worker in enumerate(self._workers):
            if worker.connection not in self._ready:
                continue
            outcome = worker.hear()
            if not isinstance(outcome, Outcome):
                yield self._replace(slot)
                continue
            worker.queue.popleft()
            worker.capacity = 2 if outcome.seconds < _QUICK_GAME else 1
            yield outcome
            if worker.queue:
                yield worker.queue[0].fixture

    def close(self) -> None:
        for worker in self._workers:
            worker.tell(None)
            worker.connection.close()
        for worker in self._workers:
            worker.bury()

    def _replace(self, slot: int) -> Notice:
        dead = self._workers[slot]
        text = f"A worker ended with {dead.bury()}"
        if dead.queue:
            number = dead.queue[0].fixture.number
            self._deaths[number] += 1
            if self._deaths[number] == _ATTEMPTS:
                raise KnightsError(f"{text}, the third to do so in game {number}.")
            text += f"; game {number} is played again"
        worker = self._workers[slot] = Worker(dead.cpu)
        worker.queue = dead.queue
        for request in (self._briefing, *dead.queue):
            worker.tell(request)
        return Notice(f"{text}.")
