"""What a Manager tells its observers, and what it may ask of a seat."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING

from chess import Color, Move

from knights.game import Ply
from knights.game.result import Ending, Result
from knights.game.thought import Thought
from knights.offers import Action, Offer
from knights.offers.policy import ASK_ALWAYS, Policy

if TYPE_CHECKING:
    from knights.manager import Manager


@dataclass(frozen=True, slots=True)
class Fault:
    """Something broke: an engine, a connection, the disk."""

    message: str  # For the user: what failed and how.
    ending: Ending = Ending.DISCONNECTION  # What it counts as where it forfeits the game.
    detail: str = ""  # Short, for the result: the illegal move, the exit status.
    error_output: str = ""
    dialogue: tuple[str, ...] = ()  # The last lines: "> " sent, "< " received.


class Observer:
    """Override what you need. Any of these may call the Manager; it acts once they return.

    If one raises, the game goes on, and the error reaches the event loop's exception handler.
    """

    def on_move(self, ply: Ply) -> None:
        """A move was played or redone. If it ends the game, `on_end` follows."""

    def on_takeback(self, plies: int) -> None:
        """Moves were undone. This reopens a finished game."""

    def on_pause(self, paused: bool) -> None:
        """The game was paused or resumed."""

    def on_offer_ended(self, offer: Offer) -> None:
        """Comes exactly once for each offer; `offer.state` says how it ended."""

    def on_end(self, result: Result) -> None:
        """The game is over, aborted or adjourned."""

    def on_fault(self, fault: Fault) -> None:
        """Something broke. A pause or the end of the game may follow."""

    # The rest goes to the application alone, not to the seats.

    def on_offer(self, offer: Offer) -> None:
        """An offer was made. `offer.asks_application` says whether the user must answer."""

    def on_clock(self) -> None:
        """A clock started or was set."""

    def on_thought(self, color: Color, thought: Thought) -> None:
        """An engine reported on its search."""

    def on_refusal(self, move: Move, reason: str) -> None:
        """A local player's move was not played. `reason` is a `MoveRefusal` or a server's words."""

    def on_rematch(self) -> None:
        """A rematch was agreed. Whoever built this Manager builds the next."""


class Protocol(Observer):
    """A seat at the board. It sends moves with `manager.move` and offers with `manager.offer`."""

    local = False  # A person at this machine.
    networked = False  # Somebody elsewhere, so a finished game stays finished.
    claims_draws = False  # Threefold repetition and fifty moves end its games unasked.
    grace = 0.0  # How long after its flag a move is still waited for, to credit or measure lag.
    unsupported: Mapping[Action, str] = {}  # Actions that it lacks, each with the reason.

    manager: "Manager"
    color: Color

    def __init__(self, name: str, policy: Policy = ASK_ALWAYS) -> None:
        self.name = name
        self.policy = policy

    def begin(self) -> None:
        """The game starts or is resumed; `manager` and `color` are set."""

    def take_turn(self) -> bool:
        """It is this seat's move. True starts its clock; else `manager.start_clock` does, later."""
        return True

    def interrupt(self) -> None:
        """The game paused, went back or ended: drop any move that is on its way."""

    def refuse_move(self, move: Move, reason: str) -> None:
        """A move from this seat was not played, for a reason as in `on_refusal`."""

    def make_offer(self, offer: Offer) -> None:
        """An offer for this seat: call `offer.accept(self)` or `offer.decline(self)` in time."""

    def accept_offer(self, offer: Offer) -> None:
        """This seat's offer was accepted."""

    def decline_offer(self, offer: Offer) -> None:
        """This seat's offer was declined."""
