"""`stored/` has a store as each version wrote it. Those files never change."""

import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path
from threading import Barrier

import pytest

from knights.library.library import Library
from knights.store import Store
from knights.text.errors import KnightsError
from protocols.hosting.setup import Setup


def store_from(script, path):
    with closing(sqlite3.connect(path)) as database:
        database.executescript(script)
    return Store(path)


def test_a_store_of_version_1_opens_whole(tmp_path):
    script = (Path(__file__).parent / "stored/games-1.sql").read_text(encoding="utf-8")
    store = store_from(script, tmp_path / "games.sqlite")
    adjourned = store.load(1)
    assert store.unfinished("local") == [1]
    assert [ply.san for ply in adjourned.game.plies] == ["e4", "d6", "Nf3", "c6"]
    assert adjourned.game.terms.white_clock.notation(60) == "40/90+30, 30d5"
    assert round(adjourned.black_left) == 5460
    assert Setup.from_seating(adjourned.seating, adjourned.game.terms).black.level == 2
    assert store.load(2).game.result.score == "0-1"
    assert "{solid}" in Library(store).text(3)


def test_a_newer_store_is_refused(tmp_path):
    with pytest.raises(KnightsError, match="newer Knights"):
        store_from("PRAGMA user_version = 99", tmp_path / "games.sqlite")


def test_several_copies_can_be_the_first_to_open_a_store(tmp_path):
    together = Barrier(4)

    def open_each(_):
        found = []
        for number in range(25):
            together.wait(30)
            with closing(Store(tmp_path / f"{number}.sqlite", durable=False)) as store:
                found += store.unfinished("local")
        return found

    with ThreadPoolExecutor(4) as threads:
        assert list(threads.map(open_each, range(4))) == [[]] * 4
