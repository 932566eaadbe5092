"""Names for openings, from Open Chess Naming by Club d'Escacs Figueres (CC BY 4.0)."""

from functools import cache, lru_cache

import chess
from ocn import Catalog  # type: ignore[import-untyped]

DEEPEST = 40  # plies: no named line is longer


@cache
def catalog() -> Catalog:
    """Takes a tenth of a second or more, so a window calls it off its own thread first."""
    loaded = Catalog.load()
    loaded.by_fen(chess.STARTING_FEN)  # builds the index
    return loaded


def opening_name(board: chess.Board) -> str:
    """The name of the last named position on the way to `board`, or ""."""
    if board.chess960:
        return ""
    return _name_after(board.root().fen(), tuple(move.uci() for move in board.move_stack[:DEEPEST]))


@lru_cache(maxsize=64)
def _name_after(fen: str, moves: tuple[str, ...]) -> str:
    board = chess.Board(fen)
    for move in moves:
        board.push(chess.Move.from_uci(move))
    while not (rows := catalog().by_fen_key(board.epd())):
        if not board.move_stack:
            return ""
        board.pop()
    return str(min(rows, key=lambda row: row.depth).canonical_name)
