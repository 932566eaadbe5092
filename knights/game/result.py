"""How a game ended."""

from dataclasses import dataclass
from enum import StrEnum

from chess import Color

from knights.text.language import N_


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
    EXPLOSION = "explosion"
    NO_PIECES_LEFT = "no pieces left"
    THREE_CHECKS = "three checks"
    KING_IN_CENTRE = "king in the centre"
    HORDE_CAPTURED = "horde captured"
    RACE = "race"
    VARIANT_RULE = "variant rule"  # For a variant that has no ending of its own here.


_BY_ADJUDICATION = N_("Black wins by adjudication"), N_("White wins by adjudication")
WINS = {  # By the winner's colour.
    Ending.CHECKMATE: (N_("Black wins by checkmate"), N_("White wins by checkmate")),
    Ending.RESIGNATION: (N_("White resigns"), N_("Black resigns")),
    Ending.FLAG: (N_("White loses on time"), N_("Black loses on time")),
    Ending.ILLEGAL_MOVE: (N_("White made an illegal move"), N_("Black made an illegal move")),
    Ending.FALSE_CLAIM: (N_("White made a false claim"), N_("Black made a false claim")),
    Ending.DISCONNECTION: (N_("White disconnected"), N_("Black disconnected")),
    Ending.STALL: (N_("White stopped answering"), N_("Black stopped answering")),
    Ending.ADJUDICATION: _BY_ADJUDICATION,
    Ending.STALEMATE: (N_("Black wins by having no move"), N_("White wins by having no move")),
    Ending.EXPLOSION: (N_("White's king exploded"), N_("Black's king exploded")),
    Ending.NO_PIECES_LEFT: (
        N_("Black wins by losing all pieces"),
        N_("White wins by losing all pieces"),
    ),
    Ending.THREE_CHECKS: (N_("Black wins by three checks"), N_("White wins by three checks")),
    Ending.KING_IN_CENTRE: (
        N_("Black's king reached the centre"),
        N_("White's king reached the centre"),
    ),
    Ending.HORDE_CAPTURED: (N_("Black captured the horde"), N_("White captured the horde")),
    Ending.RACE: (N_("Black wins the race"), N_("White wins the race")),
    Ending.VARIANT_RULE: (
        N_("Black wins by the variant's rule"),
        N_("White wins by the variant's rule"),
    ),
}
_DRAWN_BY_ADJUDICATION = N_("Draw by adjudication")
WITHOUT_WINNER = {
    Ending.STALEMATE: N_("Draw by stalemate"),
    Ending.INSUFFICIENT_MATERIAL: N_("Draw by insufficient material"),
    Ending.REPETITION: N_("Draw by repetition"),
    Ending.FIFTY_MOVES: N_("Draw by the fifty-move rule"),
    Ending.AGREEMENT: N_("Draw by agreement"),
    Ending.FLAG: N_("Draw: time ran out, but the opponent cannot win"),
    Ending.ADJUDICATION: _DRAWN_BY_ADJUDICATION,
    Ending.RACE: N_("Draw: both kings reached the goal"),
    Ending.VARIANT_RULE: N_("Draw by the variant's rule"),
    Ending.ABORTED: N_("Game aborted"),
    Ending.ADJOURNED: N_("Game adjourned"),
}


@dataclass(frozen=True)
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

    @property
    def sentence(self) -> str:
        """In English, as PGN and wires have it. `_` translates it."""
        # A server may pair any ending with any score.
        if self.winner is None:
            return WITHOUT_WINNER.get(self.ending, _DRAWN_BY_ADJUDICATION)
        return WINS.get(self.ending, _BY_ADJUDICATION)[self.winner]
