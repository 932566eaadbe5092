"""Calls a game's keeper, and calls it again until a failure has passed."""

from collections.abc import Callable

from knights.manager.timers import Alarm, Timers
from knights.protocol import Fault
from knights.text.errors import BusyError, KnightsError

BUSY_WAIT = 10.0  # Seconds for which a locked store counts as slow, not as failed.
BUSY_RETRY = 0.01
FAILURE_RETRY = 5.0


class Storage:
    def __init__(
        self,
        store: Callable[[], None],
        timers: Timers,
        retry: Callable[[], None],
        report: Callable[[Fault], None],
    ) -> None:
        self.busy = False  # The last try found the store locked, and waiting is still worthwhile.
        self._store = store
        self._timers = timers
        self._alarm = Alarm(timers, retry)
        self._report = report
        self._failing_since: float | None = None
        self._reported = ""

    def keep(self, *, last_try: bool = False) -> bool:
        """A failure is reported once, and the next success makes up for it."""
        if last_try:
            self._alarm.cancel()
        try:
            self._store()
        except KnightsError as error:
            self._failed(error, last_try)
            return False
        if self._failing_since is not None:
            self._failing_since, self._reported, self.busy = None, "", False
        return True

    def _failed(self, error: KnightsError, last_try: bool) -> None:
        now = self._timers.time()
        if self._failing_since is None:
            self._failing_since = now
        in_time = now - self._failing_since < BUSY_WAIT and not last_try
        self.busy = isinstance(error, BusyError) and in_time
        if not last_try:
            self._alarm.set_in(BUSY_RETRY if self.busy else FAILURE_RETRY)
        if not self.busy and str(error) != self._reported:
            self._reported = str(error)
            self._report(Fault(self._reported))
