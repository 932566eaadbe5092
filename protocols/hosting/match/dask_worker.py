"""What runs on a Dask worker: match workers in threads, kept from one task to the next.

Dask's own worker processes may not have child processes of Python's, so these are threads.
"""

import multiprocessing
import os
import threading
from collections import deque
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from knights.match.filewatch import FileWatch
from knights.text.errors import KnightsError
from knights.text.language import _
from protocols.engines.spec import EngineSpec
from protocols.hosting.match.messages import Assignment, Inspection, WorkerConfig
from protocols.hosting.match.worker import work

IDLE_SECONDS = 10.0  # So that a match that was killed leaves no engines behind.

_lock = threading.Lock()
_workers: "list[DaskWorker]" = []
_watches: dict[str, FileWatch] = {}  # By job. This machine may have builds of its own.
_dismissed: deque[str] = deque(maxlen=100)  # Jobs whose tasks may still be on their way.


class DaskWorker:
    def __init__(self, job: str) -> None:
        self.job = job
        self.idle: threading.Timer | None = None  # None while a task has it.
        self._config: WorkerConfig | None = None
        self._connection, self._theirs = multiprocessing.Pipe()
        self.thread = threading.Thread(target=self._work, daemon=True)
        self.thread.start()

    def ask(self, config: WorkerConfig, request: Inspection | Assignment) -> object:
        if config != self._config:
            self._connection.send(_found_here(config))
            self._config = config
        self._connection.send(request)
        return self._connection.recv()

    def rest(self) -> None:
        with _lock:
            self.idle = threading.Timer(IDLE_SECONDS, self._leave_if_idle)
            self.idle.daemon = True
            self.idle.start()

    def leave(self) -> None:
        """Call with the lock held."""
        if self in _workers:
            _workers.remove(self)
            with suppress(OSError):
                self._connection.send(None)

    def _leave_if_idle(self) -> None:
        with _lock:
            if self.idle:
                self.leave()

    def _work(self) -> None:
        with self._theirs:
            work(self._theirs)


def answer(job: str, config: WorkerConfig, request: Inspection | Assignment) -> object:
    worker = _take_worker(job)
    try:
        files = _watch_files(job, config)
        reply = worker.ask(config, request)
        files.check()
    except EOFError:
        return None  # The match is over, and nobody waits for this.
    finally:
        worker.rest()
    if isinstance(reply, KnightsError):
        raise reply
    return reply


def dismiss(job: str) -> None:
    with _lock:
        _dismissed.append(job)
        _watches.pop(job, None)
        leaving = [worker for worker in _workers if worker.job == job]
        for worker in leaving:
            worker.leave()


def _take_worker(job: str) -> DaskWorker:
    with _lock:
        if job in _dismissed:
            raise KnightsError(_("The match is over."))
        for worker in _workers:
            if worker.job == job and worker.idle:
                worker.idle.cancel()
                worker.idle = None
                return worker
        _workers.append(DaskWorker(job))
        return _workers[-1]


def _watch_files(job: str, config: WorkerConfig) -> FileWatch:
    with _lock:
        if job not in _watches:
            for path in config.paths:
                if not path.exists():  # An engine would play on without its network or tables.
                    raise KnightsError(
                        _("An engine needs {path}, which is missing.").format(path=path)
                    )
            files = FileWatch(filter(Path.is_file, config.paths))
            files.read()
            _watches[job] = files
        _watches[job].add(config.loaded)
        return _watches[job]


def _found_here(config: WorkerConfig) -> WorkerConfig:
    """`builtin` may be somewhere else here, and the folder of the user's shell may be missing."""
    specs = []
    for entrant, spec in zip(config.match.entrants, config.specs, strict=True):
        folder = spec.folder if entrant.folder or os.path.isdir(spec.folder) else ""
        command = EngineSpec.parse(spec.text, folder).command
        specs.append(replace(spec, command=command, folder=folder))
    return replace(config, specs=specs)
