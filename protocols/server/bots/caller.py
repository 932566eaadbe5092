"""Makes one call at a time to a bot, in order, and hands each answer to whoever asked."""

from collections import deque
from collections.abc import Callable
from typing import Any, TypeVar

from knights.manager.timers import Alarm
from protocols.server.bots.calls import ERROR, Call, Garbled
from protocols.server.connection import Link
from protocols.server.context import ServerContext

T = TypeVar("T")

ANSWER_SECONDS = 60.0  # Beyond any time that the call gives for thinking.
MOST_WAITING = 1000
MOST_GARBLED = 10
MOST_DELAY = 0.25


class Caller:
    """The queue holds steps. Each makes one call at most, so it sees how things stand by then."""

    def __init__(
        self, context: ServerContext, link: Link, on_garbled: Callable[[str], None]
    ) -> None:
        self.version = 1
        self.closed = False
        self.line = link.line
        self._context = context
        self._link = link
        self._on_garbled = on_garbled
        self._timers = context.lobby.timers
        self._steps: deque[Callable[[], None]] = deque()
        self._asked: tuple[Call[Any], Callable[[Any], None] | None, float] | None = None
        self._round_trips: deque[float] = deque(maxlen=16)
        self._garbled = 0
        self._due = False
        self._alarm = Alarm(self._timers, lambda: self.hang_up("No answer came in time."))

    @property
    def delay(self) -> float:
        """The network's share of a call: the quickest of the last few."""
        return min(*self._round_trips, MOST_DELAY) if self._round_trips else 0.0

    @property
    def opening(self) -> bool:
        """Whether the very first call is still unanswered."""
        return not self._round_trips

    def forget_call(self) -> None:
        self._asked = None

    def then(self, step: Callable[[], None]) -> None:
        if len(self._steps) >= MOST_WAITING:
            self.hang_up("Too many calls are waiting for an answer.")
        if self.closed:
            return
        self._steps.append(step)
        if not self._asked and not self._due:
            self._due = True
            self._context.soon(self._advance)

    def tell(self, call: Call[Any], *arguments: object) -> None:
        """Queue a call whose answer is of no interest. A bot too old for it is spared it."""
        if call.version <= self.version:
            self.then(lambda: self.ask(call, *arguments))

    def ask(
        self,
        call: Call[T],
        *arguments: object,
        answer: Callable[[T], None] | None = None,
        seconds: float = 0.0,
    ) -> None:
        """Make a call now: from a step, or from the answer to the last call."""
        assert call.version <= self.version and not self._asked
        self._asked = call, answer, self._timers.time()
        self._alarm.set_in(seconds + ANSWER_SECONDS)
        self._link.write(call.line(*arguments))

    def receive(self, line: bytes) -> None:
        if not self._asked:
            self.hang_up("A line came that answers no call.")
            return
        (call, answer, sent), self._asked = self._asked, None
        self._alarm.silence()
        self._round_trips.append(self._timers.time() - sent)
        text = line.decode("utf-8-sig", "replace")
        try:
            value = call.read(text)
        except Garbled as expected:
            self._complain(f"{call.name} needs {expected}, not: {text[:80]}")
        else:
            if answer:
                answer(value)
        self._advance()

    def hang_up(self, reason: str = "") -> None:
        if not self.closed:
            if reason:
                self._link.write(ERROR.line(reason))
            self.close()
            self._link.close()

    def close(self) -> None:
        self.closed = True
        self._steps.clear()
        self._alarm.discard()
        # No cycle is left for the garbage collector.
        self._asked = None
        self._on_garbled = lambda problem: None

    def _complain(self, problem: str) -> None:
        self._garbled += 1
        if self._garbled >= MOST_GARBLED:
            self.hang_up(problem)
        else:
            self._on_garbled(problem)

    def _advance(self) -> None:
        self._due = True
        while self._steps and not self._asked:
            self._steps.popleft()()
        self._due = False
