"""An opponent's opening book: the usual lines, or a Polyglot file."""

import csv
import os
import random
from collections import Counter
from functools import cache
from pathlib import Path

import chess

from knights.game import Game
from knights.game.variant import STANDARD
from knights.text.errors import KnightsError
from knights.text.language import _

NO_BOOK = "none"
LONGEST_LINE = 20  # Plies of the usual book.
_LEAST_LINES = 4  # A move that fewer named lines pass through is an oddity.
_LEAST_SHARE = 0.06  # Of the lines through the commonest move there.
_ENTRY_BYTES = 16


def book_move(book: str, game: Game, chance: random.Random) -> chess.Move | None:
    """From the Polyglot file `book` or, if that is empty, from the usual openings."""
    if book == NO_BOOK or not game.terms.variant.orthodox:
        return None
    if book:
        return _polyglot_move(book, game.board, chance)
    if game.terms.variant != STANDARD or game.terms.fen != chess.STARTING_FEN:
        return None
    return usual_move([ply.uci for ply in game.plies], chance)


def usual_move(played: list[str], chance: random.Random) -> chess.Move | None:
    """The more named lines pass through a move, the more it is played."""
    if len(played) >= LONGEST_LINE:
        return None
    start = "".join(f"{move} " for move in played)
    counts = Counter(
        line[len(start) :].partition(" ")[0] for line in _sound_lines() if line.startswith(start)
    )
    del counts[""]
    least = max(_LEAST_LINES, _LEAST_SHARE * max(counts.values(), default=0))
    usual = {move: count for move, count in counts.items() if count >= least}
    if not usual:
        return None
    return chess.Move.from_uci(chance.choices(list(usual), list(usual.values()))[0])


def find_book(typed: str) -> str:
    """The book as `book_move` takes it, from any folder. Raises as `check_book` does."""
    book = typed if typed in ("", NO_BOOK) else os.path.abspath(os.path.expanduser(typed))
    check_book(book)
    return book


def check_book(book: str) -> None:
    """Raises `KnightsError` unless `book_move` can use it."""
    if book in ("", NO_BOOK):
        return
    try:
        with open(book, "rb") as file:
            head, size = file.read(64 * _ENTRY_BYTES), Path(book).stat().st_size
    except OSError as error:
        message = _("Cannot read {path}: {cause}")
        raise KnightsError(message.format(path=book, cause=error.strerror)) from error
    keys = [head[at : at + 8] for at in range(0, len(head), _ENTRY_BYTES)]
    if not size or size % _ENTRY_BYTES or keys != sorted(keys):
        raise KnightsError(_("{path} is not a Polyglot book").format(path=book))


def _polyglot_move(book: str, board: chess.Board, chance: random.Random) -> chess.Move | None:
    import chess.polyglot

    try:
        with chess.polyglot.open_reader(book) as reader:
            return reader.weighted_choice(board, random=chance).move
    except (IndexError, OSError):  # Out of book. A book that has gone need not cost the game.
        return None


@cache
def _sound_lines() -> list[str]:
    """From Open Chess Naming. Gambits are left out: they have many names and few players."""
    from importlib.resources import files

    with (files("ocn") / "data" / "ocn-1.csv").open(encoding="utf-8") as file:
        rows = csv.DictReader(file)
        return [f"{row['moves_uci']} " for row in rows if "gambit" not in row["flags"]]
