"""The tags that state a game's terms."""

from collections.abc import Callable

import chess

from knights.game import Terms
from knights.game.timecontrol import TimeControl


def position_tags(terms: Terms, chess960_name: str = "Chess960") -> dict[str, str]:
    if terms.variant.shuffled:
        return {"FEN": terms.fen, "SetUp": "1", "Variant": chess960_name}
    return {} if terms.fen == chess.STARTING_FEN else {"FEN": terms.fen, "SetUp": "1"}


def clock_tags(terms: Terms, spell: Callable[[TimeControl], str]) -> dict[str, str]:
    white, black = spell(terms.white_clock), spell(terms.black_clock)
    if white == black:
        return {"TimeControl": white}
    return {"WhiteTimeControl": white, "BlackTimeControl": black}
