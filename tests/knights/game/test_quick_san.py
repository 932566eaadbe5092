"""The quick reader agrees with python-chess, or says nothing."""

import random

import chess
import pytest
from hypothesis import given
from hypothesis import strategies as st

from knights.game.position_keys import coded_move, epd_key, move_code, position_key, visits_of
from knights.game.quick_san import quick_visits
from knights.game.variant import VARIANTS


def wander(board, chance, plies):
    """Prefers the moves with rules of their own."""
    sans = []
    while len(sans) < plies and (moves := list(board.legal_moves)):
        odd = [m for m in moves if board.is_castling(m) or board.is_en_passant(m) or m.promotion]
        pawns = [m for m in moves if board.piece_type_at(m.from_square) == chess.PAWN]
        sans.append(board.san_and_push(chance.choice(chance.choice([odd, pawns, moves]) or moves)))
    return sans


def slow_visits(sans):
    board = chess.Board()
    try:
        for san in sans:
            board.push_san(san)
    except ValueError:
        return None
    return visits_of(board)


@pytest.mark.parametrize("seed", range(25))
def test_it_reads_every_legal_game(seed):
    board = chess.Board()
    assert quick_visits(wander(board, random.Random(seed), 160)) == visits_of(board)
    while board.move_stack:
        board.pop()
        assert epd_key(board.epd()) == position_key(board)


@pytest.mark.parametrize("seed", range(12))
def test_it_accepts_no_move_that_python_chess_refuses(seed):
    chance, board = random.Random(seed), chess.Board()
    sans = wander(board, chance, 10 + 8 * seed)
    tries = ["O-O", "O-O-O"]
    for square in chess.SQUARE_NAMES:
        tries += [square, f"{square}=Q", *(f"{piece}{square}" for piece in "NBRQK")]
        tries += [f"{chance.choice('NRQ')}{chance.choice('abgh1278')}{square}"]
        tries += [f"{file}x{square}" for file in chess.FILE_NAMES if file != square[0]]
    for san in tries:
        try:
            legal = bool(board.parse_san(san))
        except ValueError:
            legal = False
        assert (quick_visits([*sans, san]) is not None) == legal, san


@pytest.mark.parametrize(
    "moves",
    [
        "e4 e5 Nf3 Nf6 Bc4 Bc5 Kf1 Kf8 Ke1 Ke8 O-O",  # The king has moved.
        "e4 b6 g3 Ba6 Bg2 e6 Nf3 d6 O-O",  # Through check.
        "e4 e6 d4 d6 Nf3 a6 Bd3 Nc6 a3 Qh4 O-O Qxe4 Re1 Bd7 h3 O-O-O",
        "e4 e6 e5 Qh4 a3 Qe4+ Be2 d5 exd6",
        "e4 e5 f4 exf4 e5 Qe7 a3 d5 exd6",  # A pinned pawn cannot take en passant.
        "e4 e5 f4 exf4 e5 Qe7 a3 d5",
        "e4 a6 e5 d5 a3 a5 exd6",  # Too late.
        "d4 e6 Nc3 Bb4 e3 a6 Ne2",  # Only one knight is free.
        "g3 b6 Bg2 h6 Bxa8 Ba6 a3 Nc6 a4 e6 a5 Qe7 b3 O-O-O",  # The rook is gone.
    ],
)
def test_castling_en_passant_and_pins(moves):
    assert quick_visits(moves.split()) == slow_visits(moves.split())


@given(st.lists(st.text("NKQOabdeh1234568x=-+#", max_size=5), max_size=4))
def test_any_words_are_read_rightly_or_left_open(words):
    sans = ["e4", "d5", *words]
    assert quick_visits(sans) in (None, slow_visits(sans))


@pytest.mark.parametrize("variant", VARIANTS, ids=lambda variant: variant.name)
def test_keys_tell_positions_apart_and_moves_survive_their_codes(variant):
    board, seen = variant.start_position(random.Random(1)), {}
    wander(board, random.Random(2), 120)
    while board.move_stack:
        assert seen.setdefault(position_key(board), board.epd()) == board.epd()
        assert position_key(variant.board(board.fen())) == position_key(board)
        move = board.pop()
        assert coded_move(move_code(move)) == move


def test_no_two_variants_share_a_key_and_stored_keys_stay():
    fen = "4k3/8/8/8/8/8/4P3/4K3 w - - 0 1"
    assert len({position_key(variant.board(fen)) for variant in VARIANTS}) == len(VARIANTS)
    assert position_key(chess.Board()) == 0x61FD88DD285A0000
