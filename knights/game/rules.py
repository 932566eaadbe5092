"""What the rules of a board's variant say about a position in which nobody can move."""

from chess import Board

from knights.game.result import Ending, Result
from knights.game.variant import variant_of


def final_result(board: Board) -> Result:
    """For a position without a legal move, which every variant's own ending is too."""
    mover = board.turn
    winner = mover if board.is_variant_win() else not mover if board.is_variant_loss() else None
    if board.is_variant_end():
        return Result(variant_of(board).ending, winner)
    if winner is None and board.is_check():
        return Result(Ending.CHECKMATE, not mover)
    return Result(Ending.STALEMATE, winner)  # In antichess, it wins.
