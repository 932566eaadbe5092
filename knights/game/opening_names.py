"""Lichess's names for openings (CC0), with their ECO codes.

They come from the cross-reference of Open Chess Naming, by Club d'Escacs Figueres (CC BY 4.0).
"""

import csv
from collections.abc import Iterator
from functools import cache, lru_cache
from typing import NamedTuple

import chess

DEEPEST = 36  # plies: no named line is longer
_AS_BITS = str.maketrans(
    {"/": "", **dict.fromkeys("pnbrqkPNBRQK", "1"), **{str(run): "0" * run for run in range(1, 9)}}
)


class NamedOpening(NamedTuple):
    eco: str
    name: str

    def __str__(self) -> str:
        return f"{self.eco} {self.name}"


class NamedLine(NamedTuple):
    moves: str  # In UCI, from the standard start, with spaces between.
    epd: str  # Where they lead.
    opening: NamedOpening


def named_lines() -> Iterator[NamedLine]:
    """Read anew each time. The package's own `Catalog` would hold some 25 MiB."""
    openings = {
        row["ocn1"]: NamedOpening(row["lichess_eco"], row["lichess_name"])
        for row in _rows("ocn-1.lichess-xref.tsv")
        if row["match_kind"] == "exact"
    }
    for row in _rows("ocn-1.positions.tsv"):
        if opening := openings.get(row["ocn1"]):
            yield NamedLine(row["moves_uci"], row["epd"], opening)


@cache
def names() -> dict[str, NamedOpening]:
    """By EPD."""
    return {line.epd: line.opening for line in named_lines()}


def opening_at(board: chess.Board) -> NamedOpening | None:
    """The name of this very position of standard chess. Quick enough for each ply of an import."""
    if board.occupied not in _occupancies():
        return None
    pieces = (board.pawns, board.knights, board.bishops, board.rooks, board.queens, board.kings)
    white = board.occupied_co[chess.WHITE]
    return _named(pieces, white, board.turn, board.castling_rights, board.ep_square)


def opening_of(board: chess.Board) -> NamedOpening | None:
    """The name of the last named position on the way to `board`."""
    if board.chess960 or type(board) is not chess.Board:
        return None
    walker, opening = board.root(), None
    for move in board.move_stack[:DEEPEST]:
        opening = opening_at(walker) or opening
        walker.push(move)
    return opening_at(walker) or opening


@lru_cache(maxsize=8192)
def _named(
    pieces: tuple[int, ...], white: int, turn: bool, castling: int, en_passant: int | None
) -> NamedOpening | None:
    """Writing an EPD takes a hundred times as long as remembering the answer."""
    board = chess.Board(None)
    board.pawns, board.knights, board.bishops, board.rooks, board.queens, board.kings = pieces
    board.occupied = sum(pieces)
    board.occupied_co = [board.occupied ^ white, white]
    board.turn, board.castling_rights, board.ep_square = turn, castling, en_passant
    return names().get(board.epd())


@cache
def _occupancies() -> frozenset[chess.Bitboard]:
    placements = (epd.partition(" ")[0] for epd in names())
    return frozenset(chess.flip_horizontal(int(each.translate(_AS_BITS), 2)) for each in placements)


def _rows(name: str) -> Iterator[dict[str, str]]:
    from importlib.resources import files

    with (files("ocn") / "data" / name).open(encoding="utf-8") as file:
        yield from csv.DictReader(file, delimiter="\t")
