"""Names for openings, from Open Chess Naming by Club d'Escacs Figueres (CC BY 4.0)."""

import csv
from functools import cache, lru_cache

import chess

DEEPEST = 40  # plies: no named line is longer


@cache
def names() -> dict[str, str]:
    """By EPD. The package's own `Catalog` would hold some 25 MiB for this one table."""
    from importlib.resources import files

    table = files("ocn") / "data" / "ocn-1.positions.tsv"
    with table.open(encoding="utf-8") as file:
        rows = csv.DictReader(file, delimiter="\t")
        named = [(int(row["depth"]), row["epd"], row["canonical_name"]) for row in rows]
    # Of several names for a position, the broadest is the last to be entered.
    return {epd: name for _, epd, name in sorted(named, reverse=True)}


def opening_name(board: chess.Board) -> str:
    """The name of the last named position on the way to `board`, or ""."""
    if board.chess960 or type(board) is not chess.Board:
        return ""
    return _name_after(board.root().fen(), tuple(move.uci() for move in board.move_stack[:DEEPEST]))


@lru_cache(maxsize=64)
def _name_after(fen: str, moves: tuple[str, ...]) -> str:
    board = chess.Board(fen)
    for move in moves:
        board.push(chess.Move.from_uci(move))
    while board.epd() not in names() and board.move_stack:
        board.pop()
    return names().get(board.epd(), "")
