"""Shares a match's games among worker processes on this machine."""

from collections import Counter, deque
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from knights.text.errors import KnightsError
from knights.text.language import _
from protocols import system
from protocols.hosting.match.messages import (
    Assignment,
    BoardReport,
    Inspection,
    MatchNotice,
    News,
    Outcome,
    StartedEngine,
    WorkerConfig,
)
from protocols.hosting.match.worker import work_as_process
from protocols.system.workers import Worker, WorkerLostError, WorkerPool

# A worker whose games are this short gets its next one in advance, so that it never waits.
# With longer games that would gain nothing, and leave other workers idle at the end.
_QUICK_GAME = 0.25
_ATTEMPTS = 3


@dataclass
class Workload:
    games: deque[Assignment] = field(default_factory=deque)  # The first is being played.
    capacity: int = 1


class ProcessPool:
    def __init__(self, places: Sequence[Sequence[int]]) -> None:
        """A worker for each place: the CPUs that it keeps to, or none for any."""
        system.allow_open_files(256 + 4 * len(places))
        self._pool = WorkerPool(work_as_process)
        self._loads = {self._pool.add(cpus): Workload() for cpus in places}
        self._config: WorkerConfig | None = None
        self._ready: list[Worker] = []
        self._deaths: Counter[int] = Counter()  # By game number.

    def inspect(self, config: WorkerConfig) -> None:
        self._pool.workers[0].tell(config)
        self._pool.workers[0].tell(Inspection())

    def inspected(self) -> list[StartedEngine]:
        try:
            engines: list[StartedEngine] = self._pool.workers[0].hear()
        except WorkerLostError as cause:
            raise KnightsError(
                _("A worker ended with {cause} before game one.").format(cause=cause)
            ) from None
        return engines

    def configure(self, config: WorkerConfig) -> None:
        self._config = config
        for worker in self._pool.workers:
            worker.tell(config)

    def has_room(self) -> bool:
        return any(len(load.games) < load.capacity for load in self._loads.values())

    def submit(self, assignment: Assignment) -> list[News]:
        free = (each for each, load in self._loads.items() if len(load.games) < load.capacity)
        worker = min(free, key=lambda each: len(self._loads[each].games))
        games = self._loads[worker].games
        games.append(assignment)
        worker.tell(assignment)
        return [assignment.fixture] if len(games) == 1 else []

    def wait(self) -> None:
        self._ready = self._pool.wait()

    def news(self) -> Iterator[News]:
        for worker in self._ready:
            try:
                outcome: Outcome | BoardReport = worker.hear()
            except WorkerLostError as cause:
                yield self._replace(worker, str(cause))
                continue
            if isinstance(outcome, BoardReport):
                yield outcome
                continue
            load = self._loads[worker]
            load.games.popleft()
            load.capacity = 2 if outcome.seconds < _QUICK_GAME else 1
            yield outcome
            if load.games:
                yield load.games[0].fixture

    def close(self) -> None:
        self._pool.close()

    def _replace(self, lost: Worker, cause: str) -> MatchNotice:
        load = self._loads.pop(lost)
        text, number = _("A worker ended with {cause}."), 0
        if load.games:
            number = load.games[0].fixture.number
            self._deaths[number] += 1
            if self._deaths[number] == _ATTEMPTS:
                text = _("A worker ended with {cause}, the third to do so in game {number}.")
                raise KnightsError(text.format(cause=cause, number=number))
            text = _("A worker ended with {cause}; game {number} is played again.")
        worker = self._pool.replace(lost)
        self._loads[worker] = load
        for request in (self._config, *load.games):
            worker.tell(request)
        return MatchNotice(text.format(cause=cause, number=number))
