import chess
import pytest

from knights.game import Game, Terms
from knights.game.thought import Thought
from knights.match.adjudication import Judge
from knights.match.fastchess.flags import FASTCHESS
from knights.match.settings.config import Adjudication, DrawRule, ResignRule
from knights.match.settings.conventions import Conventions

MOVES = [chess.Move.from_uci(move) for move in ["g1f3", "g8f6", "f3g1", "f6g8"] * 10]
AT_MOVE_30 = chess.STARTING_FEN.replace(" 0 1", " 0 30")


@pytest.mark.parametrize(
    ("rules", "scores", "book", "ours", "theirs"),
    [
        (Adjudication(draw=DrawRule(10, 2, 0)), [0], 0, 20, 4),
        (Adjudication(max_moves=10), [0], 16, 20, 36),
        (Adjudication(resign=ResignRule(2, 100, True)), [-200], 0, None, 4),
        (Adjudication(resign=ResignRule(2, 100, True)), [-200, 200], 0, 5, 5),
    ],
)
def test_adjudication_counts_as_each_runner_does(rules, scores, book, ours, theirs):
    def plies(conventions):
        game, referee = Game(Terms(AT_MOVE_30), MOVES[:book]), Judge(rules, conventions).referee()
        for index, move in enumerate(MOVES[book:]):
            game.push(move).thought = Thought(scores[index % len(scores)], 1)
            if referee(game):
                return len(game.plies)
        return None

    assert (plies(Conventions()), plies(FASTCHESS)) == (ours, theirs)
