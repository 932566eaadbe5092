"""The tables that say who answers an offer, and how."""

from collections.abc import Mapping
from enum import StrEnum
from typing import TYPE_CHECKING

from knights.game import Game
from knights.offers.offer import Action, Offer

if TYPE_CHECKING:
    from knights.protocol import Protocol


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
