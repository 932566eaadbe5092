import random
from itertools import product

import pytest

from benchmarks.intervals import Engines, coverage, matches
from knights.match.stats import wording
from knights.match.stats.elo import normal_strength, score_of, strength
from knights.match.stats.sample import moments
from knights.match.stats.summary import summarise
from tests.doubles.results import pair_of, played, sample_of, tally_of


@pytest.mark.parametrize("games", [2, 3, 6, 20, 100])
@pytest.mark.parametrize(("paired", "correlation"), [(0, 0), (1, -0.9), (1, 0.5), (0.5, 0)])
def test_intervals_cover_the_true_elo(games, paired, correlation):
    chance = random.Random(1)
    for elo, draws in product([0, 100, -400], [0, 0.9]):
        samples = list(matches(Engines(elo, draws, correlation), games, paired, 400, chance))
        assert coverage(samples, elo, strength) >= 0.9


def test_the_simulation_has_the_elo_it_claims_and_catches_the_normal_approximation():
    for correlation in (-0.9, 0.5):
        assert moments(Engines(100, 0.6, correlation).pair_law())[0] == pytest.approx(score_of(100))
    samples = list(matches(Engines(20, 0.9), 4, 1, 400, random.Random(1)))
    assert coverage(samples, 20, normal_strength) < 0.5


@pytest.mark.parametrize("counts", [[1, 0, 1], [0, 5, 0], [0, 0, 0, 1, 0], [2, 3, 9, 4, 2]])
def test_few_results_do_not_make_equal_engines_look_different(counts):
    found = strength(sample_of(counts))
    assert found.elo_low < 0 < found.elo_high and 0.25 < found.los < 0.75


@pytest.mark.parametrize("games", [2, 6, 20, 100])
def test_los_passes_95_percent_between_equal_engines_about_one_time_in_twenty_at_most(games):
    chance = random.Random(1)
    for paired, draws in product([0, 1], [0, 0.9]):
        samples = matches(Engines(0, draws), games, paired, 500, chance)
        assert sum(strength(sample).los > 0.95 for sample in samples) / 500 < 0.08


def test_a_win_and_a_draw_prove_nothing():
    summary = summarise(tally_of(*pair_of(1, "1-0", "1/2-1/2")))
    line = "Elo +190.8 (95%: -678 to +881), normalized Elo n/a, LOS 59.8%"
    assert line in wording.summary_lines(summary)
    figures = summary.as_json()
    assert figures["elo"] - figures["elo_error"] == pytest.approx(figures["elo_low"])


def test_a_perfect_score_has_a_lower_bound_and_no_certainty():
    summary = summarise(tally_of(*(played(n, 0, 1, "1-0") for n in range(50))))
    winner, loser = summary.engines
    assert winner.elo_high is None and winner.elo_low == pytest.approx(-loser.elo_high)
    line = "Elo n/a (95%: above +401), normalized Elo n/a, LOS >99.9%"
    assert line in wording.summary_lines(summary)


def test_one_loss_bounds_the_interval_above():
    found = strength(sample_of([1, 0, 99]))
    assert score_of(found.elo_high) == pytest.approx(0.975**0.01, abs=1e-5)  # The exact bound.


@pytest.mark.parametrize(
    ("counts", "figures"),  # As fastchess 1.8.2 computes them.
    [
        ([34, 635, 1322, 712, 50], [6.878937, 5.069578, 12.456561, 9.177075, 0.996097]),
        ([0, 40, 100, 55, 0], [13.369502, 16.953328, 27.241123, 34.481812, 0.939237]),
        ([40, 0, 60], [70.436504, 70.571180, 70.919992, 68.096123, 0.979387]),
    ],
)
def test_large_samples_give_the_figures_of_fastchess(counts, figures):
    found = strength(sample_of(counts))
    ours = [found.elo, found.elo_error, found.nelo, found.nelo_error, found.los]
    assert ours == pytest.approx(figures, abs=1e-6)
