import json
import re
from contextlib import suppress

import pytest
from hypothesis import given, seed, settings
from hypothesis import strategies as st

from knights.match.follow import MatchFollower, text_of
from knights.match.manifest import manifest_path
from knights.match.recount import recount
from knights.match.stats.summary import summarise
from knights.text.errors import KnightsError
from tests.doubles.matches import instant, play, write_book


def played(folder, engines=2, **settings):
    pgn = folder / "games.pgn"
    commands = (instant(folder, seed) for seed in range(engines))
    return pgn, play(*commands, openings=write_book(folder), pgn=pgn, **settings)


@pytest.mark.parametrize("kind", ["round-robin", "swiss", "knockout"])
def test_a_file_that_grows_by_any_bytes_ends_with_the_matchs_own_summary(tmp_path, kind):
    pgn, summary = played(tmp_path, 3, format=kind)
    whole, follower, rows = pgn.read_bytes(), MatchFollower(pgn), []
    for size in [*range(0, len(whole), 997), len(whole)]:
        pgn.write_bytes(whole[:size])
        progress = follower.look()
        rows[progress.kept :] = progress.rows
        assert progress.summary.complete == (len(rows) == summary.games)
    assert progress.summary == summary and follower.look() is None
    assert "".join(text_of(pgn, row) for row in rows).split() == whole.decode().split()


def test_another_programs_file_is_counted_as_stats_does(tmp_path):
    pgn, _summary = played(tmp_path, games=6)
    manifest_path(pgn).unlink()
    text = re.sub(r"\[Game(Number|Pair).*\n", "", pgn.read_text()).replace("\n", "\r\n")
    follower = MatchFollower(pgn)
    for size in (len(text) // 2, len(text)):
        pgn.write_bytes(text[:size].encode())
        progress = follower.look()
    assert progress.summary.engines == summarise(recount([pgn]).tally).engines
    assert progress.kept and not progress.commands


def test_a_file_that_was_replaced_is_read_from_its_start(tmp_path):
    pgn, _summary = played(tmp_path, games=4)
    follower = MatchFollower(pgn)
    follower.look()
    pgn.write_text(pgn.read_text().rpartition("[Event ")[0])
    progress = follower.look()
    assert (progress.kept, len(progress.rows), progress.summary.games) == (0, 3, 3)


PIECES = ['[White "a"]\n', '[Black "b"]\n', '[Result "1-0"]', "1. e4 ", "1-0", "*", "{", "}", "\n"]


@seed(1)
@settings(max_examples=150, deadline=None)
@given(st.lists(st.sampled_from([each.encode() for each in PIECES]) | st.binary(max_size=4)))
def test_any_file_is_read_or_refused(tmp_path_factory, pieces):
    pgn = tmp_path_factory.getbasetemp() / "any.pgn"
    pgn.write_bytes(b"".join(pieces))
    with suppress(KnightsError):
        progress = MatchFollower(pgn).look()
        assert len(progress.rows) == progress.summary.games


def edited(folder, edit):
    pgn, _summary = played(folder, games=2, sprt=[0, 5])
    edit(content := json.loads(manifest_path(pgn).read_text()))
    manifest_path(pgn).write_text(json.dumps(content))
    return MatchFollower(pgn)


@pytest.mark.parametrize(
    "edit",
    [
        lambda content: content["engines"].clear(),
        lambda content: content["engines"].append(content["engines"][0]),
        lambda content: content["earlier"].append({"engines": 10**9, "games": 1}),
    ],
)
def test_settings_with_an_impossible_field_of_engines_are_damaged(tmp_path, edit):
    with pytest.raises(KnightsError, match="is damaged"):
        edited(tmp_path, edit).look()


def test_a_setting_that_is_missing_has_its_default(tmp_path):
    follower = edited(tmp_path, lambda content: content["sprt"].pop("beta"))
    assert follower.look().summary.sprt.beta == 0.05
