"""The FEN that goes out with every move. python-chess's took a fifth of the move's time."""

import re
from functools import lru_cache

import chess


def quick_fen(board: chess.Board) -> str:
    """As `board.fen(en_passant="fen")` for the pieces on the board."""
    masks = (
        board.occupied_co[chess.WHITE],
        *(board.pawns, board.knights, board.bishops, board.rooks, board.queens, board.kings),
    )
    placement = "/".join(map(_rank, *(mask.to_bytes(8, "big") for mask in masks)))
    passant = "-" if board.ep_square is None else chess.SQUARE_NAMES[board.ep_square]
    return (
        f"{placement} {'w' if board.turn else 'b'} {board.castling_xfen()} {passant}"
        f" {board.halfmove_clock} {board.fullmove_number}"
    )


@lru_cache(maxsize=16384)  # A move changes two ranks at most.
def _rank(white: int, *by_piece: int) -> str:
    """Each argument has a bit for each file."""
    squares = ["-"] * 8
    for letter, files in zip("pnbrqk", by_piece, strict=True):
        for file in chess.scan_forward(files):
            squares[file] = letter.upper() if white >> file & 1 else letter
    return re.sub("-+", lambda gap: str(len(gap[0])), "".join(squares))
