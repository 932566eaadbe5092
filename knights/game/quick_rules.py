"""Quick answers to the two questions that every ply asks python-chess.

Checking a move, naming it and looking for stalemate each run its move generator, which is most of
a match's time. For the common cases its attack tables settle the matter. Anything else, and every
"no", is left to the generator; a property test holds the two ways equal.

They serve standard chess and Chess960 alone: on a variant's board they would accept illegal moves.
"""

import chess
from chess import (
    BB_BACKRANKS,
    BB_KING_ATTACKS,
    BB_PAWN_ATTACKS,
    BB_SQUARES,
    PAWN,
    SQUARE_NAMES,
    Board,
    Move,
)

_LETTERS = [(symbol or "").upper() for symbol in chess.PIECE_SYMBOLS]
_AFTER_ONE_STEP = (chess.BB_RANK_6, chess.BB_RANK_3)  # By colour: a pawn may go on from here.


def push_if_legal(board: Board, move: Move) -> str | None:
    """Play `move` and return its SAN, or return None and leave the board as it was."""
    if type(board) is Board and (san := _plain_move(board, move)):
        color = board.turn
        board.push(move)
        own_king = board.kings & board.occupied_co[color]
        if not board.attackers_mask(not color, own_king.bit_length() - 1):
            if board.attackers_mask(color, (board.kings ^ own_king).bit_length() - 1):
                return san + ("+" if can_move(board) else "#")
            return san
        board.pop()
    return board.san_and_push(move) if board.is_legal(move) else None


def can_move(board: Board) -> bool:
    """Whether there is a legal move. Usually the king has one."""
    if type(board) is Board:
        own = board.occupied_co[board.turn]
        king = board.kings & own
        others = board.occupied ^ king  # A king does not shield the square behind it.
        steps = BB_KING_ATTACKS[king.bit_length() - 1] & ~own if king else 0
        while steps:
            square = steps.bit_length() - 1
            if not board.attackers_mask(not board.turn, square, others):
                return True
            steps ^= BB_SQUARES[square]
    return any(board.generate_legal_moves())


def _plain_move(board: Board, move: Move) -> str | None:
    """The SAN, without its check mark, of a move that is legal unless it exposes the king.

    None leaves it open: castling, en passant, promotions and moves that SAN must tell apart.
    """
    color, origin, target = board.turn, move.from_square, move.to_square
    mover, goal, own = BB_SQUARES[origin], BB_SQUARES[target], board.occupied_co[color]
    if move.promotion or move.drop or goal & own or not mover & own or not board.kings & own:
        return None
    takes = board.occupied & goal
    piece = board.piece_type_at(origin)
    assert piece
    if piece != PAWN:
        kind = board.pieces_mask(piece, color)
        if kind == mover:
            reaches = bool(board.attacks_mask(origin) & goal)
        else:
            reaches = board.attackers_mask(color, target) & kind == mover
        return f"{_LETTERS[piece]}{'x' if takes else ''}{SQUARE_NAMES[target]}" if reaches else None
    if goal & BB_BACKRANKS:
        return None
    if takes:
        reaches = bool(BB_PAWN_ATTACKS[color][origin] & goal)
        return f"{SQUARE_NAMES[origin][0]}x{SQUARE_NAMES[target]}" if reaches else None
    ahead = mover << 8 if color else mover >> 8
    passed = ahead & _AFTER_ONE_STEP[color] & ~board.occupied
    return SQUARE_NAMES[target] if goal in (ahead, passed << 8 if color else passed >> 8) else None
