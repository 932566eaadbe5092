from itertools import count

import pytest

from knights.match.stats import wording
from knights.match.stats.summary import summarise
from knights.match.stopping import STALE_GAMES, is_decided, only_repeats
from tests.doubles.matches import setup_for
from tests.doubles.results import pair_of, played, tally_of

# Eight pairs in which the first engine was a little lucky.
BOOK = [("1-0", "0-1")] * 2 + [("1-0", "1-0")] * 5 + [("0-1", "1-0")]


def repeating(pairs):
    return [
        game
        for n in range(pairs)
        for game in pair_of(2 * n + 1, *BOOK[n % 8], digests=(n % 8, n % 8))
    ]


def test_repeats_count_in_the_score_but_once_in_every_figure():
    config = setup_for(sprt=[0, 10])
    tally = tally_of(*repeating(800))
    once, often = summarise(tally_of(*repeating(8)), config.sprt), summarise(tally, config.sprt)
    assert not is_decided(config, tally)
    assert often.sprt == once.sprt
    for figure in ("elo", "elo_low", "elo_high", "nelo", "los"):
        assert often.as_json()[figure] == once.as_json()[figure]
    assert (often.engines[0].wins, often.duplicates, often.counted) == (900, 1584, 16)
    assert "Repeated games: 1,584 of 1,600." in wording.remark_lines(often)[-1]


def test_one_repeated_game_rules_out_its_pair():
    pairs = [pair_of(2 * n + 1, "1-0", "0-1", digests=(0, n)) for n in range(30)]
    tally = tally_of(*(game for pair in pairs for game in pair))
    assert (tally.duplicates, tally.counted) == (29, 2)
    assert only_repeats(setup_for(), tally, None)


def test_the_same_moves_with_other_colours_or_another_result_are_no_repeat():
    games = [(0, 1, "1-0"), (1, 0, "1-0"), (0, 1, "0-1"), (0, 1, "1-0")]
    tally = tally_of(*(played(n, *game, digest=7) for n, game in enumerate(games)))
    assert (tally.duplicates, tally.counted) == (1, 3)


def test_a_match_stops_after_a_run_of_repeats_that_no_new_game_breaks():
    config = setup_for(sprt=[0, 10])
    pairs = next(n for n in count() if only_repeats(config, tally_of(*repeating(n)), None))
    assert 2 * pairs == 16 + STALE_GAMES
    fresh = pair_of(999, "1-0", "1-0")
    assert not only_repeats(config, tally_of(*repeating(pairs), *fresh), None)


@pytest.mark.parametrize(
    ("kind", "total", "stops"),
    [
        ("round-robin", 1000, True),
        ("round-robin", 100, False),
        ("swiss", 1000, False),
        ("knockout", 1000, False),
    ],
)
def test_short_matches_and_those_with_new_pairings_to_come_are_played_out(kind, total, stops):
    assert only_repeats(setup_for(format=kind), tally_of(*repeating(40)), total) == stops
