"""For each action: when it is possible, and what it does once accepted."""

from collections.abc import Callable
from typing import TYPE_CHECKING

from knights.offers import Action, Offer
from knights.protocol import Protocol
from knights.result import Ending, Result

if TYPE_CHECKING:
    from knights.manager import Manager


def usual_plies(manager: "Manager", action: Action, sender: Protocol | None) -> int:
    """To the sender's previous or next turn; one ply for a spectator or two local players."""
    if sender is None or all(seat.local for seat in manager.seats):
        return 1
    plies = 2 if manager.game.board.turn == sender.color else 1
    return min(plies, len(manager.game.undone) or 1) if action is Action.REDO else plies


def obstacle(manager: "Manager", action: Action, sender: Protocol | None, plies: int) -> str | None:
    """Why `sender` cannot offer this now, or None if it can."""
    game, seats = manager.game, manager.seats
    if manager.closed:
        return "the game has been closed"
    if sender and sender.arbiter:
        return None  # The server has let it through.
    if sender is None and (manager.arbiter or action in (Action.DRAW, Action.RESIGN)):
        return "only a player can do that"
    for seat in seats:
        if action in seat.unsupported:
            return seat.unsupported[action]
    if action is Action.REMATCH:
        return None if game.result else "the game is not over"
    reopens = any(seat.local for seat in seats) and not any(seat.networked for seat in seats)
    if game.result and not (action is Action.UNDO and reopens):
        return "the game is over"
    if action is Action.UNDO and not 0 < plies <= len(game.plies):
        return "there is no move to take back"
    if action is Action.REDO and not 0 < plies <= len(game.undone):
        return "there is no move to redo"
    if action is Action.PAUSE and manager.paused:
        return "the game is already paused"
    if action is Action.RESUME and not manager.paused:
        return "the game is not paused"
    return None


def _draw(manager: "Manager", offer: Offer) -> None:
    manager.end(manager.game.claim() or Result(Ending.AGREEMENT))


def _resign(manager: "Manager", offer: Offer) -> None:
    assert offer.sender
    loser = offer.sender.color
    manager.end(Result(Ending.RESIGNATION, winner=not loser, culprit=loser))


EFFECTS: dict[Action, Callable[["Manager", Offer], None]] = {
    Action.UNDO: lambda manager, offer: manager.take_back(offer.plies),
    Action.REDO: lambda manager, offer: manager.play_again(offer.plies),
    Action.DRAW: _draw,
    Action.PAUSE: lambda manager, offer: manager.set_paused(True),
    Action.RESUME: lambda manager, offer: manager.set_paused(False),
    Action.ADJOURN: lambda manager, offer: manager.end(Result(Ending.ADJOURNED)),
    Action.ABORT: lambda manager, offer: manager.end(Result(Ending.ABORTED)),
    Action.RESIGN: _resign,
    Action.REMATCH: lambda manager, offer: manager.hand_over(),
}
