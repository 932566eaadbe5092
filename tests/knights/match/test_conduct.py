import chess
import pytest

from knights.game import Game, Terms
from knights.game.thought import Thought
from knights.match.conduct import ConductWatch
from knights.match.fixture import ScheduledGame

FIXTURE = ScheduledGame(1, 1, white=0, black=1)


def game_with(line):
    game = Game(Terms())
    game.push(chess.Move.from_uci("e2e4")).thought = Thought(0, 2, variation=line)
    return game


@pytest.mark.parametrize("line", ["", "e2e4 e7e5 g1f3", "e2e4 e7e5 string a1a8", "e2e4 0000"])
def test_a_sound_line_passes(line):
    assert ConductWatch([0, 1]).breaches(FIXTURE, game_with(line), 1) == ()


def test_an_illegal_line_is_reported_once_with_its_move_and_position():
    watch, game = ConductWatch([0, 1]), game_with("e2e4 e7e5 e4e5")
    (breach,) = watch.breaches(FIXTURE, game, 1)
    assert breach.entrant == 0 and breach.text.startswith("e4e5 is illegal")
    assert chess.STARTING_FEN in breach.text
    assert watch.breaches(FIXTURE, game, 1) == ()
    assert ConductWatch([1]).breaches(FIXTURE, game, 1) == ()


def test_instant_games_are_only_sampled_and_slower_ones_all_checked():
    watch = ConductWatch([0, 1])
    for _ in range(200):
        watch.breaches(FIXTURE, game_with("e2e4 e7e5"), 0)
    assert not watch.breaches(FIXTURE, game_with("e2e4 e2e4"), 0)
    assert watch.breaches(FIXTURE, game_with("e2e4 e2e4"), 1)
