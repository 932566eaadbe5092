"""The arbiter of a game that a server judges: nothing happens until the server shows it."""

from collections.abc import Callable

from chess import BLACK, WHITE, Color, Move

from knights.game import Ply
from knights.game.result import Ending, Result
from knights.game.thought import Thought
from knights.manager.arbiter import Arbiter, Judgement
from knights.manager.steps import Dials
from knights.offers import Action, Offer, State
from knights.offers.effects import obstacle
from knights.offers.reasons import Cause, MoveRefusal, Obstacle
from knights.protocol import Fault, Protocol

_AGREED_BY = {
    Ending.AGREEMENT: Action.DRAW,
    Ending.REPETITION: Action.DRAW,
    Ending.FIFTY_MOVES: Action.DRAW,
    Ending.ABORTED: Action.ABORT,
    Ending.ADJOURNED: Action.ADJOURN,
    Ending.RESIGNATION: Action.RESIGN,
}


class ServerSeat(Protocol):
    """Our opponent on a server. Its `mirror` is the arbiter to give the Manager."""

    networked = True

    def __init__(self, name: str) -> None:
        super().__init__(name)
        self.mirror = Mirror(self)

    def send_move(self, move: Move, thought: Thought | None) -> None:
        """Pass our move to the server. It is not played until the server shows it."""

    def withdraw_offer(self, offer: Offer) -> None:
        """Ask the server to take back our offer."""

    def obstacle(self, action: Action, plies: int) -> str | None:
        """Why the server's own rules bar this offer of ours now."""
        return None


class Mirror(Arbiter):
    """Without `server`, it mirrors a game that we only watch."""

    can_withhold_moves = False

    def __init__(self, server: ServerSeat | None = None) -> None:
        self._server = server

    # What the server shows. Each is one event, and safe at any time.

    def move(
        self,
        move: Move,
        spent: float,
        white: float,
        black: float,
        running: bool,
        thought: Thought | None = None,
    ) -> None:
        """One more legal move, and these times after it."""

        def event() -> None:
            if self._steps.paused:  # Not every server tells onlookers that the game goes on.
                self._agree(Action.RESUME)
                self._steps.set_paused(False, prompt=False)
            self._steps.play(move, thought, (spent, Dials(white, black, running)))
            self._steps.audience.clock_changed()

        self._report(event)

    def clocks(self, white: float, black: float, running: bool) -> None:
        self._report(lambda: self._show_clocks(Dials(white, black, running)))

    def refusal(self, move: Move, reason: str) -> None:
        """The server did not play the move that was sent to it."""
        ours = self.acting_seat()
        assert ours
        self._report(lambda: self._steps.refuse(ours, move, reason))

    def takeback(self, plies: int, white: float, black: float, running: bool) -> None:
        def event() -> None:
            self._agree(Action.UNDO)
            self._steps.take_back(plies)
            self._show_clocks(Dials(white, black, running))

        self._report(event)

    def pause(self, paused: bool, running: bool = False) -> None:
        """`running` says whether a clock runs once the game is resumed."""

        def event() -> None:
            steps = self._steps
            if paused != steps.paused:
                self._agree(Action.PAUSE if paused else Action.RESUME)
                steps.set_paused(paused)
                self._show_clocks(Dials(steps.clock.left(WHITE), steps.clock.left(BLACK), running))

        self._report(event)

    def offer(
        self, action: Action, sender: Protocol, plies: int | None, then: Callable[[Offer], None]
    ) -> None:
        """An offer that the server lists. `then` has it before any answer to it takes effect."""
        self._steps.events.run(lambda: then(self._steps.offers.propose(action, sender, plies)))

    def offer_ended(self, offer: Offer, state: State, reason: str = "") -> None:
        self._report(lambda: self._steps.offers.close(offer, state, reason))

    def end(self, result: Result) -> None:
        def event() -> None:
            if not self._steps.game.result:
                if action := _AGREED_BY.get(result.ending):
                    self._agree(action)
                self._steps.end(result)

        self._report(event)

    def keep(self) -> None:
        """Store a game that arrived with moves already played."""
        self._report(self._steps.keep)

    def prompt(self) -> None:
        """Ask the side to move again, as after its engine has crashed."""
        self._report(self._steps.prompt)

    def _report(self, event: Callable[[], object]) -> None:
        self._steps.events.run(lambda: None if self._steps.closed else event())

    def _agree(self, action: Action) -> None:
        offers = self._steps.offers
        for offer in offers.pending.copy():
            if offer.action is action:
                offers.close(offer, State.ACCEPTED)

    def _show_clocks(self, dials: Dials) -> None:
        self._steps.set_clocks(dials)
        self._steps.audience.clock_changed()

    # What the Manager asks.

    def receive_move(self, seat: Protocol, move: Move, thought: Thought | None) -> None:
        steps = self._steps
        if not self._server or seat is self._server:
            steps.refuse(seat, move, MoveRefusal.OUT_OF_TURN)
        elif steps.game.board.is_legal(move):
            steps.audience.call(self._server.send_move, move, thought)
        else:
            steps.refuse(seat, move, MoveRefusal.ILLEGAL)

    def give_turn(self, seat: Protocol) -> None:
        if any(self._steps.game.board.legal_moves):  # Else the server's result is about to come.
            seat.take_turn()

    def acting_seat(self) -> Protocol | None:
        return self._steps.seats[not self._server.color] if self._server else None

    def obstacle(self, action: Action, sender: Protocol | None, plies: int) -> str | None:
        if self._steps.closed:
            return Obstacle.CLOSED
        if sender is None:
            return Obstacle.NOT_A_PLAYER
        if sender is self._server:
            return None  # The server has let it through.
        usual = obstacle(self._steps, action, sender, plies)
        return usual or (self._server.obstacle(action, plies) if self._server else None)

    def needs_consent(self, offer: Offer) -> bool:
        return True  # Even a claim or a resignation is the server's to grant.

    def agreed(self, offer: Offer) -> None:
        if not offer.answered:
            offer.answered = True
            offer.waiting_for = []
            if self._server and offer.sender is self._server:
                self._steps.audience.call(self._server.accept_offer, offer)

    def countered(self, offer: Offer) -> None:
        # The counter-offer itself tells the server.
        self._steps.offers.close(offer, State.DECLINED, Cause.COUNTERED)

    def withdrawn(self, offer: Offer) -> None:
        if self._server and offer.sender is not self._server:
            offer.answered = True  # The opponent's acceptance may already be on its way.
            self._steps.audience.call(self._server.withdraw_offer, offer)

    # All of this is for the server to decide, so here it does nothing.

    def thinking(self, seat: Protocol) -> None:
        pass

    def verdict(self) -> Result | None:
        return None

    def judge_move(self, ply: Ply) -> Judgement:
        return None, ()

    def taken_back(self) -> None:
        pass

    def seat_failed(self, seat: Protocol, fault: Fault) -> None:
        pass

    def impose_result(self, result: Result) -> None:
        pass

    def impose_pause(self, paused: bool) -> None:
        pass

    def grant_time(self, color: Color, seconds: float) -> None:
        pass
