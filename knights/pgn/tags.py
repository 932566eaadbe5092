"""The tags that state a game's terms."""

from collections.abc import Callable

from knights.game import Terms
from knights.game.timecontrol import TimeControl
from knights.game.variant import STANDARD


def position_tags(terms: Terms, variant_name: str = "") -> dict[str, str]:
    """`variant_name` replaces the usual name in the Variant tag, which standard chess lacks."""
    variant = terms.variant
    tags = {} if variant == STANDARD else {"Variant": variant_name or variant.pgn}
    if variant.shuffled or terms.fen != variant.board_class.starting_fen:
        tags.update(FEN=terms.fen, SetUp="1")
    return tags


def clock_tags(terms: Terms, spell: Callable[[TimeControl], str]) -> dict[str, str]:
    white, black = spell(terms.white_clock), spell(terms.black_clock)
    if white == black:
        return {"TimeControl": white}
    return {"WhiteTimeControl": white, "BlackTimeControl": black}
