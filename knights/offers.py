"""Offers, and the tables that say who answers them and how."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import StrEnum
from typing import TYPE_CHECKING

from knights.game import Game

if TYPE_CHECKING:
    from knights.manager import Manager
    from knights.protocol import Protocol


class Action(StrEnum):
    UNDO = "undo"
    REDO = "redo"
    DRAW = "draw"
    PAUSE = "pause"
    RESUME = "resume"
    ADJOURN = "adjourn"
    ABORT = "abort"
    RESIGN = "resign"
    REMATCH = "rematch"


class State(StrEnum):
    PENDING = "pending"
    ACCEPTED = "accepted"
    DECLINED = "declined"
    WITHDRAWN = "withdrawn"
    LAPSED = "lapsed"


class Answer(StrEnum):
    """What a seat's policy does with an offer."""

    ACCEPT = "accept"
    DECLINE = "decline"
    ASK = "ask"  # The seat decides. For an engine that cannot, `engine_takes_draw` does.
    RELAY = "relay"  # The player decides, and nobody on its behalf.


Policy = Mapping[Action, Answer]

ACCEPT_ALL: Policy = dict.fromkeys(Action, Answer.ACCEPT)
ASK_ALWAYS: Policy = dict.fromkeys(Action, Answer.ASK)
ENGINE: Policy = {**ACCEPT_ALL, Action.DRAW: Answer.ASK}
ENGINE_ONLINE: Policy = {
    **ENGINE,
    **dict.fromkeys((Action.UNDO, Action.PAUSE, Action.ABORT, Action.ADJOURN), Answer.DECLINE),
}
ENGINE_IN_MATCH: Policy = {**ENGINE, Action.DRAW: Answer.RELAY}

COUNTED = frozenset({Action.UNDO, Action.REDO})  # These carry a number of plies.


@dataclass(eq=False)
class Offer:
    id: int
    action: Action
    sender: "Protocol | None"  # None for a spectator.
    plies: int
    manager: "Manager" = field(repr=False)
    state: State = State.PENDING
    reason: str = ""  # Why it ended as it did, where that is not obvious.
    waiting_for: "list[Protocol]" = field(default_factory=list)
    held: bool = False  # The recipient has not seen it yet, so its move does not decline it.
    answered: bool = False  # Settled here, but a server that is the arbiter has yet to show it.

    @property
    def asks_application(self) -> bool:
        """Whether a person at this machine should be shown Accept and Decline."""
        return any(seat.local for seat in self.waiting_for)

    def accept(self, seat: "Protocol | None" = None) -> None:
        self.manager.set_offer_result(self.id, True, seat)

    def decline(self, seat: "Protocol | None" = None, reason: str = "") -> None:
        self.manager.set_offer_result(self.id, False, seat, reason)

    def withdraw(self) -> None:
        self.manager.withdraw(self.id)


def acting_seat(to_move: "Protocol", other: "Protocol") -> "Protocol | None":
    """The seat in whose name the application offers. None makes it a spectator."""
    for seat, opponent in ((to_move, other), (other, to_move)):
        if seat.local or (opponent.arbiter and not seat.arbiter):
            return seat
    return None


def recipients(sender: "Protocol | None", seats: "tuple[Protocol, ...]") -> "list[Protocol]":
    """Who must agree. A local seat answers through the application."""
    return [seat for seat in seats if seat is not sender]


def answer_of(recipient: "Protocol", offer: Offer) -> Answer:
    if recipient.local and not (offer.sender and offer.sender.local):
        return Answer.ASK  # A local policy speaks only between two people at one board.
    return recipient.policy[offer.action]


def engine_takes_draw(game: Game, color: bool) -> bool:
    """Past move 30, with the engine's last five scores at most +0.10."""
    thoughts = [ply.thought for ply in game.plies[-10:] if ply.color == color]
    return (
        game.board.fullmove_number > 30
        and len(thoughts) == 5
        and all(thought is not None and thought.score <= 10 for thought in thoughts)
    )
