"""Pieces in hand. Each has a slot, numbered after the squares, so that it is picked like one."""

import chess
from chess.variant import CrazyhouseBoard

_KINDS = (chess.PAWN, chess.KNIGHT, chess.BISHOP, chess.ROOK, chess.QUEEN)
IN_SLOT = dict(enumerate((chess.Piece(kind, side) for side in chess.COLORS for kind in _KINDS), 64))
SLOT_OF = {piece: slot for slot, piece in IN_SLOT.items()}


def pocket_counts(board: chess.Board) -> dict[int, int]:
    """By slot. Empty where the variant has no pockets."""
    if not isinstance(board, CrazyhouseBoard):
        return {}
    return {
        slot: board.pockets[piece.color].count(piece.piece_type) for slot, piece in IN_SLOT.items()
    }


def slots_downwards(below: chess.Color) -> list[int]:
    """Each side's pawns are nearest to its own edge."""
    upper = [SLOT_OF[chess.Piece(kind, not below)] for kind in _KINDS]
    return upper + [SLOT_OF[chess.Piece(kind, below)] for kind in reversed(_KINDS)]


def move_between(origin: int, target: chess.Square) -> chess.Move:
    """A drop, if `origin` is a slot."""
    if origin in IN_SLOT:
        return chess.Move(target, target, drop=IN_SLOT[origin].piece_type)
    return chess.Move(origin, target)
