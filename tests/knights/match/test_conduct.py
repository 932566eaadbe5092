from dataclasses import replace

import chess
import pytest
from hypothesis import given, seed
from hypothesis import strategies as st

from knights.game import Game, Terms
from knights.game.thought import Thought, mate_score
from knights.game.variant import RACING_KINGS
from knights.match.conduct import ConductWatch
from knights.match.fixture import ScheduledGame
from knights.match.misconduct import Misconduct
from knights.match.searches import figures
from knights.match.settings.conventions import Conventions
from tests.doubles.matches import setup_for

FIXTURE = ScheduledGame(1, 1, white=0, black=1)
USUAL = setup_for()
STRICT = replace(USUAL, conventions=Conventions(checks=frozenset(Misconduct)))
SHUFFLE = "g1f3 g8f6 f3g1 f6g8"
SCORED = Thought(0, 2)


def game_with(*infos, move="e2e4", thought=SCORED):
    game = Game(Terms())
    game.push(chess.Move.from_uci(move)).thought = thought
    return game, {0: [*(f"info depth 2 {info}" for info in infos), f"bestmove {move}"]}


def kinds(config, *infos, uci=(0, 1), **more):
    found = ConductWatch(config, uci).breaches(FIXTURE, *game_with(*infos, **more), 1)
    return [breach.kind for breach in found]


@pytest.mark.parametrize(
    "infos",
    [
        ["score cp 0"],
        ["score cp 0 pv e2e4 e7e5 g1f3"],
        ["score cp 0 pv e2e4 e7e5 string a1a8"],
        ["pv e2e4 0000 score cp 0"],
        ["score cp 0 pv d2d4", "score cp 9 lowerbound pv g1f3"],
        ["multipv 1 score cp 0 pv e2e4", "multipv 2 score cp 0 pv d2d4"],
        ["score mate 3 pv e2e4 f7f6 d2d4 g7g5 d1h5"],
        ["score mate 1 lowerbound pv e2e4"],
    ],
)
def test_sound_output_passes(infos):
    assert kinds(STRICT, *infos) == []


@pytest.mark.parametrize(
    ("info", "kind"),
    [
        ("score cp 0 pv e2e4 e7e5 e4e5", Misconduct.ILLEGAL_LINE),
        ("score cp 0 pv e2e4 f7f6 d2d4 g7g5 d1h5 e8f7", Misconduct.ILLEGAL_LINE),
        ("score mate 1 pv e2e4", Misconduct.FALSE_MATE),
        ("score mate -1 pv e2e4 e7e5 g1f3", Misconduct.LONG_MATE),
        ("score cp 0 pv d2d4", Misconduct.OFF_THE_LINE),
    ],
)
def test_each_breach_is_reported_once_with_its_position(info, kind):
    watch, game = ConductWatch(USUAL, [0, 1]), game_with(info)
    (breach,) = watch.breaches(FIXTURE, *game, 1)
    assert (breach.entrant, breach.kind) == (0, kind) and chess.STARTING_FEN in breach.text
    assert watch.breaches(FIXTURE, *game, 1) == ()


@pytest.mark.parametrize(
    ("info", "kind"),
    [
        ("score mate 3 pv g1f3", Misconduct.SHORT_MATE),
        (f"score cp 0 pv {SHUFFLE} {SHUFFLE} e2e4", Misconduct.PAST_REPETITION),
        ("nodes 5", Misconduct.UNSCORED_OUTPUT),
    ],
)
def test_what_sound_engines_do_too_is_reported_only_on_request(info, kind):
    assert kinds(USUAL, info, move="g1f3") == []
    assert kinds(STRICT, info, move="g1f3") == [kind]


def test_an_earlier_line_of_the_search_is_checked_too():
    assert kinds(USUAL, "score cp 0 pv e2e5", "score cp 0 pv e2e4") == [Misconduct.ILLEGAL_LINE]


def test_a_line_may_run_past_the_end_of_a_race():
    game = Game(Terms.of(RACING_KINGS.board("8/5K2/2k5/8/r7/8/8/8 w - - 0 1")))
    game.push(chess.Move.from_uci("f7g8"))
    search = ["info depth 2 score mate 1 pv f7g8 a4a5", "bestmove f7g8"]
    assert ConductWatch(USUAL, [0]).breaches(FIXTURE, game, {0: search}, 1) == ()


def test_both_sides_cannot_be_mating():
    game, _ = game_with(thought=Thought(mate_score(3), 9))
    game.push(chess.Move.from_uci("e7e5")).thought = Thought(mate_score(2), 9)
    (breach,) = ConductWatch(STRICT, [0, 1]).breaches(FIXTURE, game, {}, 1)
    assert (breach.entrant, breach.kind) == (1, Misconduct.RIVAL_MATES)


@pytest.mark.parametrize("uci", [(0, 1), ()])
def test_a_missing_score_matters_only_under_adjudication(uci):
    assert kinds(USUAL, thought=None, uci=uci) == []
    assert kinds(setup_for(resign=[3, 500]), thought=None, uci=uci) == [Misconduct.NO_SCORE]


def test_instant_games_are_only_sampled_and_slower_ones_all_checked():
    watch = ConductWatch(USUAL, [0, 1])
    for _ in range(200):
        watch.breaches(FIXTURE, *game_with("score cp 0 pv e2e4 e7e5"), 0)
    assert not watch.wants_next_game
    watch.breaches(FIXTURE, *game_with(), 1)
    assert watch.breaches(FIXTURE, *game_with("score cp 0 pv e2e4 e2e4"), 1)


WORDS = "score cp mate pv e2e4 e7e5 Q@e4 e7e8x a1a1 0 -1 1 nodes time multipv string lowerbound"


@seed(1)
@given(st.lists(st.sampled_from(WORDS.split()) | st.text(max_size=4), max_size=12))
def test_no_line_breaks_the_checks_or_the_figures(words):
    game, searches = game_with(" ".join(words))
    assert all(each.text for each in ConductWatch(STRICT, [0]).breaches(FIXTURE, game, searches, 1))
    assert "timeleft" not in figures(game.plies[0], searches[0])
