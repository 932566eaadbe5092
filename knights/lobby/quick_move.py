"""Reads the moves that clients usually send, without the move generator."""

import re
from functools import lru_cache

import chess
from chess import BB_SQUARES, PAWN, Board, Move

_USUAL = re.compile(r"(?:([NBRQK])x?|([a-h])x|([a-h][1-8]))?([a-h][1-8])[+#]?")


def quick_move(board: Board, text: str) -> Move | None:
    """A legal move, and the one that `read_move` finds. None leaves it open.

    Castling, en passant, promotions and the boards of variants are always left open.
    """
    if type(board) is not Board or not (parts := _parts(text)):
        return None
    kind, origins, target = parts
    color, goal = board.turn, BB_SQUARES[target]
    own, theirs = board.occupied_co[color], board.occupied_co[not color]
    kind = kind or board.piece_type_at(origins.bit_length() - 1) or 0
    if not kind or goal & own or (kind == PAWN and goal & chess.BB_BACKRANKS):
        return None
    if kind == PAWN and not goal & theirs:
        behind = goal >> 8 if color else goal << 8
        if not behind & board.occupied and goal & (chess.BB_RANK_4 if color else chess.BB_RANK_5):
            behind = behind >> 8 if color else behind << 8
        origins &= behind & board.pawns & own
    else:
        origins &= board.attackers_mask(color, target) & board.pieces_mask(kind, color)
    if origins.bit_count() != 1:
        return None
    king = target if kind == chess.KING else (board.kings & own).bit_length() - 1
    if king < 0 or board.attackers_mask(not color, king, board.occupied ^ origins | goal) & ~goal:
        return None
    return Move(origins.bit_length() - 1, target)


@lru_cache(maxsize=8192)
def _parts(text: str) -> tuple[int, chess.Bitboard, chess.Square] | None:
    """The piece's type, or 0 for coordinates; the squares that it may come from; its target."""
    found = _USUAL.fullmatch(text)
    if not found:
        return None
    letter, file, origin, name = found.groups()
    target = chess.parse_square(name)
    if letter:
        return chess.PIECE_SYMBOLS.index(letter.lower()), chess.BB_ALL, target
    if origin:
        return 0, BB_SQUARES[chess.parse_square(origin)], target
    return PAWN, chess.BB_FILES[chess.FILE_NAMES.index(file or name[0])], target
