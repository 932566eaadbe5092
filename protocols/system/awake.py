"""A monotonic time that leaves out the spells in which this process was stopped.

No signal marks the start of a stop: SIGSTOP cannot be caught, and sleep sends none. So a thread
takes the pulse while somebody has a deadline, and a gap between two beats is a stop.
"""

import math
import os
import threading
import time
from time import perf_counter  # On Windows before Python 3.13, `monotonic` ticks every 16 ms.

BEAT = 0.05
SHORTEST_STOP = 0.3  # A busy machine delays a beat too, but seldom by this much.


class AwakeClock:
    def __init__(self) -> None:
        self.stops = 0
        self._stopped = 0.0  # Seconds in all.
        self._reset()

    def time(self) -> float:
        now = perf_counter()
        if now > self._overdue:  # After a stop, any thread may be the first to run.
            with self._lock:
                self._beat()
        return now - self._stopped

    def watch(self, deadline: object) -> None:
        """Look out for stops until `unwatch`."""
        self._deadlines.add(deadline)
        with self._lock:
            if self._overdue == math.inf:
                self._beat()
                threading.Thread(target=self._take_pulse, name="pulse", daemon=True).start()

    def unwatch(self, deadline: object) -> None:
        self._deadlines.discard(deadline)

    def _reset(self) -> None:
        self._lock = threading.Lock()
        self._deadlines: set[object] = set()
        self._overdue = math.inf  # When the next beat is missed; never, without the thread.
        self._wall_ahead = 0.0

    def _take_pulse(self) -> None:
        while True:
            time.sleep(BEAT)
            with self._lock:
                self._beat()
                if not self._deadlines:
                    self._overdue = math.inf
                    return

    def _beat(self) -> None:
        now = perf_counter()
        wall_ahead = time.time() - now
        if now > self._overdue:
            # The stop began within one beat of the last. Leaving that beat in keeps time monotonic.
            self._stopped += now - (self._overdue - SHORTEST_STOP) - BEAT
            self.stops += 1
        elif self._overdue != math.inf and wall_ahead - self._wall_ahead > SHORTEST_STOP:
            self.stops += 1  # Linux and macOS leave sleep out of monotonic time by themselves.
        self._overdue, self._wall_ahead = now + SHORTEST_STOP, wall_ahead


AWAKE = AwakeClock()
if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=AWAKE._reset)
