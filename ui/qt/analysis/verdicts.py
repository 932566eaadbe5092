"""The colours of good and bad moves, and of the two sides."""

from chess import pgn

from ui.qt.theme import colors

# The sides keep their colours in both themes, as the pieces do.
WHITE_SIDE = "#f7f6f4"
BLACK_SIDE = "#4a4743"


def nag_color(nag: int) -> str | None:
    shades = colors()
    return {
        pgn.NAG_GOOD_MOVE: shades.good,
        pgn.NAG_BRILLIANT_MOVE: shades.good,
        pgn.NAG_DUBIOUS_MOVE: shades.accent,
        pgn.NAG_MISTAKE: shades.warning,
        pgn.NAG_BLUNDER: shades.bad,
    }.get(nag)
