import random

import chess
import pytest

from knights.game.variant import CHESS960, CRAZYHOUSE, STANDARD
from knights.lobby.quick_move import quick_move
from knights.pgn.move_input import read_move


def attempts(board, chance):
    """Each move that a piece could make but for its king, and some that none could."""
    for move in board.pseudo_legal_moves:
        letter = board.piece_at(move.from_square).symbol().upper().replace("P", "")
        target = chess.square_name(move.to_square)
        yield from (move.uci(), f"{letter}{target}", f"{letter or move.uci()[0]}x{target}")
    for _ in range(40):
        start = chance.choice(["", "N", "Bx", "K", "bx", "ex", chance.choice(chess.SQUARE_NAMES)])
        yield start + chance.choice(chess.SQUARE_NAMES)


@pytest.mark.parametrize("variant", [STANDARD, CHESS960], ids=lambda variant: variant.name)
def test_it_finds_most_moves_and_only_what_the_full_reader_finds(variant):
    chance, found = random.Random(1), []
    for _ in range(3):
        board = variant.start_position(chance)
        while board.ply() < 120 and (moves := list(board.legal_moves)):
            for text in attempts(board, chance):
                if move := quick_move(board, text):
                    assert move == read_move(board, text), (board.fen(), text)
            played = chance.choice(moves)
            found.append(quick_move(board, board.san(played)) == played)
            board.push(played)
    assert sum(found) > 0.8 * len(found)


def test_a_variants_moves_are_left_open():
    assert quick_move(CRAZYHOUSE.board(), "e4") is None
