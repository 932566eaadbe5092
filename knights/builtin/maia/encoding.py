"""Positions and moves as the networks see them: from the mover's side, with ranks mirrored."""

import chess
import numpy as np

from knights.builtin.maia.weights import Array

PLANES = 112
POLICY_PLANES = 80
_POSITIONS = 8
_DIRECTIONS = ((0, 1), (1, 1), (1, 0), (1, -1), (0, -1), (-1, -1), (-1, 0), (-1, 1))
_JUMPS = ((1, 2), (2, 1), (2, -1), (1, -2), (-1, -2), (-2, -1), (-2, 1), (-1, 2))
_PROMOTIONS = (chess.ROOK, chess.BISHOP, chess.QUEEN)  # The plain pawn move means a knight.


def planes(board: chess.Board) -> Array:
    """A row of 64 squares for each plane."""
    us, masks = board.turn, []
    for position, repeated in _history(board):
        for color in (us, not us):
            masks += [position.pieces_mask(kind, color) for kind in chess.PIECE_TYPES]
        masks.append(chess.BB_ALL * repeated)
    masks += [0] * (13 * _POSITIONS - len(masks))
    for color in (us, not us):
        masks.append(chess.BB_ALL * board.has_queenside_castling_rights(color))
        masks.append(chess.BB_ALL * board.has_kingside_castling_rights(color))
    masks += [chess.BB_ALL * (us == chess.BLACK), 0, 0, chess.BB_ALL]
    ranks = np.array(masks, "<u8" if us else ">u8").view(np.uint8)  # A byte is a rank.
    result = np.unpackbits(ranks, bitorder="little").reshape(PLANES, 64).astype(np.float32)
    result[109] = board.halfmove_clock
    return result


def policy_index(board: chess.Board, move: chess.Move) -> tuple[int, int]:
    """The square and plane of its logit."""
    origin, target = move.from_square, move.to_square
    if board.is_castling(move):  # The king goes to its rook.
        target = chess.square(7 if target > origin else 0, chess.square_rank(origin))
    if board.turn == chess.BLACK:
        origin, target = chess.square_mirror(origin), chess.square_mirror(target)
    right = chess.square_file(target) - chess.square_file(origin)
    up = chess.square_rank(target) - chess.square_rank(origin)
    if move.promotion in _PROMOTIONS:
        return origin, 64 + 3 * (right + 1) + _PROMOTIONS.index(move.promotion)
    if (right, up) in _JUMPS:
        return origin, 56 + _JUMPS.index((right, up))
    distance = max(abs(right), abs(up))
    return origin, 7 * _DIRECTIONS.index((right // distance, up // distance)) + distance - 1


def _history(board: chess.Board) -> list[tuple[chess.Board, bool]]:
    """The last positions, newest first, each with whether it had occurred before."""
    board, history = board.copy(), []
    while True:
        history.append((board.copy(stack=False), board.is_repetition(2)))
        if len(history) == _POSITIONS or not board.move_stack:
            break
        board.pop()
    if board.board_fen() == chess.STARTING_BOARD_FEN:
        return history
    # A set-up position stands in for its unknown past: zeros there would halve the accuracy.
    if board.ep_square is not None:
        forward = -8 if board.turn else 8
        pawn = board.remove_piece_at(board.ep_square + forward)
        board.set_piece_at(board.ep_square - forward, pawn)
    return history + [(board, False)] * (_POSITIONS - len(history))
