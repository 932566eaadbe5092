"""The kinds of chess that Knights plays, each with its rules and its names elsewhere."""

import random
import re
from collections.abc import Callable
from dataclasses import dataclass

import chess

from knights.text.errors import UsageError
from knights.text.language import N_, _


@dataclass(frozen=True, slots=True)
class Variant:
    name: str  # On our command line, and in stored data.
    title: str  # For people, through `_`.
    pgn: str  # The value of the Variant tag.
    uci: str  # The value of UCI_Variant.
    xboard: str  # The word after `variant`, which is also cutechess-cli's.
    fics: str  # The category on a chess server; empty where that goes by the clock.
    lichess: str
    spellings: tuple[str, ...] = ()  # Other names that people and programs use.
    board_class: type[chess.Board] = chess.Board
    shuffled: bool = False  # The back rank is drawn by lot, and castling follows Chess960's rule.

    def __reduce__(self) -> tuple[Callable[[str], "Variant"], tuple[str]]:
        return variant_named, (self.name,)  # So that `is` holds in a worker too.

    def board(self, fen: str | None = None) -> chess.Board:
        """Without `fen`, the usual start position. Raises `ValueError` for a malformed one."""
        return self.board_class(fen or self.board_class.starting_fen, chess960=self.shuffled)

    def start_position(self, chance: random.Random | None = None) -> chess.Board:
        """Where a new game begins."""
        if self.shuffled:
            return self.board_class.from_chess960_pos((chance or random).randrange(960))
        return self.board()


STANDARD = Variant(
    "standard",
    N_("Standard"),
    pgn="Standard",
    uci="chess",
    xboard="normal",
    fics="",
    lichess="standard",
    spellings=("classical", "from position"),
)
CHESS960 = Variant(
    "chess960",
    N_("Chess960"),
    pgn="Chess960",
    uci="chess",
    xboard="fischerandom",
    fics="wild/fr",
    lichess="chess960",
    spellings=("960", "fischer random", "fr", "frc", "freestyle"),
    shuffled=True,
)
VARIANTS = [STANDARD, CHESS960]


def find_variant(name: str) -> Variant | None:
    """By any of its names, whatever the letter case, spaces and hyphens."""
    wanted = _plain(name)
    for variant in VARIANTS:
        names = (variant.name, variant.pgn, variant.uci, variant.xboard, variant.fics)
        if wanted and wanted in map(_plain, (*names, variant.lichess, *variant.spellings)):
            return variant
    return None


def variant_named(name: str) -> Variant:
    if variant := find_variant(name):
        return variant
    known = ", ".join(variant.name for variant in VARIANTS)
    raise UsageError(
        _("Knights does not play {name}; it plays {known}").format(
            name=repr(name[:40]), known=known
        )
    )


def variant_of(board: chess.Board) -> Variant:
    """The variant whose rules this board follows."""
    return next(
        variant
        for variant in VARIANTS
        if variant.board_class is type(board) and variant.shuffled == board.chess960
    )


def _plain(name: str) -> str:
    return re.sub(r"[\s_-]", "", name).lower()
