import chess
import pytest
from hypothesis import given
from hypothesis import strategies as st

from knights.pgn.move_input import MoveError, MoveProblem, looks_like_move, read_move
from knights.text.errors import UsageError

BOARD = chess.Board("4k3/P7/8/8/2p5/1P6/4B3/RN2KN1R w KQ - 0 1")


@pytest.mark.parametrize(
    ("typed", "move"),
    [
        ("Ng3", "f1g3"), ("ng3", "f1g3"), ("NG3+", "f1g3"), ("f1g3", "f1g3"), ("F1-G3", "f1g3"),
        ("bxc4", "b3c4"), ("Bxc4", "e2c4"), ("bd3", "e2d3"), ("B4", "b3b4"), ("nbd2", "b1d2"),
        ("a8=Q", "a7a8q"), ("a8n", "a7a8n"), ("a7a8r", "a7a8r"), (" e2 f3 ", "e2f3"),
    ],
)  # fmt: skip
def test_moves_are_read_as_people_type_them(typed, move):
    assert read_move(BOARD, typed).uci() == move


@pytest.mark.parametrize(("typed", "move"), [("0-0", "e1g1"), ("oo", "e1g1"), ("O-O-O", "e1c1")])
def test_castling(typed, move):
    assert read_move(chess.Board("4k3/8/8/8/8/8/8/R3K2R w KQ - 0 1"), typed).uci() == move


@pytest.mark.parametrize(
    ("typed", "cause"),
    [("Nd2", "ambiguous"), ("a8", "needs a piece"), ("Qd4", "not legal"), ("--", "not a move")],
)
def test_a_refusal_names_its_cause(typed, cause):
    with pytest.raises(UsageError, match=cause):
        read_move(BOARD, typed)


@given(st.text("abcegh12348NBRKQnoO0x-=+#@ ", max_size=7) | st.text())
def test_any_text_is_a_legal_move_or_a_usage_error(text):
    try:
        assert BOARD.is_legal(read_move(BOARD, text))
    except UsageError as error:
        assert repr(text) in str(error)


@pytest.mark.parametrize(
    ("letters", "typed", "move"),
    [
        ("KDTLS", "Sg3", "f1g3"), ("KDTLS", "lxc4", "e2c4"), ("KDTLS", "Ng3", "f1g3"),
        ("KDTLS", "a8=D", "a7a8q"), ("KDTLS", "a7a8t", "a7a8r"), ("RDTAC", "Rd1", "e1d1"),
        ("RDTAC", "Kd1", "e1d1"), ("RDTAC", "Ta2", "a1a2"), ("RDTAC", "cg3", "f1g3"),
        ("RDTAC", "Axc4", "e2c4"), ("RDTAC", "A1A2", "a1a2"), ("RDTAC", "a8c", "a7a8n"),
    ],
)  # fmt: skip
def test_the_users_own_piece_letters_are_read(letters, typed, move):
    assert looks_like_move(typed, letters)
    assert read_move(BOARD, typed, letters=letters).uci() == move


@pytest.mark.parametrize(("letters", "typed"), [("RDTAC", "Ra2"), ("KDTLS", "dxe5")])
def test_a_slip_moves_no_other_piece(letters, typed):
    with pytest.raises(MoveError) as refusal:
        read_move(chess.Board("7k/8/8/4p3/8/8/4Q3/R3K3 w - - 0 1"), typed, letters=letters)
    assert refusal.value.problem is MoveProblem.ILLEGAL


@pytest.mark.parametrize(
    ("typed", "move"), [("a8", "a7a8n"), ("P/a7-a8", "a7a8n"), ("a8=q", "a7a8q")]
)
def test_a_usual_promotion_fills_in_for_a_missing_piece(typed, move):
    assert read_move(BOARD, typed, promotion=chess.KNIGHT).uci() == move
