"""Sides, results, reasons and times."""

import math
from enum import Enum

from chess import STARTING_FEN, Color, Move

from knights.game.result import Ending, Result
from knights.game.variant import STANDARD, Variant
from knights.protocol import Protocol
from knights.text.language import N_, _

# What a person who gave no name is stored as.
UNNAMED = (N_("White"), N_("Black"), N_("Player"))
_YOURS = {  # Lost, and won.
    Ending.CHECKMATE: (N_("You lost by checkmate"), N_("You won by checkmate")),
    Ending.FLAG: (N_("You lost on time"), N_("You won on time")),
    Ending.RESIGNATION: (N_("You resigned"), N_("You won by resignation")),
    Ending.EXPLOSION: (N_("You lost: your king exploded"), N_("You won by blowing up the king")),
    Ending.THREE_CHECKS: (N_("You lost by three checks"), N_("You won by three checks")),
    Ending.RACE: (N_("You lost the race"), N_("You won the race")),
    Ending.NO_PIECES_LEFT: (
        N_("You lost: your opponent has no pieces left"),
        N_("You won by losing all your pieces"),
    ),
    Ending.STALEMATE: (N_("You lost: your opponent has no move"), N_("You won by having no move")),
    Ending.ADJUDICATION: (N_("You lost by adjudication"), N_("You won by adjudication")),
}
# Their sentence leaves out the cause. For the others, a server's words would only repeat it.
_WITH_DETAIL = frozenset(
    (Ending.ADJUDICATION, Ending.ILLEGAL_MOVE, Ending.FALSE_CLAIM, Ending.DISCONNECTION,
     Ending.STALL, Ending.ABORTED, Ending.ADJOURNED, Ending.VARIANT_RULE)
)  # fmt: skip


def side(color: Color) -> str:
    return _("White") if color else _("Black")


def player_name(seat: Protocol) -> str:
    return _(seat.name) if seat.local and seat.name in UNNAMED else seat.name


def turn_in_words(color: Color) -> str:
    return _("White to move") if color else _("Black to move")


def start_in_words(variant: Variant, fen: str) -> str:
    """Stands where a game has no opening to name."""
    if variant is STANDARD and fen != STARTING_FEN:
        return _("From a position")
    return _(variant.title)


def result_in_words(result: Result) -> str:
    return _(result.sentence)


def outcome_in_words(result: Result, you: Color | None) -> str:
    """As the player of that colour would put it. None is somebody who plays both, or neither."""
    if you is None or result.winner is None:
        return result_in_words(result)
    won = result.winner == you
    if result.ending in _YOURS:
        return _(_YOURS[result.ending][won])
    words = _("You won. {how}") if won else _("You lost. {how}")
    return words.format(how=result_in_words(result))


def detail_in_words(result: Result) -> str:
    """What the result's sentence leaves unsaid, if anything."""
    return result.detail if result.ending in _WITH_DETAIL else ""


def reason_in_words(reason: str) -> str:
    """One of our reasons is translated; anybody else's words stay as they are."""
    return _(reason.value) if isinstance(reason, Enum) else reason


def refusal_in_words(move: Move, reason: str) -> str:
    """The move is in coordinates, since it may have no SAN in the present position."""
    words = _("{move} was not played: {reason}")
    return words.format(move=move.uci(), reason=reason_in_words(reason).rstrip("."))


def score_in_print(score: str) -> str:
    """With real halves and a dash."""
    return score.replace("1/2", "½").replace("-", "–")


def clock_face(seconds: float) -> str:
    """As in "4:59", with hours or days where needed and tenths under ten seconds."""
    if seconds == math.inf:
        return ""
    tenths = int(max(seconds, 0.0) * 10)
    minutes, whole = divmod(tenths // 10, 60)
    days, hours = divmod(minutes // 60, 24)
    if days:
        return _("{days} d {hours} h").format(days=days, hours=hours)
    if minutes >= 60:
        return f"{minutes // 60}:{minutes % 60:02}:{whole:02}"
    return f"{minutes}:{whole:02}" + (f".{tenths % 10}" if tenths < 100 else "")
