import random
from collections import Counter

import pytest

from knights.match.fixture import Played
from knights.match.plan import TIEBREAK_PAIRS, Plan
from tests.doubles.matches import setup_for


def by_chance(fixture):
    return random.Random(fixture.number).choice(["1-0", "0-1", "1/2-1/2"])


def run(plan, result=by_chance):
    games = []
    for stage in plan.stages():
        for fixture in stage:
            games.append(Played(fixture, result(fixture), None, 0, 0))
            plan.record(games[-1])
    return games


@pytest.mark.parametrize("games", [1, 2, 5])
@pytest.mark.parametrize("kind", ["round-robin", "gauntlet", "swiss", "knockout"])
def test_any_format_resumes_from_any_point_with_the_same_games(kind, games):
    setup = setup_for(5, format=kind, games=games)
    whole = Plan(setup)
    unbroken = run(whole)
    assert [game.fixture.number for game in unbroken] == list(range(1, whole.total + 1))
    for done in range(len(unbroken) + 1):
        plan = Plan(setup)
        for game in unbroken[:done]:
            plan.record(game)
        assert run(plan) == unbroken[done:]
        assert plan.placings == whole.placings


@pytest.mark.parametrize("kind", ["round-robin", "gauntlet", "swiss", "knockout"])
def test_a_pairing_plays_each_opening_once_with_each_colour(kind):
    settings = {"rounds": 5} if kind == "swiss" else {}  # Enough to force rematches.
    fixtures = [game.fixture for game in run(Plan(setup_for(4, format=kind, games=6, **settings)))]
    uses = Counter((each.white, each.black, each.opening) for each in fixtures)
    assert set(uses.values()) == {1}
    assert all((black, white, opening) in uses for white, black, opening in uses)


def test_a_level_knockout_tie_is_extended_and_then_goes_to_the_better_seed():
    plan = Plan(setup_for(2, format="knockout"))
    assert len(run(plan, lambda _: "1/2-1/2")) == 2 + 2 * TIEBREAK_PAIRS == plan.total
    assert plan.placings == [0, 1]


@pytest.mark.parametrize("kind", ["swiss", "knockout"])
def test_the_engine_that_wins_every_game_wins(kind):
    plan = Plan(setup_for(7, format=kind))
    run(plan, lambda fixture: "1-0" if fixture.white > fixture.black else "0-1")
    assert plan.placings[0] == 6 and sorted(plan.placings) == list(range(7))
