import json
import random
from math import isfinite, log

import pytest
from hypothesis import given
from hypothesis import strategies as st

from knights.game.result import Ending
from knights.match.fixture import Played, ScheduledGame
from knights.match.stats import wording
from knights.match.stats.elo import normal_strength, score_of, strength
from knights.match.stats.report import report_page
from knights.match.stats.sprt import Sprt
from knights.match.stats.summary import summarise
from knights.text.errors import UsageError
from tests.doubles.results import pair_of, played, sample_of, tally_of


def test_three_wins_in_four_are_191_elo():
    estimate = normal_strength(sample_of([25, 0, 75]))
    deviation = (0.75 * 0.25) ** 0.5
    assert estimate.elo == pytest.approx(190.8485)
    assert estimate.nelo == pytest.approx(347.4356 * 0.25 / deviation)
    assert estimate.nelo_error == pytest.approx(347.4356 * 1.959964 / 10)
    assert strength(sample_of([45, 0, 55])).los == pytest.approx(0.84256, abs=1e-5)


def test_without_draws_the_logistic_llr_is_walds():
    low, high = score_of(0), score_of(10)
    wald = 600 * log(high / low) + 400 * log((1 - high) / (1 - low))
    assert Sprt(0, 10, model="logistic").llr([400, 0, 600]) == pytest.approx(wald, abs=1e-4)


def test_the_normalized_llr_is_close_to_its_normal_approximation():
    pairs = [300, 5000, 10000, 5200, 320]
    nelo = strength(sample_of(pairs)).nelo
    approximation = sum(pairs) * (nelo**2 - (nelo - 4) ** 2) / 347.4356**2
    assert Sprt(0, 4).llr(pairs) == pytest.approx(approximation, rel=1e-3)


def test_cutechess_model_gives_cutechess_figure():
    # cutechess-cli 1.5.1 printed "llr -3.11" at this score.
    assert Sprt(0, 60, model="cutechess").llr([78, 24, 78]) == pytest.approx(-3.11, abs=0.005)


@given(
    st.lists(st.integers(0, 10**7), min_size=5, max_size=5),
    st.integers(-200, 199),
    st.integers(1, 400),
    st.sampled_from(["normalized", "logistic", "cutechess"]),
    st.booleans(),
)
def test_every_figure_is_finite_or_none(counts, elo0, width, model, paired):
    counts = counts if paired and model != "cutechess" else counts[:3]
    verdict = Sprt(elo0, min(200, elo0 + width), model=model).verdict(sample_of(counts))
    assert isfinite(verdict.llr)
    assert verdict.games_left is None or verdict.games_left >= 0
    assert all(
        value is None or isfinite(value) for value in vars(strength(sample_of(counts))).values()
    )


def test_games_left_is_about_what_tests_go_on_to_take():
    test, chance, start = Sprt(0, 40, model="logistic"), random.Random(1), [2, 10, 20, 13, 3]
    lengths = []
    for _ in range(150):
        counts = list(start)
        while not test.verdict(sample_of(counts)).accepted:
            counts[chance.choices(range(5), start)[0]] += 1
        lengths.append(2 * (sum(counts) - sum(start)))
    assert test.verdict(sample_of(start)).games_left == pytest.approx(sum(lengths) / 150, rel=0.25)


@pytest.mark.parametrize("arguments", [(5, 0), (0, 0), (0, 900), (0, 5, 0.6, 0.6), (0, 5, 0, 0.1)])
def test_a_senseless_test_is_refused(arguments):
    with pytest.raises(UsageError):
        Sprt(*arguments)


def test_pairs_are_matched_in_whatever_order_games_finish():
    tally = tally_of(
        played(1, 0, 1, "1-0", pair=1),
        played(4, 1, 0, "1-0", pair=3),
        played(5, 0, 1, "1-0", pair=5),
        played(3, 0, 1, "1/2-1/2", pair=3),
        played(2, 1, 0, "0-1", pair=1),
    )
    first, second = summarise(tally).engines
    assert (first.wins, first.draws, first.losses) == (3, 1, 1)
    assert first.pentanomial == [0, 1, 0, 0, 1] == second.pentanomial[::-1]


def test_time_losses_and_forfeits_are_counted():
    summary = summarise(
        tally_of(
            played(1, 0, 1, "1-0", Ending.FLAG, overrun=0.01),
            played(2, 1, 0, "0-1", Ending.FLAG, overrun=0.03),
            played(3, 0, 1, "0-1", Ending.DISCONNECTION),
        )
    )
    assert summary.endings == {"time loss": 2, "crash": 1}
    assert summary.forfeits == {"a": {"crash": 1}}
    remarks = wording.remark_lines(summary)
    assert "Time losses of b: 2, overrun 20 ms on average, 30 at worst" in remarks


@pytest.mark.parametrize("results", [[], ["1-0", "0-1"], ["1/2-1/2"] * 2, ["1-0"]])
def test_undefined_figures_are_never_nan_or_inf(results):
    games = (played(n + 1, n % 2, 1 - n % 2, result, pair=1) for n, result in enumerate(results))
    tally = tally_of(*games)
    summary = summarise(tally, Sprt(0, 5))
    assert json.loads(json.dumps(summary.as_json(), allow_nan=False))["nelo"] is None
    text = "\n".join(wording.summary_lines(summary)) + report_page(summary, tally, None, [])
    assert "normalized Elo n/a" in text
    assert "nan" not in text and "inf" not in text


def test_the_report_stands_alone_and_keeps_names_as_text():
    chance = random.Random(1)
    results = (chance.choice(["1-0", "0-1", "1/2-1/2"]) for _ in range(2000))
    games = (played(n, n % 2, 1 - n % 2, each, pair=n // 2) for n, each in enumerate(results))
    tally = tally_of(*games, names=("<script>", "b"))
    page = report_page(summarise(tally), tally, Sprt(0, 5), ["<img src=x>"])
    assert page.count("<polyline") == 2 and "<table>" in page
    assert "<script" not in page and "<img" not in page and "http" not in page
    assert len(tally.trend) < 400


def test_fastchesss_figures_for_results_that_are_all_alike_stay_within_reach():
    level, won = map(normal_strength, map(sample_of, ([0, 0, 100, 0, 0], [0, 0, 1])))
    assert (level.elo_error, level.los) == (0, None)
    assert (won.elo, won.los) == (None, 1)


@pytest.mark.parametrize(
    "counts", [[0, 0, 0, 0, 29], [0, 0, 29, 0, 0], [0, 0, 0, 1, 8], [0, 0, 29]]
)
def test_an_sprt_does_not_decide_on_a_handful_of_results(counts):
    test = Sprt(0, 200, model="logistic")
    verdict = test.verdict(sample_of(counts))
    assert not test.lower < verdict.llr < test.upper and verdict.accepted is None
    assert test.verdict(sample_of([2 * count for count in counts])).accepted


def test_pairs_and_single_games_count_together():
    pairs = [game for n in range(5) for game in pair_of(2 * n + 1, "1-0", "0-1")]
    singles = [played(n, 0, 1, "0-1") for n in range(11, 41)]
    test = Sprt(0, 5)
    summary = summarise(tally_of(*pairs, *singles), test)
    assert summary.counted == 40 and summary.engines[0].elo == pytest.approx(-190.85, abs=0.01)
    assert summary.sprt.llr == pytest.approx(test.llr([0, 0, 0, 0, 5]) + test.llr([30, 0, 0]))


def test_a_table_is_ranked_by_rating():
    wins = ["ab", "bc", "ca", "ad", "ad", "bd", "dc", "dc"]
    games = [played(n, *map("dcba".index, win), "1-0") for n, win in enumerate(wins)]
    games += [played(n, *map("dcba".index, win[::-1]), "0-1") for n, win in enumerate(wins, 8)]
    assert [each.name for each in summarise(tally_of(*games, names="dcba")).ranked] == list("abdc")


def test_ratings_do_not_depend_on_which_game_of_a_pair_ended_first():
    pair = [
        Played(ScheduledGame(1, 1, 0, 1, pair=1), "1-0", None, 10, 1),
        Played(ScheduledGame(2, 1, 1, 0, pair=1), "1/2-1/2", None, 10, 2),
    ]
    assert tally_of(*pair).evidence == tally_of(*reversed(pair)).evidence != {}
