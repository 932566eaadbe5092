"""What a variant adds to the picture of a position."""

from collections.abc import Mapping
from typing import NamedTuple

import chess
from chess.variant import AtomicBoard, ThreeCheckBoard

from knights.game.variant import variant_of

CHECKS_TO_WIN = 3


class VariantMarks(NamedTuple):
    goal: chess.Bitboard = chess.BB_EMPTY
    explosion: chess.Square | None = None  # the centre of the last move's
    checks: Mapping[chess.Square, int] = {}  # suffered, by the king's square

    @classmethod
    def of(cls, board: chess.Board) -> "VariantMarks":
        checks = {
            king: suffered
            for color in chess.COLORS
            if (suffered := checks_given(board, not color)) is not None
            and (king := board.king(color)) is not None
        }
        return cls(variant_of(board).goal, _explosion(board), checks)


def checks_given(board: chess.Board, color: chess.Color) -> int | None:
    """None where checks are not counted."""
    if isinstance(board, ThreeCheckBoard):
        return CHECKS_TO_WIN - board.remaining_checks[color]
    return None


def _explosion(board: chess.Board) -> chess.Square | None:
    """Only a capture leaves the square that was moved to empty."""
    if isinstance(board, AtomicBoard) and board.move_stack and (move := board.peek()):
        return None if board.piece_at(move.to_square) else move.to_square
    return None
