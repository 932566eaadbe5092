"""A position drawn in characters."""

import os
import sys
from collections.abc import Iterator

import chess
from chess.variant import CrazyhouseBoard, ThreeCheckBoard

from knights.text.language import _
from ui.wording.moves import shown_letter, shown_move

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
    rows.append("    " + "  ".join(chess.FILE_NAMES[file] for file in files))
    return "\n".join([*rows, *_off_the_board(board)])


def _off_the_board(board: chess.Board) -> Iterator[str]:
    if isinstance(board, CrazyhouseBoard):
        white, black = (
            " ".join(shown_move(str(board.pockets[color]).upper())) or "-" for color in chess.COLORS
        )
        words = _("In hand: White {white}, Black {black}. Drop a piece with {example}.")
        yield words.format(white=white, black=black, example=shown_move("N@f3"))
    elif isinstance(board, ThreeCheckBoard):
        black_left, white_left = board.remaining_checks
        words = _("Checks given: White {white}, Black {black}.")
        yield words.format(white=3 - white_left, black=3 - black_left)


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
