"""Adding and removing engines, and using them by name."""

import pytest
from click.testing import CliRunner
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from knights.match.options import read_settings
from knights.text.errors import KnightsError
from protocols.engines.added import added_engines, engines_file
from protocols.engines.discovery import installed
from protocols.engines.manage import add_engine
from protocols.engines.spec import EngineSpec, title_of
from protocols.hosting.match.lineup import spec_of
from protocols.hosting.setup import Setup
from protocols.system import join_command
from tests.doubles.live import faulty
from tests.doubles.system import write_wrapper
from ui.cli.engines import command

MINE = "uci:" + join_command(faulty("uci").command)


def engines(*arguments):
    return CliRunner().invoke(command, arguments, catch_exceptions=False).output


def test_an_added_engine_is_found_by_name_from_anywhere(tmp_path, monkeypatch):
    (tmp_path / "build").mkdir()
    program = write_wrapper(tmp_path / "build" / "my engine", faulty("uci").command)
    monkeypatch.chdir(tmp_path)
    assert join_command(["--black", "Deep One"]) in engines(
        "add", "build/my engine", "--name", "Deep One"
    )
    monkeypatch.chdir("/")
    spec = EngineSpec.parse("deep one")
    assert (spec.command, spec.folder) == ((str(program),), str(program.parent))
    assert (spec.label, spec.dialect) == ("Deep One", "uci")
    assert "Deep One" in installed()
    assert "(UCI)" in engines("Deep One")


def test_its_options_are_checked_and_reach_a_match():
    with pytest.raises(KnightsError, match="no option"):
        engines("add", "builtin", "--name", "Soft", "--option", "Hash=1")
    engines("add", "builtin", "--name", "Soft", "--option", "level=2")
    config, _options = read_settings({"engine": [{"command": "Soft"}, {"command": "builtin"}]})
    assert spec_of(config.entrants[0], False).options == {"Level": "2"}


def test_a_stored_game_outlives_the_removal_of_its_engine():
    engines("add", MINE, "--name", "Mine")
    setup = Setup(black=EngineSpec.parse("Mine"))
    assert engines("remove", "mine") == "Removed Mine.\n"
    assert Setup.from_seating(setup.seating(), setup.terms) == setup
    with pytest.raises(KnightsError, match="not an engine that you added"):
        engines("remove", "Mine")


@pytest.mark.parametrize("name", ["MINE", "builtin", "Knights", "human", "add", "uci:x", "a\x1b"])
def test_a_name_that_means_something_else_is_refused(name):
    engines("add", MINE, "--name", "Mine")
    with pytest.raises(KnightsError, match="name"):
        engines("add", MINE, "--name", name)
    assert len(added_engines()) == 1


async def test_an_edited_engine_keeps_its_place():
    for name in ("One", "Two"):
        await add_engine(MINE, name)
    await add_engine(MINE, "First", replacing="One")
    assert [engine.name for engine in added_engines()] == ["First", "Two"]


def test_engines_have_their_real_names():
    assert (title_of("sjaakii"), title_of("Mine")) == ("Sjaak II", "Mine")
    assert EngineSpec.parse("Knights") == EngineSpec.parse("builtin")


@settings(derandomize=True, deadline=None, suppress_health_check=list(HealthCheck), max_examples=40)
@given(
    st.lists(st.sampled_from(["[[engine]]", 'name = "a"', "command = 1", "version = 2", "\xa0"]))
)
def test_a_damaged_file_is_named_and_the_bundled_engine_still_plays(lines):
    engines_file().parent.mkdir(parents=True, exist_ok=True)
    engines_file().write_text("\n".join(lines), encoding="utf-8")
    if lines:
        with pytest.raises(KnightsError, match=r"engines\.toml"):
            added_engines()
    assert EngineSpec.parse(installed()[0]).label == "builtin"
