"""The Manager mediates one game between two seats and the application."""

from collections.abc import Callable

from chess import COLORS, Color, Move

from knights.game import Game
from knights.game.result import Result
from knights.game.thought import Thought
from knights.manager.arbiter import Arbiter, LocalArbiter
from knights.manager.steps import Steps
from knights.manager.timers import Timers
from knights.offers import Action, Offer
from knights.offers.effects import usual_plies
from knights.protocol import Fault, Observer, Protocol


class Manager:
    """Every member is safe at any time: a call from inside a notice runs once that event is done.

    `keeper` stores the game after each change and before it is announced. It raises `KnightsError`
    if it cannot, and `BusyError` instead of waiting for a lock, unless the Manager is `closed`.
    """

    def __init__(
        self,
        game: Game,
        white: Protocol,
        black: Protocol,
        timers: Timers,
        *,
        keeper: "Callable[[Manager], None] | None" = None,
        arbiter: Arbiter | None = None,
    ) -> None:
        self.game = game
        self.seats = (black, white)  # by colour
        self.timers = timers
        self._arbiter = arbiter or LocalArbiter()
        store = (lambda: keeper(self)) if keeper else None
        self._steps = Steps(game, self.seats, timers, self._arbiter, store)
        self._run = self._steps.events.run
        self.clock = self._steps.clock
        self._arbiter.attach(self._steps)
        for color in COLORS:
            self.seats[color].manager = self
            self.seats[color].color = color

    # Questions.

    @property
    def paused(self) -> bool:
        return self._steps.paused

    @property
    def closed(self) -> bool:
        return self._steps.closed

    @property
    def offers(self) -> tuple[Offer, ...]:
        """Those that are pending, oldest first."""
        return tuple(self._steps.offers.pending)

    @property
    def application_seat(self) -> Protocol | None:
        """The seat in whose name the application offers. None makes it a spectator."""
        return self._arbiter.acting_seat()

    def why_not(
        self, action: Action, sender: Protocol | None = None, plies: int | None = None
    ) -> str | None:
        """Why this cannot be offered now: an `Obstacle`, or a seat's own words. None if it can."""
        sender = sender or self.application_seat
        if plies is None:
            plies = usual_plies(self._steps, action, sender)
        return self._arbiter.obstacle(action, sender, plies)

    # For the application.

    def watch(self, observer: Observer) -> None:
        audience = self._steps.audience
        audience.set_observers(*audience.observers, observer)

    def unwatch(self, observer: Observer) -> None:
        audience = self._steps.audience
        audience.set_observers(*(other for other in audience.observers if other is not observer))

    def start(self, *, paused: bool = False) -> None:
        self._run(self._steps.start, paused)

    def offer(
        self, action: Action, sender: Protocol | None = None, plies: int | None = None
    ) -> Offer | None:
        """Make an offer; without `sender` it is the application's.

        Returns the offer that stands for it, or None from inside another event, where it has to
        wait its turn. Observers hear of it either way.
        """
        offers = self._steps.offers
        return self._run(lambda: offers.propose(action, sender or self.application_seat, plies))

    def close(self) -> None:
        """Leave the game as it stands, stored, and take no more events."""
        self._run(self._steps.close)

    # For the seats.

    def move(
        self, seat: Protocol, move: Move, thought: Thought | None = None, lag: float = 0.0
    ) -> None:
        """`lag` is time on the wire, which the seat's clock is not charged."""
        steps = self._steps
        self._run(steps.submit, seat, move, thought, steps.interruptions, lag=lag)

    def start_clock(self, seat: Protocol) -> None:
        """From a seat whose `take_turn` returned False, once it is thinking."""
        sent = self._steps.interruptions

        def event() -> None:
            is_current = sent == self._steps.interruptions and seat.color == self.game.board.turn
            if is_current and self.clock.running is None and not self.paused:
                self._arbiter.thinking(seat)

        self._while_on(event)

    def report_thought(self, seat: Protocol, thought: Thought) -> None:
        audience = self._steps.audience
        for observer in audience.observers:
            audience.call(observer.on_thought, seat.color, thought)

    def report_fault(self, seat: Protocol, fault: Fault) -> None:
        """A seat cannot go on."""

        def event() -> None:
            self._steps.announce_fault(fault)
            self._arbiter.seat_failed(seat, fault)

        self._while_on(event)

    # For whoever hosts the game. Where a server is the arbiter, these do nothing.

    def adjudicate(self, result: Result) -> None:
        self._while_on(lambda: self._arbiter.impose_result(result))

    def set_paused(self, paused: bool, why: Fault | None = None) -> None:
        """Pause or resume without asking the players. `why` is announced first."""

        def event() -> None:
            if why:
                self._steps.announce_fault(why)
            self._arbiter.impose_pause(paused)

        self._while_on(event)

    def add_time(self, color: Color, seconds: float) -> None:
        self._while_on(lambda: self._arbiter.grant_time(color, seconds))

    def _while_on(self, event: Callable[[], None]) -> None:
        self._run(lambda: None if self.game.result or self.closed else event())
