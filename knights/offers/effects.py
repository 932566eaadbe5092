"""For each action: when it is possible, and what it does once accepted."""

import typing
from collections.abc import Callable

from knights.game import Game
from knights.game.result import Ending, Result
from knights.offers.offer import BINDING, Action, Offer
from knights.offers.reasons import Obstacle

if typing.TYPE_CHECKING:
    from knights.protocol import Protocol


class GameInPlay(typing.Protocol):
    """What offers need of the Manager's `Steps`."""

    game: Game
    seats: "tuple[Protocol, Protocol]"
    paused: bool
    closed: bool

    def take_back(self, plies: int) -> None: ...

    def play_again(self, plies: int) -> None: ...

    def set_paused(self, paused: bool) -> None: ...

    def end(self, result: Result) -> None: ...

    def hand_over(self) -> None: ...


def usual_plies(play: GameInPlay, action: Action, sender: "Protocol | None") -> int:
    """To the sender's previous or next turn; one ply for a spectator or two local players."""
    if sender is None or all(seat.local for seat in play.seats):
        return 1
    plies = 2 if play.game.board.turn == sender.color else 1
    return min(plies, len(play.game.undone) or 1) if action is Action.REDO else plies


def obstacle(play: GameInPlay, action: Action, sender: "Protocol | None", plies: int) -> str | None:
    """Why `sender` cannot offer this now: an `Obstacle`, or a seat's own words."""
    game, seats = play.game, play.seats
    if play.closed:
        return Obstacle.CLOSED
    if sender is None and action in BINDING:
        return Obstacle.NOT_A_PLAYER
    for seat in seats:
        if action in seat.unsupported:
            return seat.unsupported[action]
    if action is Action.REMATCH:
        return None if game.result else Obstacle.NOT_OVER
    reopens = any(seat.local for seat in seats) and not any(seat.networked for seat in seats)
    if game.result and not (action is Action.UNDO and reopens):
        return Obstacle.OVER
    if action is Action.UNDO and not 0 < plies <= len(game.plies):
        return Obstacle.TOO_FEW_MOVES if 0 < len(game.plies) < plies else Obstacle.NOTHING_TO_UNDO
    if action is Action.REDO and not 0 < plies <= len(game.undone):
        return Obstacle.NOTHING_TO_REDO
    if action is Action.PAUSE and play.paused:
        return Obstacle.PAUSED
    if action is Action.RESUME and not play.paused:
        return Obstacle.NOT_PAUSED
    return None


def _draw(play: GameInPlay, offer: Offer) -> None:
    play.end(play.game.claim() or Result(Ending.AGREEMENT))


def _resign(play: GameInPlay, offer: Offer) -> None:
    assert offer.sender
    loser = offer.sender.color
    play.end(Result(Ending.RESIGNATION, winner=not loser, culprit=loser))


EFFECTS: dict[Action, Callable[[GameInPlay, Offer], None]] = {
    Action.UNDO: lambda play, offer: play.take_back(offer.plies),
    Action.REDO: lambda play, offer: play.play_again(offer.plies),
    Action.DRAW: _draw,
    Action.PAUSE: lambda play, offer: play.set_paused(True),
    Action.RESUME: lambda play, offer: play.set_paused(False),
    Action.ADJOURN: lambda play, offer: play.end(Result(Ending.ADJOURNED)),
    Action.ABORT: lambda play, offer: play.end(Result(Ending.ABORTED)),
    Action.RESIGN: _resign,
    Action.REMATCH: lambda play, offer: play.hand_over(),
}
