"""What runs on a Dask worker: match workers in threads, kept from one task to the next.

Dask's own worker processes may not have child processes of Python's, so these are threads.
"""

import multiprocessing
import threading
from collections import deque
from contextlib import suppress
from dataclasses import replace

from knights.text.errors import KnightsError
from protocols.engines.spec import EngineSpec
from protocols.hosting.match.messages import Assignment, Inspection, WorkerConfig
from protocols.hosting.match.worker import work

IDLE_SECONDS = 10.0  # So that a match that was killed leaves no engines behind.

_lock = threading.Lock()
_guests: "list[DaskWorker]" = []
_dismissed: deque[str] = deque(maxlen=100)  # Jobs whose tasks may still be on their way.


class DaskWorker:
    def __init__(self, job: str) -> None:
        self.job = job
        self.idle: threading.Timer | None = None  # None while a task has it.
        self._briefing: WorkerConfig | None = None
        self._connection, self._theirs = multiprocessing.Pipe()
        self.thread = threading.Thread(target=self._work, daemon=True)
        self.thread.start()

    def ask(self, briefing: WorkerConfig, request: Inspection | Assignment) -> object:
        if briefing != self._briefing:
            self._connection.send(replace(briefing, specs=list(map(_found_here, briefing.specs))))
            self._briefing = briefing
        self._connection.send(request)
        return self._connection.recv()

    def rest(self) -> None:
        with _lock:
            self.idle = threading.Timer(IDLE_SECONDS, self._leave_if_idle)
            self.idle.daemon = True
            self.idle.start()

    def leave(self) -> None:
        """Call with the lock held."""
        if self in _guests:
            _guests.remove(self)
            with suppress(OSError):
                self._connection.send(None)

    def _leave_if_idle(self) -> None:
        with _lock:
            if self.idle:
                self.leave()

    def _work(self) -> None:
        with self._theirs:
            work(self._theirs)


def answer(job: str, briefing: WorkerConfig, request: Inspection | Assignment) -> object:
    guest = _take_guest(job)
    try:
        reply = guest.ask(briefing, request)
    except EOFError:
        return None  # The match is over, and nobody waits for this.
    finally:
        guest.rest()
    if isinstance(reply, KnightsError):
        raise reply
    return reply


def dismiss(job: str) -> None:
    with _lock:
        _dismissed.append(job)
        leaving = [guest for guest in _guests if guest.job == job]
        for guest in leaving:
            guest.leave()


def _take_guest(job: str) -> DaskWorker:
    with _lock:
        if job in _dismissed:
            raise KnightsError("The match is over.")
        for guest in _guests:
            if guest.job == job and guest.idle:
                guest.idle.cancel()
                guest.idle = None
                return guest
        _guests.append(DaskWorker(job))
        return _guests[-1]


def _found_here(spec: EngineSpec) -> EngineSpec:
    """Checks that the program is on this machine too; `builtin` may be somewhere else."""
    return replace(spec, command=EngineSpec.parse(spec.text, spec.folder).command)
