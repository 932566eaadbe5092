import random

import chess
import pytest

from knights.game.quick_rules import can_move, push_if_legal


@pytest.mark.parametrize("seed", range(6))
def test_the_shortcuts_agree_with_python_chess(seed):
    chance = random.Random(seed)
    board = chess.Board.from_chess960_pos(chance.randrange(960)) if seed % 2 else chess.Board()
    while not board.is_game_over():
        own = list(chess.SquareSet(board.occupied))
        wild = [
            chess.Move(chance.choice(own), chance.randrange(64), chance.choice([None, None, 5]))
            for _ in range(10)
        ]
        for move in [*board.pseudo_legal_moves, *wild, chess.Move.null()]:
            trial = board.copy(stack=False)
            san = push_if_legal(trial, move)
            assert san == (board.san(move) if board.is_legal(move) else None)
            if san:
                assert can_move(trial, san) == any(trial.legal_moves)
            else:
                assert trial == board
        board.push(chance.choice(list(board.legal_moves)))


def test_a_king_hemmed_in_is_stalemate_only_if_nothing_else_moves():
    assert not can_move(chess.Board("7k/5Q2/6K1/8/8/8/8/8 b - - 0 1"), "Qf7")
    assert can_move(chess.Board("7k/p4Q2/6K1/8/8/8/8/8 b - - 0 1"), "Qf7")
