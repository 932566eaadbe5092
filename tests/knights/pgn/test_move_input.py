import chess
import pytest
from hypothesis import given
from hypothesis import strategies as st

from knights.pgn.move_input import read_move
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
