"""Who judges a game: the interface, and the arbiter of games that are judged on this machine."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence

from chess import Color, IllegalMoveError, Move

from knights.game import Game, Ply
from knights.game.result import Result
from knights.game.thought import Thought
from knights.manager.steps import Steps
from knights.offers import Action, Offer, State
from knights.offers.effects import EFFECTS, obstacle
from knights.offers.negotiation import OfferRulings
from knights.offers.reasons import Cause, MoveRefusal
from knights.protocol import Fault, Protocol

Judgement = tuple[Result | None, Sequence[tuple[Offer, State]]]


class Arbiter(OfferRulings, ABC):
    """One arbiter serves one game. The Manager calls all of this from inside an event."""

    can_withhold_moves: bool  # Whether a move that cannot be stored can still be kept from view.
    _steps: Steps

    def attach(self, steps: Steps) -> None:
        self._steps = steps

    @abstractmethod
    def receive_move(self, seat: Protocol, move: Move, thought: Thought | None) -> None:
        """From the side to move, in a game that is on. It may be illegal."""

    @abstractmethod
    def give_turn(self, seat: Protocol) -> None:
        """Ask the side to move for its move."""

    @abstractmethod
    def thinking(self, seat: Protocol) -> None:
        """The side to move, which did not start at once, has started."""

    @abstractmethod
    def verdict(self) -> Result | None:
        """The result that the position has by the rules."""

    @abstractmethod
    def judge_move(self, ply: Ply) -> Judgement:
        """The result that the move just played brings, and the offers that it ends."""

    @abstractmethod
    def taken_back(self) -> None:
        """Moves have just been undone."""

    @abstractmethod
    def seat_failed(self, seat: Protocol, fault: Fault) -> None:
        """The fault has been announced."""

    @abstractmethod
    def impose_result(self, result: Result) -> None: ...

    @abstractmethod
    def impose_pause(self, paused: bool) -> None: ...

    @abstractmethod
    def grant_time(self, color: Color, seconds: float) -> None: ...


class LocalArbiter(Arbiter):
    """`referee` may adjudicate after each move. With `forfeits`, a seat that fails loses; without,
    the game pauses and can go on.
    """

    can_withhold_moves = True

    def __init__(
        self, *, referee: Callable[[Game], Result | None] | None = None, forfeits: bool = False
    ) -> None:
        self._referee = referee
        self._forfeits = forfeits

    def attach(self, steps: Steps) -> None:
        super().attach(steps)
        self._claim_draws = any(seat.claims_draws for seat in steps.seats)

    def receive_move(self, seat: Protocol, move: Move, thought: Thought | None) -> None:
        try:
            self._steps.play(move, thought)
        except IllegalMoveError:
            self._steps.refuse(seat, move, MoveRefusal.ILLEGAL)

    def give_turn(self, seat: Protocol) -> None:
        if seat.take_turn():
            self._steps.run_clock(seat)

    def thinking(self, seat: Protocol) -> None:
        self._steps.run_clock(seat)

    def verdict(self) -> Result | None:
        return self._steps.game.verdict(self._claim_draws)

    def judge_move(self, ply: Ply) -> Judgement:
        game, offers = self._steps.game, self._steps.offers
        result = game.verdict(self._claim_draws)
        endings = []
        if offers.pending:
            mover = self._steps.seats[ply.color]
            endings = offers.ended_by_move(mover)
            draw = offers.find(Action.DRAW, mover)
            if draw and not result and (result := game.claim()):
                endings.append((draw, State.ACCEPTED))
        if not result and self._referee:
            result = self._referee(game)
        return result, endings

    def taken_back(self) -> None:
        self._steps.offers.lapse(Cause.TAKEN_BACK)

    def seat_failed(self, seat: Protocol, fault: Fault) -> None:
        if self._forfeits:
            self._steps.end(Result(fault.ending, not seat.color, seat.color, fault.detail))
        else:
            self.impose_pause(True)

    def impose_result(self, result: Result) -> None:
        self._steps.end(result)

    def impose_pause(self, paused: bool) -> None:
        if paused != self._steps.paused:
            self._steps.set_paused(paused)

    def grant_time(self, color: Color, seconds: float) -> None:
        self._steps.add_time(color, seconds)

    def acting_seat(self) -> Protocol | None:
        seats, turn = self._steps.seats, self._steps.game.board.turn
        return next((seat for seat in (seats[turn], seats[not turn]) if seat.local), None)

    def obstacle(self, action: Action, sender: Protocol | None, plies: int) -> str | None:
        return obstacle(self._steps, action, sender, plies)

    def needs_consent(self, offer: Offer) -> bool:
        is_claim = offer.action is Action.DRAW and self._steps.game.claim()
        return not (is_claim or offer.action is Action.RESIGN)

    def agreed(self, offer: Offer) -> None:
        self._steps.offers.settle(offer, State.ACCEPTED)
        EFFECTS[offer.action](self._steps, offer)

    def countered(self, offer: Offer) -> None:
        self._steps.offers.settle(offer, State.DECLINED, Cause.COUNTERED)

    def withdrawn(self, offer: Offer) -> None:
        self._steps.offers.close(offer, State.WITHDRAWN)
