from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from knights.match.options import read_settings
from knights.match.settings.checks import keys_of
from knights.match.settings.config import DrawRule
from knights.match.settings.keys import MatchKeys
from knights.match.settings.matchfile import read_match_file
from knights.text.errors import KnightsError, UsageError
from tests.doubles.matches import settings_for, setup_for
from tests.doubles.system import needs_detector
from ui.cli.matchflags import with_flags

FILE = """
games = 10
tc = "5+0.05"
max_moves = 200
openings = "books/début.epd"
draw = { after = 40, moves = 8, score = 10 }
options = { Hash = 16, Threads = 1 }

[[engine]]
command = "./new"
options = { Hash = 64, "Use NNUE" = true }

[[engine]]
command = "./old"
movetime = 0.5
"""


def read(tmp_path, text, encoding="utf-8", **flags):
    path = tmp_path / "match.toml"
    path.write_bytes(text.encode(encoding))
    return read_settings(with_flags(read_match_file(path), **{"flags": {}, **flags}))[0]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@needs_detector
def test_a_match_file_sets_the_match_and_each_engine(tmp_path, encoding):
    setup = read(tmp_path, FILE.replace("\n", "\r\n"), encoding)
    new, old = setup.entrants
    assert (setup.games, setup.adjudication.draw) == (10, DrawRule(40, 8, 10))
    assert setup.openings.path == str(tmp_path / "books/début.epd")
    assert new.options == {"Hash": "64", "Threads": "1", "Use NNUE": "true"}
    assert (new.clock.pgn(), old.clock.pgn()) == ("5+0.05", "0.5/move")


def test_numbers_may_be_quoted_as_a_converter_writes_them(tmp_path):
    assert read(tmp_path, FILE.replace("games = 10", 'version = "1"\ngames = "10"')).games == 10


def test_flags_override_the_file(tmp_path):
    flags = {"games": 4, "movetime": 2}
    changes = {"names": ["x"], "options": ["Threads=2"], "assignments": ["2.option.Hash=8"]}
    setup = read(tmp_path, FILE, flags=flags, **changes)
    assert (setup.games, setup.entrants[0].name) == (4, "x")
    assert setup.entrants[0].clock.pgn() == "2/move"
    assert setup.entrants[1].options == {"Hash": "8", "Threads": "2"}


def test_a_fixed_move_time_has_a_margin_unless_told_otherwise():
    assert setup_for(movetime=1).entrants[0].clock.margin == 0.1
    assert setup_for(movetime=1, margin=0).entrants[0].clock.margin == 0


def test_a_depth_replaces_the_usual_clock_and_an_sprt_the_usual_length():
    assert setup_for().entrants[0].clock.pgn() == "10+0.1"
    assert not setup_for(depth=3).entrants[0].clock.timed
    assert (setup_for().games, setup_for(sprt=[0, 5]).games) == (2, None)


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("games", "gmaes", "no setting 'gmaes'. Did you mean games"),
        ("= 10\n", "= 2.5\n", "games must be a whole number"),
        ('"5+0.05"', "5+0.05", "line 3.*needs quotes"),
        ('"5+0.05"', "“5+0.05”", "straight quotes"),
        ("games = 10", "games =\xa010", "no-break space"),
        ("books/", "C:\\Users\\", "single quotes"),
        ("movetime = 0.5", "games = 4", "engine 2: games is a setting of the whole match"),
        ("games = 10", "version = 2", "newer Knights"),
        ("games = 10", "games = 10\nGames = 4", "games is set twice"),
        pytest.param("= 10\n", f"= {'9' * 5000}\n", "not valid TOML", id="endless number"),
        ("after = 40, ", "", r"draw must be \[after, moves, score\]"),
        ('command = "./old"', "", "engine 2 has no command"),
    ],
)
def test_a_mistake_in_a_match_file_is_named(tmp_path, old, new, cause):
    with pytest.raises(UsageError, match=cause):
        read(tmp_path, FILE.replace(old, new))


@pytest.mark.parametrize(
    "settings",
    [{"rounds": 3}, {"alpha": 0.1}, {"sprt": [0, 5]}, {"tc": "inf"}, {"tc": "1", "movetime": 1}],
)
def test_settings_that_cannot_work_are_refused(settings):
    with pytest.raises(UsageError):
        setup_for(3, **settings)


VALUES = st.recursive(
    st.booleans() | st.integers() | st.floats() | st.text(max_size=8),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(max_size=5), inner),
    max_leaves=4,
)


@given(st.dictionaries(st.sampled_from(keys_of(MatchKeys)), VALUES, max_size=2))
def test_any_value_is_taken_or_refused_in_words(settings):
    with suppress(KnightsError):
        assert read_settings(settings_for("a", "b") | settings)[0].entrants


def test_an_argument_that_is_not_text_is_refused_by_name():
    with pytest.raises(UsageError, match="games must be a whole number"):
        setup_for(games="\udc99")


@pytest.mark.parametrize("kind", ["swiss", "knockout"])
def test_a_round_that_would_fill_the_memory_is_refused(kind):
    assert setup_for(4, format=kind, games=500_000).games == 500_000
    with pytest.raises(UsageError, match="at most 1,000,000 games"):
        setup_for(4, format=kind, games=500_001)
