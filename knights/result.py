"""How a game ended."""

from dataclasses import dataclass
from enum import StrEnum

from chess import Color


class Ending(StrEnum):
    """The values are stored, so they stay as they are."""

    CHECKMATE = "checkmate"
    STALEMATE = "stalemate"
    INSUFFICIENT_MATERIAL = "insufficient material"
    REPETITION = "repetition"
    FIFTY_MOVES = "fifty moves"
    AGREEMENT = "agreement"
    RESIGNATION = "resignation"
    FLAG = "flag"
    ADJUDICATION = "adjudication"
    ILLEGAL_MOVE = "illegal move"
    FALSE_CLAIM = "false claim"
    DISCONNECTION = "disconnection"  # also an engine's crash
    STALL = "stall"
    ABORTED = "aborted"
    ADJOURNED = "adjourned"


@dataclass(frozen=True, slots=True)
class Result:
    ending: Ending
    winner: Color | None = None
    culprit: Color | None = None  # Who flagged, resigned or failed, even if the game is drawn.
    detail: str = ""  # The server's own words, the illegal move, the ground for adjudicating.
    overrun: float = 0.0  # Seconds past the flag.

    @property
    def played_out(self) -> bool:
        return self.ending not in (Ending.ABORTED, Ending.ADJOURNED)

    @property
    def score(self) -> str:
        """`1-0`, `0-1`, `1/2-1/2` or `*`."""
        if self.winner is not None:
            return "1-0" if self.winner else "0-1"
        return "1/2-1/2" if self.played_out else "*"
