"""The kinds of chess that Knights plays, each with its rules and its names elsewhere."""

import random
import re
from collections.abc import Callable
from dataclasses import dataclass

import chess
import chess.variant

from knights.game.result import Ending
from knights.text.errors import UsageError
from knights.text.language import N_, _


@dataclass(frozen=True, slots=True)
class Variant:
    name: str  # On our command line, and in stored data.
    title: str  # For people, through `_`.
    rule: str  # What sets it apart, in a sentence, through `_`.
    pgn: str  # The value of the Variant tag.
    uci: str  # The value of UCI_Variant.
    xboard: str  # The word after `variant`, which is also cutechess-cli's.
    fics: str = ""  # Its category there. Empty for standard chess, and where FICS lacks it.
    lichess: str = ""
    spellings: tuple[str, ...] = ()  # Other names that people and programs use.
    board_class: type[chess.Board] = chess.Board
    shuffled: bool = False  # The back rank is drawn by lot, and castling follows Chess960's rule.
    ending: Ending = Ending.VARIANT_RULE  # What `Board.is_variant_end` means.
    goal: chess.Bitboard = chess.BB_EMPTY  # The squares on which a king wins.

    def __reduce__(self) -> tuple[Callable[[str], "Variant"], tuple[str]]:
        return variant_named, (self.name,)  # So that `is` holds in a worker too.

    @property
    def orthodox(self) -> bool:
        """Whether tablebases, opening books and the quick rules hold for it."""
        return self.board_class is chess.Board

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
    N_("Checkmate the king."),
    pgn="Standard",
    uci="chess",
    xboard="normal",
    lichess="standard",
    spellings=("classical", "from position"),
)
CHESS960 = Variant(
    "chess960",
    N_("Chess960"),
    N_("The pieces of the back rank start in a random order."),
    pgn="Chess960",
    uci="chess",
    xboard="fischerandom",
    fics="wild/fr",
    lichess="chess960",
    spellings=("960", "fischer random", "fr", "frc", "freestyle"),
    shuffled=True,
)
CRAZYHOUSE = Variant(
    "crazyhouse",
    N_("Crazyhouse"),
    N_("A piece that you capture becomes yours, to drop instead of moving."),
    pgn="Crazyhouse",
    uci="crazyhouse",
    xboard="crazyhouse",
    lichess="crazyhouse",
    board_class=chess.variant.CrazyhouseBoard,
    fics="crazyhouse",
    spellings=("zh", "house"),
)
ATOMIC = Variant(
    "atomic",
    N_("Atomic"),
    N_("A capture explodes all pieces around it but pawns: blow up the king."),
    pgn="Atomic",
    uci="atomic",
    xboard="atomic",
    lichess="atomic",
    board_class=chess.variant.AtomicBoard,
    fics="atomic",
    spellings=("atom", "atomic chess"),
    ending=Ending.EXPLOSION,
)
# Not FICS's suicide or losers, nor giveaway: they differ in stalemate, check or castling.
ANTICHESS = Variant(
    "antichess",
    N_("Antichess"),
    N_("You must capture if you can, and win by losing all your pieces."),
    pgn="Antichess",
    uci="antichess",
    xboard="antichess",
    lichess="antichess",
    board_class=chess.variant.AntichessBoard,
    spellings=("anti",),
    ending=Ending.NO_PIECES_LEFT,
)
THREE_CHECK = Variant(
    "three-check",
    N_("Three-check"),
    N_("Giving check for the third time also wins."),
    pgn="Three-check",
    uci="3check",
    xboard="3check",
    lichess="threeCheck",
    board_class=chess.variant.ThreeCheckBoard,
    spellings=("three checks", "three check chess"),
    ending=Ending.THREE_CHECKS,
)
KING_OF_THE_HILL = Variant(
    "king-of-the-hill",
    N_("King of the Hill"),
    N_("Bringing your king to one of the four centre squares also wins."),
    pgn="King of the Hill",
    uci="kingofthehill",
    xboard="kingofthehill",
    lichess="kingOfTheHill",
    board_class=chess.variant.KingOfTheHillBoard,
    spellings=("koth",),
    ending=Ending.KING_IN_CENTRE,
    goal=chess.BB_CENTER,
)
HORDE = Variant(
    "horde",
    N_("Horde"),
    N_("White's 36 pawns must mate; Black must capture them all."),
    pgn="Horde",
    uci="horde",
    xboard="horde",
    lichess="horde",
    board_class=chess.variant.HordeBoard,
    spellings=("horde chess",),
    ending=Ending.HORDE_CAPTURED,
)
RACING_KINGS = Variant(
    "racing-kings",
    N_("Racing Kings"),
    N_("No checks are allowed, and the first king on the eighth rank wins."),
    pgn="Racing Kings",
    uci="racingkings",
    xboard="racingkings",
    lichess="racingKings",
    board_class=chess.variant.RacingKingsBoard,
    spellings=("racing", "race"),
    ending=Ending.RACE,
    goal=chess.BB_RANK_8,
)
VARIANTS = [
    STANDARD, CHESS960, CRAZYHOUSE, ATOMIC, ANTICHESS, THREE_CHECK, KING_OF_THE_HILL, HORDE,
    RACING_KINGS,
]  # fmt: skip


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


def chosen_variant(name: str | None, chess960: bool) -> Variant:
    """From the flags --variant and --chess960."""
    variant = variant_named(name) if name else CHESS960 if chess960 else STANDARD
    if chess960 and variant is not CHESS960:
        raise UsageError(_("Give either --chess960 or --variant, not both."))
    return variant


def variant_of(board: chess.Board) -> Variant:
    """The variant whose rules this board follows."""
    return next(
        variant
        for variant in VARIANTS
        if variant.board_class is type(board) and variant.shuffled == board.chess960
    )


def _plain(name: str) -> str:
    return re.sub(r"[\s_-]", "", name).lower()
