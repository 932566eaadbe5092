"""The samples were written by the released program, as were the export and the list. They never
change."""

import json
from contextlib import closing

import chess
import pytest
from click.testing import CliRunner

from knights.files import settings
from knights.game.variant import CHESS960
from knights.offers import Action
from knights.store import Store
from knights.strength import rating_of_level
from protocols.hosting.table import Table
from tests.doubles.library import play
from tests.doubles.live import Watcher
from tests.doubles.stores import RELEASED, released_store
from ui.cli.games import command


@pytest.fixture
def store():
    released_store()
    with closing(Store()) as store:
        yield store


def test_the_games_are_listed_and_exported_as_they_were():
    released_store()
    listed = CliRunner().invoke(command, ["list", "--json"]).stdout
    released = json.loads((RELEASED / "games.json").read_bytes())
    assert [{key: game[key] for key in released[0]} for game in json.loads(listed)] == released
    exported = CliRunner().invoke(command, ["export"]).stdout
    assert exported == (RELEASED / "games.pgn").read_text(encoding="utf-8")


def test_the_released_export_is_known_again(store):
    imported = CliRunner().invoke(command, ["import", str(RELEASED / "games.pgn")]).stdout
    assert "0 imported, 9 already stored" in imported


async def test_an_unfinished_game_resumes_with_its_engine_and_clocks(store):
    assert store.unfinished("local") == [6, 3, 2]
    table = Table.resume(store, 2)
    table.start(lambda manager: None)
    assert table.setup.black.level == 2
    assert table.setup.terms.white_clock.notation(60) == "40/90+30, 30d5"
    assert round(table.manager.clock.left(chess.BLACK)) == 5430
    table.manager.offer(Action.RESUME)
    play(table.manager, "a3")
    await Watcher(table.manager).plies(4)
    await table.closed()
    assert len(store.load(2).game.plies) == 4


def test_a_chess960_game_keeps_its_rules(store):
    game = store.load(3).game
    assert game.terms.variant is CHESS960
    assert [ply.san for ply in game.plies] == ["O-O", "O-O", "c4"]


def test_the_settings_load_and_a_change_touches_one_line():
    before = (RELEASED / "settings.toml").read_text(encoding="utf-8")
    settings.settings_file().parent.mkdir()
    settings.settings_file().write_text(before, encoding="utf-8")
    assert settings.load() == settings.Settings(
        name="Zoë Müller", theme="dark", board="slate", clock="5+3", variant="chess960",
        rating=rating_of_level(7), second_rating=rating_of_level(7),
        fics_user="Ada", engine_options={"stockfish": {"Hash": "64", "Skill Level": "10"}},
    )  # fmt: skip
    settings.save(theme="light")
    after = settings.settings_file().read_text(encoding="utf-8")
    assert after == before.replace('theme = "dark"', 'theme = "light"')
