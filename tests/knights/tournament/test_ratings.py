from collections import Counter
from math import log10

import pytest

from benchmarks.ratings import coverage
from knights.tournament.estimates import Evidence
from knights.tournament.ratings import fit_ratings


def results(*meetings):
    """Each is two players, and the first one's wins, draws and losses with either colour."""
    evidence = Counter()
    for one, other, *counts in meetings:
        for halves, count in zip((2, 1, 0), counts, strict=True):
            evidence[Evidence(one, other, halves)] += count
            evidence[Evidence(other, one, 2 - halves)] += count
    return +evidence


def elos(fit):
    return [each.elo for each in fit.players]


def test_two_copies_of_an_engine_get_one_rating_whoever_they_met():
    step = 400 * log10(3)
    evidence = results((0, 2, 30, 0, 10), (1, 3, 10, 0, 30), (3, 2, 90, 0, 10))
    fit = fit_ratings(4, evidence, anchor=(2, 2000))
    assert elos(fit) == pytest.approx([2000 + step, 2000 + step, 2000, 2000 + 2 * step])
    assert (fit.order[0], fit.order[-1], fit.groups) == (3, 2, [1] * 4)


def test_whites_advantage_is_not_taken_for_strength():
    wins = {(0, 1): 600, (1, 0): 60, (1, 2): 600, (2, 1): 60}
    evidence = Counter()
    for (white, black), count in wins.items():
        evidence[Evidence(white, black, 2)] += count
        evidence[Evidence(white, black, 0)] += count // 2
    fit = fit_ratings(3, evidence)
    assert fit.white_advantage.elo == pytest.approx(400 * log10(2), abs=0.5)
    assert elos(fit) == pytest.approx([0, 0, 0], abs=0.5)


def test_groups_that_never_met_are_told_apart():
    fit = fit_ratings(6, results((0, 1, 3, 0, 1), (2, 3, 1, 2, 1), (3, 4, 1, 2, 1)))
    assert fit.groups == [2, 2, 1, 1, 1, None]
    assert sum(elos(fit)[:2]) == pytest.approx(0, abs=1e-6)
    assert fit.order[-1] == 5


def test_a_perfect_score_has_a_bound_and_no_rating():
    fit = fit_ratings(4, results((0, 1, 5, 5, 5), (2, 0, 10, 0, 0), (3, 1, 0, 0, 10)))
    assert (fit.order[0], fit.order[-1], elos(fit)[2:]) == (2, 3, [None, None])
    win = 1 / (1 + 10 ** (-fit.players[2].low / 400))
    assert win**20 == pytest.approx(0.025, rel=0.01)
    assert fit.players[3].high == pytest.approx(-fit.players[2].low, abs=0.1)


def test_draws_alone_prove_nothing_for_certain():
    fit = fit_ratings(3, results((0, 1, 0, 1, 0), (1, 2, 0, 1, 0)))
    assert all(each.low < -100 and each.high > 100 for each in fit.players)


def test_without_games_nobody_has_a_rating():
    assert elos(fit_ratings(3, {})) == [None] * 3


@pytest.mark.parametrize(("kind", "draws", "paired"), [("random", 0.9, True), ("chain", 0, False)])
def test_intervals_hold_the_truth_as_often_as_they_say(kind, draws, paired):
    assert 0.93 <= coverage(kind, draws, paired, tournaments=250)[0] <= 0.97
