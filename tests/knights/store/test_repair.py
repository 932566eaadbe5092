import random
import subprocess
import sys
from contextlib import closing

import pytest
from filelock import FileLock

from knights.library.export import export_games
from knights.library.library import Library
from knights.library.repair import repair_games
from knights.store import Store
from knights.store.listing import EVERYTHING, Query
from knights.store.store import games_file
from knights.text.errors import BusyError, KnightsError
from protocols.hosting.setup import Setup
from protocols.hosting.table import Table
from tests.doubles.library import numbered, play, start_game, take_in
from tests.doubles.live import Watcher
from tests.doubles.stores import PAGE, RELEASED, ask, page_with, released_store, root_page, wipe

LONG = f'[White "Wordy"]\n\n1. e4 {{{"first " * 900}middle {"last " * 1800}ultimate}} *\n\n'
GAMES = numbered(150) + LONG
# In another process: closing the file in this one would drop SQLite's locks.
WIPE_OWN_ROW = """
from tests.doubles.stores import games_file, page_with, wipe
wipe(games_file(), page_with(games_file(), "AdaBen"))
"""


def export(wanted=EVERYTHING):
    problems = []
    return list(export_games(wanted, problems.append)), " ".join(problems)


@pytest.fixture
def patient(monkeypatch):
    """On a busy machine, even a small repair would go on in the background."""
    monkeypatch.setattr("knights.store.store.QUICK_REPAIR", 60)


@pytest.fixture
def whole():
    """The texts of 151 imported games and a played one."""
    with closing(Store(durable=False)) as store:
        take_in(Library(store), GAMES)
        start_game(store, "e4 e5 Nf3")
    return export()[0]


@pytest.mark.parametrize(
    "name", ["games", "texts", "games_by_touch", "fingerprints", "sqlite_sequence", "the schema"]
)
@pytest.mark.parametrize(
    "filling", [bytes(PAGE), random.Random(1).randbytes(PAGE)], ids=["zeros", "noise"]
)
def test_a_page_without_games_of_its_own_costs_none(whole, name, filling):
    path = games_file()
    wipe(path, 1 if name == "the schema" else root_page(path, name), filling)
    damaged = path.read_bytes()
    assert export()[0] == whole
    assert path.read_bytes() == damaged
    assert repair_games()[-1] == "No game was lost."
    assert export() == (whole, "")
    assert ask(path, "PRAGMA integrity_check") == [("ok",)]
    with closing(Store()) as store:
        assert store.unfinished("local") == [152]
        assert take_in(Library(store), GAMES).added == 0
    assert repair_games() == ["Nothing is damaged."]


def test_the_games_on_a_bad_page_are_named_and_can_be_imported_again(whole):
    wipe(games_file(), page_with(games_file(), '[White "Player 70"]'))
    texts, problems = export()
    lost = [number for number, text in enumerate(whole, 1) if text not in texts]
    assert 71 in lost and len(lost) < 40 and len(texts) + len(lost) == len(whole)
    named = f"Games {lost[0]}-{lost[-1]} cannot be read."
    assert named in problems and "knights games repair" in problems
    assert named in repair_games()
    assert export() == (texts, "")
    assert games_file().with_name("games.sqlite.damaged-1").exists()
    with closing(Store()) as store:
        assert take_in(Library(store), GAMES).added == len(lost)


@pytest.mark.parametrize("word", ["middle", "ultimate"])
def test_a_long_game_with_a_hole_is_named_and_not_exported(whole, word):
    wipe(games_file(), page_with(games_file(), word))
    texts, problems = export()
    assert texts == whole[:150] + whole[151:]
    assert "Game 151 cannot be read." in problems


def test_a_game_whose_row_is_gone_is_listed_again_from_its_text(whole):
    wipe(games_file(), page_with(games_file(), "Player 70?"))
    assert repair_games()[-1] == "No game was lost."
    assert export(Query("player 70")) == ([whole[70]], "")


def test_a_played_game_whose_row_is_gone_keeps_its_moves(whole):
    wipe(games_file(), page_with(games_file(), "AdaBen"))
    texts, problems = export()
    assert texts[:-1] == whole[:-1] and "1. e4 e5 2. Nf3 *" in texts[-1]
    assert "Game 152 has its moves" in problems


def test_a_file_that_is_cut_short_gives_what_it_has(whole):
    games_file().write_bytes(games_file().read_bytes()[: -PAGE - 100])
    texts, problems = export()
    assert texts[:100] == whole[:100] and "cannot be read" in problems
    repair_games()
    assert export() == (texts, "")


def test_damage_does_not_stop_an_upgrade():
    path = released_store()
    wipe(path, root_page(path, "played_games"))
    with closing(Store()) as store:
        assert store.load(3).game.terms.variant.name == "chess960"


def test_an_old_file_in_another_layout_can_lose_its_schema():
    wipe(released_store(), 1)  # A dump makes the tables in another order than Knights does.
    assert "".join(export()[0]) == (RELEASED / "games.pgn").read_text(encoding="utf-8")


def test_a_page_that_is_half_wiped_is_noticed(whole):
    path = games_file()
    page = page_with(path, "player 70 ")
    wipe(path, page, path.read_bytes()[(page - 1) * PAGE :][:3000] + bytes(PAGE - 3000))
    texts, problems = export()
    assert texts[:151] == whole[:151] and "is damaged" in problems


@pytest.mark.parametrize("name", ["games", "texts"])
def test_a_root_page_that_points_astray_costs_no_game(whole, name):
    path = games_file()
    page = root_page(path, name)
    wipe(path, page, path.read_bytes()[(page - 1) * PAGE :][:2048] + bytes(2048))
    assert export()[0] == whole


def test_a_game_goes_on_whole_after_its_own_row_was_lost(whole):
    with closing(Store()) as store:
        manager = start_game(store, "d4 d5")
        ask(store.path, "PRAGMA wal_checkpoint(TRUNCATE)")
        subprocess.run([sys.executable, "-c", WIPE_OWN_ROW], check=True)
        repair_games()
        play(manager, "c4")
        assert [ply.san for ply in store.load(manager.game.id).game.plies] == ["d4", "d5", "c4"]


def test_a_foreign_file_is_left_alone():
    games_file().parent.mkdir()
    games_file().write_text("Dear diary\n" * 1000)
    with pytest.raises(KnightsError, match="Move it away"):
        Store()
    assert games_file().read_text() == "Dear diary\n" * 1000


@pytest.mark.parametrize("name", ["games", "games_by_touch", "unfinished_games", "the schema"])
async def test_play_repairs_what_is_in_its_way(whole, patient, name):
    wipe(games_file(), 1 if name == "the schema" else root_page(games_file(), name))
    with closing(Store()) as store:
        table = Table(store, Setup())
        table.start(lambda manager: None)
        play(table.manager, "d4 d5")
        table.close()
        assert len(store.load(153).game.plies) == 2
    assert export()[0][:-1] == whole


async def test_a_player_hears_once_of_games_that_were_lost(whole, patient):
    wipe(games_file(), root_page(games_file(), "plies"))
    with closing(Store()) as store:
        table = Table(store, Setup())
        table.start(lambda manager: None)
        watcher = Watcher(table.manager)
        play(table.manager, "d4")
        table.manager.set_paused(False)
        play(table.manager, "d4 d5")
        table.close()
        [fault] = watcher.faults
        assert "Game 152 cannot be read." in fault.message
        assert len(store.load(table.id).game.plies) == 2


def test_a_long_repair_need_not_be_waited_for(whole):
    wipe(games_file(), root_page(games_file(), "unfinished_games"))
    with closing(Store(patience=0)) as store:
        with FileLock(games_file().parent / "held" / "games-repair.lock"):  # Another Knights'.
            for _try in range(2):
                with pytest.raises(BusyError, match="repair has begun"):
                    store.unfinished("local", wait=False)
        assert store.unfinished("local") == [152]


async def test_a_game_that_is_closed_during_a_repair_keeps_its_move(whole):
    wipe(games_file(), root_page(games_file(), "games_by_touch"))
    with closing(Store(patience=0)) as store:
        table = Table(store, Setup())
        table.start(lambda manager: None)
        with FileLock(games_file().parent / "held" / "games-repair.lock"):
            play(table.manager, "d4")
            assert table.id is None
        table.close()
        assert [ply.san for ply in store.load(153).game.plies] == ["d4"]
