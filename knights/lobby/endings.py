"""The ways in which a server's game ends other than over the board."""

from enum import StrEnum

from knights.game.result import Ending, Result
from knights.tournament.tournament import POINTS


class BreakOff(StrEnum):
    """Why a game was aborted or adjourned. It is stored as the result's `detail`."""

    AGREED = ""
    TOO_EARLY = "on move 1"
    SHUTDOWN = "by server shutdown"
    IDLE = "for want of a move"
    ENGINE_NEEDED = "for a tournament"
    DIRECTOR = "by the director"


def ruling(score: str) -> Result:
    """The result of a game to which a director gives this score."""
    white, black = POINTS.get(score, (0, 0))
    if not (white or black):
        return Result(Ending.ABORTED, detail=BreakOff.DIRECTOR)
    return Result(Ending.ADJUDICATION, None if white == black else white > black)
