"""A game of a match: as it is scheduled, and what the results need of it once it is played."""

from dataclasses import dataclass
from enum import StrEnum

from knights.game.result import Ending, Result

CUT_SHORT = "at least"  # The `detail` of a loss on time whose move was not waited for.


class Ground(StrEnum):
    """The `detail` of an adjudication that did not rest on the engines' scores."""

    TABLEBASE = "SyzygyTB"
    GAME_LENGTH = "maximal game length"


class EndKind(StrEnum):
    """How a match's figures group the endings. The values are keys in JSON."""

    CHECKMATE = "checkmate"
    STALEMATE = "stalemate"
    INSUFFICIENT_MATERIAL = "insufficient material"
    REPETITION = "repetition"
    FIFTY_MOVES = "fifty moves"
    AGREEMENT = "agreement"
    RESIGNATION = "resignation"
    VARIANT_RULE = "variant rule"
    ADJUDICATED_WIN = "adjudicated win"
    ADJUDICATED_DRAW = "adjudicated draw"
    TABLEBASE = "tablebase"
    MOVE_LIMIT = "move limit"
    TIME_LOSS = "time loss"
    ILLEGAL_MOVE = "illegal move"
    FALSE_CLAIM = "false claim"
    CRASH = "crash"
    STALL = "stall"
    NOT_RECORDED = "not recorded"


_KINDS = {
    Ending.CHECKMATE: EndKind.CHECKMATE,
    Ending.STALEMATE: EndKind.STALEMATE,
    Ending.INSUFFICIENT_MATERIAL: EndKind.INSUFFICIENT_MATERIAL,
    Ending.REPETITION: EndKind.REPETITION,
    Ending.FIFTY_MOVES: EndKind.FIFTY_MOVES,
    Ending.AGREEMENT: EndKind.AGREEMENT,
    Ending.RESIGNATION: EndKind.RESIGNATION,
    Ending.FLAG: EndKind.TIME_LOSS,
    Ending.ILLEGAL_MOVE: EndKind.ILLEGAL_MOVE,
    Ending.FALSE_CLAIM: EndKind.FALSE_CLAIM,
    Ending.DISCONNECTION: EndKind.CRASH,
    Ending.STALL: EndKind.STALL,
    Ending.EXPLOSION: EndKind.VARIANT_RULE,
    Ending.NO_PIECES_LEFT: EndKind.VARIANT_RULE,
    Ending.THREE_CHECKS: EndKind.VARIANT_RULE,
    Ending.KING_IN_CENTRE: EndKind.VARIANT_RULE,
    Ending.HORDE_CAPTURED: EndKind.VARIANT_RULE,
    Ending.RACE: EndKind.VARIANT_RULE,
    Ending.VARIANT_RULE: EndKind.VARIANT_RULE,
    Ending.ABORTED: EndKind.NOT_RECORDED,
    Ending.ADJOURNED: EndKind.NOT_RECORDED,
}
_GROUNDS: dict[str, EndKind] = {
    Ground.TABLEBASE: EndKind.TABLEBASE,
    Ground.GAME_LENGTH: EndKind.MOVE_LIMIT,
}


@dataclass(frozen=True)
class ScheduledGame:
    number: int  # From 1, and the same whenever the match is run or resumed.
    round: int
    white: int  # Players are places in the list of entrants.
    black: int
    opening: int = 0  # A place in the book's order of play.
    pair: int | None = None  # Shared by two games with one opening and swapped colours.


@dataclass(frozen=True)
class Played:
    fixture: ScheduledGame
    result: str  # 1-0, 0-1 or 1/2-1/2
    end: Result | None  # None for a game from a file that does not say how it ended.
    plies: int
    digest: int  # Of the first position and the moves.

    @property
    def white_halves(self) -> int:
        """White's score in half points."""
        return {"1-0": 2, "0-1": 0}.get(self.result, 1)

    @property
    def kind(self) -> EndKind:
        end = self.end
        if end is None:
            return EndKind.NOT_RECORDED
        if end.ending is Ending.STALEMATE and end.winner is not None:
            return EndKind.VARIANT_RULE
        if end.ending is not Ending.ADJUDICATION:
            return _KINDS[end.ending]
        by_scores = EndKind.ADJUDICATED_DRAW if end.winner is None else EndKind.ADJUDICATED_WIN
        return _GROUNDS.get(end.detail, by_scores)
