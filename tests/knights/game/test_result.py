import chess
import pytest

from knights.game.result import WINS, WITHOUT_WINNER, Ending, Result


def test_every_ending_has_a_sentence_of_its_own():
    assert {*WINS, *WITHOUT_WINNER} == set(Ending)


@pytest.mark.parametrize(
    ("result", "sentence"),
    [
        (Result(Ending.CHECKMATE, chess.BLACK), "Black wins by checkmate"),
        (Result(Ending.RESIGNATION, chess.WHITE), "Black resigns"),
        (Result(Ending.FLAG), "Draw: time ran out, but the opponent cannot win"),
        (Result(Ending.DISCONNECTION), "Draw by adjudication"),
    ],
)
def test_a_sentence_names_the_right_side(result, sentence):
    assert result.sentence == sentence
