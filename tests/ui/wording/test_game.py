import chess
import pytest

from knights.game.result import WINS, Ending, Result
from ui.wording.game import clock_face, detail_in_words, outcome_in_words


@pytest.mark.parametrize("ending", WINS)
@pytest.mark.parametrize("winner", chess.COLORS)
def test_the_winner_and_the_loser_are_each_told_their_own_result(ending, winner):
    result = Result(ending, winner)
    assert outcome_in_words(result, winner).startswith("You won")
    assert outcome_in_words(result, not winner).startswith(("You lost", "You resigned"))
    assert outcome_in_words(result, None) == result.sentence


def test_a_server_s_words_are_shown_only_where_they_add_something():
    assert detail_in_words(Result(Ending.RESIGNATION, chess.WHITE, detail="Bob resigns")) == ""
    assert detail_in_words(Result(Ending.ABORTED, detail="Server shutdown")) == "Server shutdown"


def test_a_correspondence_clock_counts_in_days():
    assert [clock_face(hours * 3600) for hours in (71.5, 23.5)] == ["2 d 23 h", "23:30:00"]
