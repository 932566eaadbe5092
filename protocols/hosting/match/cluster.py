"""A pool on a Dask cluster. Each game is a task, which Dask runs again if its worker is lost."""

import logging
import queue
import time
import uuid
from collections.abc import Iterator
from concurrent.futures import CancelledError
from contextlib import contextmanager, suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

from knights.text.errors import KnightsError
from knights.text.language import _
from protocols.hosting.match import dask_worker
from protocols.hosting.match.messages import (
    Assignment,
    Inspection,
    News,
    Outcome,
    StartedEngine,
    WorkerConfig,
)

PATIENCE = 30  # Seconds for the scheduler to answer, and for a first worker to join.
_HEADCOUNT_SECONDS = 2.0


class ClusterPool:
    def __init__(self, address: str, size: int | None) -> None:
        try:
            import distributed
        except ImportError:
            raise KnightsError(
                _("--cluster needs Dask: install Knights with its `cluster` extra.")
            ) from None
        logging.getLogger("distributed").setLevel(logging.CRITICAL)
        try:
            self._client: Any = distributed.Client(  # type: ignore[no-untyped-call]
                address, timeout=PATIENCE, set_as_default=False
            )
        except (OSError, ValueError) as error:
            problem = _("No Dask scheduler answers at {address}: {error}")
            raise KnightsError(problem.format(address=address, error=error)) from error
        self._address = address
        self._job = uuid.uuid4().hex
        self._size = size
        self._threads, self._counted = 0, 0.0
        self._config: WorkerConfig | None = None
        self._inspections: dict[str, Any] = {}
        self._playing: dict[str, Any] = {}  # Dask forgets a task that nobody holds.
        self._finished: queue.SimpleQueue[Any] = queue.SimpleQueue()
        self._next: Any = None

    def inspect(self, config: WorkerConfig) -> None:
        self._config = _from_anywhere(config)

    def inspected(self) -> list[StartedEngine]:
        """Every worker checks its own copies of the engines and tables."""
        with self._failing():
            try:
                self._client.wait_for_workers(1, timeout=PATIENCE)
            except TimeoutError:
                cause = _("The Dask scheduler at {address} has no workers.")
                raise KnightsError(cause.format(address=self._address)) from None
            workers = self._client.nthreads()
        for worker in workers:
            # Not strictly that worker, or the task would wait for ever if it were lost.
            placement = {"workers": [worker], "allow_other_workers": True}
            self._inspections[worker] = self._submit(Inspection(), worker, **placement)
        engines: list[StartedEngine] = []
        for worker, task in self._inspections.items():
            with self._failing(worker):
                engines = task.result()
        return engines

    def configure(self, config: WorkerConfig) -> None:
        self._config = _from_anywhere(config)

    def has_room(self) -> bool:
        if self._size:
            return len(self._playing) < self._size
        if time.monotonic() > self._counted + _HEADCOUNT_SECONDS:
            with self._failing():
                self._threads = sum(self._client.nthreads().values())
            self._counted = time.monotonic()
        return len(self._playing) <= self._threads  # One more, for whoever is free or joins first.

    def submit(self, assignment: Assignment) -> list[News]:
        number = assignment.fixture.number
        task = self._submit(assignment, str(number), priority=-number)
        self._playing[task.key] = task
        task.add_done_callback(self._finished.put)
        return [assignment.fixture]

    def wait(self) -> None:
        self._next = self._finished.get()

    def news(self) -> Iterator[News]:
        with self._failing():
            outcome: Outcome = self._playing.pop(self._next.key).result()
        yield outcome

    def close(self) -> None:
        with suppress(Exception):  # Whatever cannot be reached tidies up by itself in time.
            self._client.cancel(list(self._playing.values()))
            self._client.run(dask_worker.dismiss, self._job, on_error="ignore", callback_timeout=5)
        self._client.close()

    def _submit(self, request: Inspection | Assignment, name: str, **placement: Any) -> Any:
        arguments = (self._job, self._config, request)
        key = f"knights-{self._job}-{name}"
        with self._failing():
            return self._client.submit(dask_worker.answer, *arguments, key=key, **placement)

    @contextmanager
    def _failing(self, worker: str = "") -> Iterator[None]:
        """Any call of Dask's may be the one that finds the scheduler gone."""
        try:
            yield
        except KnightsError as error:
            if not worker:
                raise
            problem = _("On the worker at {address}: {error}")
            raise KnightsError(problem.format(address=worker, error=error)) from error
        except (CancelledError, OSError) as error:
            problem = _("The Dask scheduler at {address} was lost.")
            raise KnightsError(problem.format(address=self._address)) from error
        except Exception as error:
            problem = _("The cluster at {address} failed: {error!r}")
            raise KnightsError(problem.format(address=self._address, error=error)) from error


def _from_anywhere(config: WorkerConfig) -> WorkerConfig:
    """A Dask worker has a current folder of its own."""
    return replace(config, match=config.match.with_syzygy(Path.absolute))
