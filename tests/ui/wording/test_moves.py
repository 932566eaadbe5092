import random

import chess
import pytest

from knights.game import Game
from knights.text.errors import UsageError
from tests.doubles.language import speaking
from ui.wording.language import LANGUAGES
from ui.wording.moves import (
    is_typed_move,
    ply_in_words,
    read_typed_move,
    shown_letter,
    shown_move,
    typed_piece,
)

CROWDED = [
    "r3k2r/1P6/8/3pp3/2BQ4/2N5/1P1P4/R3K2R w KQkq - 0 1",  # King and rook share d1 and f1.
    "4k3/8/8/1ppp4/BPP1P3/1Q6/2N5/4K3 w - - 0 1",  # Files whose letters are also pieces.
]


@pytest.mark.parametrize(
    ("language", "shown"),
    [("en", "Kf1 Qd4 Ra1 Bb5 Nf3 O-O b8=Q+"), ("de", "Kf1 Dd4 Ta1 Lb5 Sf3 O-O b8=D+"),
     ("es", "Rf1 Dd4 Ta1 Ab5 Cf3 O-O b8=D+")],
)  # fmt: skip
def test_moves_are_shown_in_the_languages_letters(language, shown):
    with speaking(language):
        assert shown_move("Kf1 Qd4 Ra1 Bb5 Nf3 O-O b8=Q+") == shown


@pytest.mark.parametrize("language", LANGUAGES)
def test_whatever_is_shown_can_be_typed_back(language):
    boards, game, chance = [*map(chess.Board, CROWDED)], chess.Board(), random.Random(1)
    while len(boards) < 80 and not game.is_game_over():
        game.push(chance.choice(list(game.legal_moves)))
        boards.append(game.copy(stack=False))
    with speaking(language):
        for board in boards:
            for move in board.legal_moves:
                shown = shown_move(board.san(move))
                assert is_typed_move(shown) and read_typed_move(board, shown) == move
        for piece in map(chess.Piece.from_symbol, "KQRBNPkqrbnp"):
            assert typed_piece(shown_letter(piece)) == piece


def test_an_english_letter_counts_unless_the_language_needs_it():
    board = chess.Board("4k3/8/8/8/8/8/8/RN2K3 w - - 0 1")
    with speaking("es"):
        assert read_typed_move(board, "Nc3") == chess.Move.from_uci("b1c3")
        with pytest.raises(UsageError, match="no es legal"):
            read_typed_move(board, "Ra2")


def test_a_move_is_spoken_in_the_language():
    game = Game()
    plies = [game.push(chess.Move.from_uci(uci)) for uci in ("e2e4", "f7f5", "d1h5")]
    with speaking("de"):
        assert ply_in_words(plies[-1]) == "Weiße Dame von d1 nach h5, Schach"
