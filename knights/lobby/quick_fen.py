"""The FEN that goes out with every move. python-chess's took a fifth of the move's time."""

import re
from functools import cache, lru_cache

import chess


def quick_fen(board: chess.Board) -> str:
    """As `board.fen(en_passant="fen")` for the pieces on the board."""
    masks = (
        board.occupied_co[chess.WHITE],
        *(board.pawns, board.knights, board.bishops, board.rooks, board.queens, board.kings),
    )
    placement = "/".join(map(_rank, *(mask.to_bytes(8, "big") for mask in masks)))
    castling = board.castling_xfen() if board.chess960 else _corners(board.clean_castling_rights())
    passant = "-" if board.ep_square is None else chess.SQUARE_NAMES[board.ep_square]
    return (
        f"{placement} {'w' if board.turn else 'b'} {castling} {passant}"
        f" {board.halfmove_clock} {board.fullmove_number}"
    )


@cache
def _corners(rooks: chess.Bitboard) -> str:
    corners = zip("KQkq", (chess.BB_H1, chess.BB_A1, chess.BB_H8, chess.BB_A8), strict=True)
    return "".join(letter for letter, corner in corners if rooks & corner) or "-"


@lru_cache(maxsize=16384)  # A move changes two ranks at most.
def _rank(white: int, *by_piece: int) -> str:
    """Each argument has a bit for each file."""
    squares = ["-"] * 8
    for letter, files in zip("pnbrqk", by_piece, strict=True):
        for file in chess.scan_forward(files):
            squares[file] = letter.upper() if white >> file & 1 else letter
    return re.sub("-+", lambda gap: str(len(gap[0])), "".join(squares))
