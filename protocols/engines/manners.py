"""When an opponent resigns, wants a draw, and how long it takes over a move."""

import random

import chess
from chess import Color, Move

from knights.game import Game
from knights.game.clock import Clock
from knights.game.thought import MATE, MATE_RANGE, Thought
from protocols.engines.glance import glance

# Scores in centipawns.
_HOPELESS = -800
_HOPELESS_AMONG_BEGINNERS = -1500  # They give pieces back, and have to learn to mate.
_LOST = -250
_LEVEL = 30
_BEGINNERS_BELOW = 750
_UNTOUCHED_SECONDS = 20.0  # With less on its clock, it moves as soon as it can.


def resigns(game: Game, thought: Thought | None, rating: int | None) -> bool:
    """On its turn, with `thought` for the move that it has found: hopeless for the third time."""
    if not game.terms.variant.orthodox:
        limit = MATE_RANGE - MATE  # Material says too little there.
    elif rating and rating < _BEGINNERS_BELOW:
        limit = _HOPELESS_AMONG_BEGINNERS
    else:
        limit = _HOPELESS
    scores = _scores(game, game.board.turn, 2)
    if not thought or len(scores) < 2 or max(thought.score, *scores) > limit:
        return False
    # A second opinion, since some engines give their scores from White's side.
    return _standing(game.board, game.board.turn) <= _LOST


def takes_draw(game: Game, color: Color) -> bool:
    """If it cannot win, is lost, or the game is drawn."""
    if game.board.has_insufficient_material(color):
        return True
    # The engine's last score knows of its sacrifices, and a glance of the opponent's last move.
    standing = _standing(game.board, color)
    return max([standing, *_scores(game, color, 1)]) <= _LOST or (
        _is_late(game.board) and max([standing, *_scores(game, color, 3)]) <= 2 * _LEVEL
    ) or is_drawn(game, color)  # fmt: skip


def is_drawn(game: Game, color: Color) -> bool:
    """Ten moves without a capture or a pawn's move, late in the game, and its scores are level."""
    if game.board.halfmove_clock < 20 or not _is_late(game.board):
        return False
    scores = _scores(game, color, 5)
    return len(scores) == 5 and all(abs(score) <= _LEVEL for score in scores)


def thinking_time(
    game: Game, clock: Clock, move: Move, from_book: bool, chance: random.Random
) -> float:
    """The seconds that a person would expect the move to take, at least."""
    board = game.board
    last = game.plies[-1] if game.plies else None
    retakes = last and "x" in last.san and last.move.to_square == move.to_square
    if retakes or board.legal_moves.count() == 1:
        seconds = chance.uniform(0.25, 0.45)
    else:
        seconds = chance.uniform(0.4, 0.8) if from_book else chance.triangular(0.6, 2.0, 0.9)
    if not clock.controls[board.turn].timed:
        return seconds
    if clock.controls[board.turn].per_move:
        return min(seconds, clock.left(board.turn) / 5)
    return min(seconds, (clock.left(board.turn) - _UNTOUCHED_SECONDS) / 80)


def _is_late(board: chess.Board) -> bool:
    return board.fullmove_number > 30 or board.occupied.bit_count() <= 8


def _scores(game: Game, color: Color, moves: int) -> list[int]:
    """What it thought of its last moves. A move from a book has no score."""
    thoughts = (ply.thought for ply in game.plies[-2 * moves :] if ply.color == color)
    return [thought.score for thought in thoughts if thought and thought.depth]


def _standing(board: chess.Board, color: Color) -> int:
    score = glance(board, depth=3)[1].score
    return score if board.turn == color else -score
