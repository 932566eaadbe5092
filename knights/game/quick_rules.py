"""Quick answers to the two questions that every ply asks python-chess.

Checking a move, naming it and looking for stalemate each run its move generator, which is most of
a match's time. For the common cases its attack tables settle the matter. Anything else, and every
"no", is left to the generator; a property test holds the two ways equal.
"""

import chess
from chess import BB_KING_ATTACKS, BB_SQUARES, PAWN, SQUARE_NAMES, Board, Move

_LETTERS = [(symbol or "").upper() for symbol in chess.PIECE_SYMBOLS]


def push_if_legal(board: Board, move: Move) -> str | None:
    """Play `move` and return its SAN, or return None and leave the board as it was."""
    color, target = board.turn, move.to_square
    piece = board.piece_type_at(move.from_square)
    if (
        piece
        and piece != PAWN
        and not (move.promotion or move.drop or board.occupied_co[color] & BB_SQUARES[target])
        and _alone_reaches(board, piece, move)
    ):
        takes = "x" if board.occupied & BB_SQUARES[target] else ""
        board.push(move)
        own_king = board.kings & board.occupied_co[color]
        if not board.attackers_mask(not color, own_king.bit_length() - 1):
            san = f"{_LETTERS[piece]}{takes}{SQUARE_NAMES[target]}"
            if board.attackers_mask(color, (board.kings ^ own_king).bit_length() - 1):
                return san + ("+" if any(board.generate_legal_moves()) else "#")
            return san
        board.pop()
    return board.san_and_push(move) if board.is_legal(move) else None


def _alone_reaches(board: Board, piece: chess.PieceType, move: Move) -> bool:
    """The moving piece attacks the square, and no other of its kind does."""
    mover, kind = BB_SQUARES[move.from_square], board.pieces_mask(piece, board.turn)
    if kind == mover:
        return bool(board.attacks_mask(move.from_square) & BB_SQUARES[move.to_square])
    return board.attackers_mask(board.turn, move.to_square) & kind == mover


def can_move(board: Board, last_san: str) -> bool:
    """Whether there is a legal move. `last_san` is empty before the first one."""
    if last_san:
        if last_san[-1] in "+#":
            return last_san[-1] == "+"
        own = board.occupied_co[board.turn]
        steps = BB_KING_ATTACKS[(board.kings & own).bit_length() - 1] & ~own
        while steps:
            square = steps.bit_length() - 1
            if not board.attackers_mask(not board.turn, square):
                return True
            steps ^= BB_SQUARES[square]
    return any(board.generate_legal_moves())
