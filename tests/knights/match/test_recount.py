import gzip

import pytest

from knights.match.recount import recount
from knights.match.stats.summary import summarise
from knights.text.errors import KnightsError


def game(white, black, result, opening="e4", ending="", round_number=1):
    tags = f'[Round "{round_number}"]\n[White "{white}"]\n[Black "{black}"]\n[Result "{result}"]\n'
    return f"{tags}\n1. {opening} {{book}} a6 {{+0.10/5 0.1s{ending}}} {result}\n\n"


@pytest.fixture
def count(tmp_path):
    def count(*games, first=None):
        (tmp_path / "games.pgn").write_text("".join(games))
        counted = recount([tmp_path / "games.pgn"], first)
        tally, count.unfinished = counted.tally, counted.unfinished
        return summarise(tally)

    return count


def test_another_programs_pairs_are_found_by_their_openings(count):
    summary = count(
        game("new", "old", "1-0", "e4"),
        game("new", "old", "0-1", "d4"),
        game("old", "new", "1-0", "d4"),
        game("old", "new", "0-1", "e4", ", White loses on\ntime (12ms overrun)"),
        game("old", "new", "*", "c4"),
    )
    assert summary.engines[0].pentanomial == [1, 0, 0, 0, 1]
    assert (summary.games, count.unfinished) == (4, 1)
    assert summary.time_losses[0].worst_overrun_ms == 12


def test_rounds_pair_games_that_show_no_opening_of_their_own(count):
    results = [("new", "old", "1-0", 1), ("old", "new", "1-0", 2)]
    results += [("new", "old", "0-1", 2), ("old", "new", "0-1", 1)]
    summary = count(*(game(*result[:3], round_number=result[3]) for result in results))
    assert summary.engines[0].pentanomial == [1, 0, 0, 0, 1]


def test_games_with_an_opening_each_are_counted_singly(count):
    summary = count(
        game("new", "old", "1-0", "e4"), game("old", "new", "1/2-1/2", "d4"), first="old"
    )
    assert summary.engines[0].pentanomial is None
    assert summary.engines[0].elo == pytest.approx(-190.85, abs=0.01)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "no finished games"),
        (game("same", "same", "1-0"), "both named 'same'"),
        (game("a", "b", "1-0").replace("} 1-0", "} 0-1"), "game 1, line 6: the Result tag"),
    ],
)
def test_a_file_that_would_give_wrong_figures_is_refused(count, text, cause):
    with pytest.raises(KnightsError, match=cause):
        count(text)


def tagged(pair, *arguments):
    return f'[GamePair "{pair}"]\n{game(*arguments)}'


def test_paired_unpaired_and_half_paired_games_all_count(count):
    summary = count(
        tagged(1, "new", "old", "1-0", "e4"),
        tagged(1, "old", "new", "0-1", "e4"),
        tagged("-", "new", "old", "0-1", "d4"),
        tagged(5, "new", "old", "0-1", "c4"),
        tagged(5, "new", "old", "0-1", "b4"),
        game("new", "old", "0-1", "a4"),
    )
    assert summary.counted == 6
    assert summary.engines[0].elo == pytest.approx(-120.41, abs=0.01)


def test_a_file_joined_to_itself_is_no_surer(count):
    games = [game("new", "old", "1-0"), game("old", "new", "1/2-1/2")]
    once, twice = count(*games), count(*games, *games)
    assert twice.duplicates == 2 and twice.engines[0].elo_low == once.engines[0].elo_low


def test_games_without_moves_are_not_taken_for_repeats(count):
    summary = count(*['[White "a"]\n[Black "b"]\n[Result "1-0"]\n\n1-0\n\n'] * 5)
    assert (summary.duplicates, summary.counted) == (0, 5)


def test_a_compressed_file_is_read(tmp_path):
    path = tmp_path / "games.pgn.gz"
    path.write_bytes(gzip.compress(game("Zoë", "old", "1-0").encode("utf-16")))
    assert recount([path]).tally.names == ["Zoë", "old"]


def test_the_first_engine_is_white_in_the_lowest_round_or_number(count):
    later, first = (
        game("old", "new", "1-0", round_number=10),
        game("new", "old", "1-0", "d4", "", 9),
    )
    assert count(later, first).engines[0].name == "new"
    later, first = game("old", "new", "1-0"), game("new", "old", "1-0")
    assert (
        count(f'[GameNumber "2"]\n{later}', f'[GameNumber "1"]\n{first}').engines[0].name == "new"
    )


def test_a_pair_that_began_in_one_second_leaves_the_order_to_a_later_pair(count):
    starts = [
        ("old", "new", 1, 0),
        ("new", "old", 1, 0),
        ("old", "new", 2, 7),
        ("new", "old", 2, 5),
    ]
    games = [
        f'[GameStartTime "2026-03-01T12:00:0{second} +0000"]\n'
        + game(white, black, "1-0", round_number=number)
        for white, black, number, second in starts
    ]
    assert count(*games).engines[0].name == "new"


def test_too_many_players_are_refused_before_the_rest_is_read(count):
    games = [game("a", number, "1-0") for number in range(1000)]
    with pytest.raises(KnightsError, match="more players than the limit of 1,000"):
        count(*games, "[Broken\n\n1. e4 1-0")
