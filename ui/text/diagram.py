"""A position drawn in characters."""

import os
import sys

import chess

from ui.wording.moves import shown_letter

# 256-colour backgrounds by (light square, last move).
_SQUARES = {(True, False): 180, (False, False): 137, (True, True): 186, (False, True): 143}


def diagram(board: chess.Board, bottom: chess.Color) -> str:
    """In colour on a terminal, otherwise in letters."""
    coloured = sys.stdout.isatty() and "NO_COLOR" not in os.environ
    coloured = coloured and sys.stdout.encoding.lower() == "utf-8"
    draw = _coloured if coloured else _letter
    files = range(8) if bottom else range(7, -1, -1)
    rows = [
        f" {rank + 1} " + "".join(draw(board, chess.square(file, rank)) for file in files).rstrip()
        for rank in reversed(files)
    ]
    return "\n".join([*rows, "    " + "  ".join(chess.FILE_NAMES[file] for file in files)])


def _letter(board: chess.Board, square: chess.Square) -> str:
    piece = board.piece_at(square)
    return f" {shown_letter(piece) if piece else '.'} "


def _coloured(board: chess.Board, square: chess.Square) -> str:
    piece = board.piece_at(square)
    light = bool(chess.BB_SQUARES[square] & chess.BB_LIGHT_SQUARES)
    moved = any(square in (move.from_square, move.to_square) for move in board.move_stack[-1:])
    figure = chess.UNICODE_PIECE_SYMBOLS[piece.symbol().lower()] if piece else " "
    ink = 231 if piece and piece.color else 16
    return f"\x1b[48;5;{_SQUARES[light, moved]};38;5;{ink}m {figure} \x1b[0m"
