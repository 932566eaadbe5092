import os
import sqlite3
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path
from threading import Barrier

import pytest

from knights.library.export import export_games
from knights.store import Store
from knights.store.listing import EVERYTHING
from knights.store.migrations import Migration, Schema
from knights.text.errors import BusyError, KnightsError
from tests.doubles.stores import RELEASED, ask, locked, released_store
from tests.doubles.system import needs_modes

FIRST = Migration(("CREATE TABLE clubs (name TEXT)",), ("INSERT INTO clubs VALUES ('Rooks')",))
SECOND = Migration(("ALTER TABLE clubs ADD COLUMN town TEXT",), ("UPDATE clubs SET town = 'Ely'",))
# Dies, as under `kill -9`, at the given statement of any connection.
KILLED = """
import itertools, os, sqlite3, sys
from knights.store import Store
connect, statements = sqlite3.connect, itertools.count(1)
def traced(*arguments, **options):
    database = connect(*arguments, **options)
    database.set_trace_callback(lambda sql: next(statements) == int(sys.argv[1]) and os._exit(9))
    return database
sqlite3.connect = traced
Store().close()
"""


def dump(path):
    with closing(sqlite3.connect(path)) as database:
        return list(database.iterdump()), database.execute("PRAGMA user_version").fetchone()


def assert_exports_whole():
    exported = "".join(export_games(EVERYTHING, pytest.fail))
    assert exported == (RELEASED / "games.pgn").read_text(encoding="utf-8")


def names_beside(path):
    return sorted(file.name for file in path.parent.iterdir())


def test_an_old_file_is_backed_up_first_and_as_privately():
    path = released_store()
    path.chmod(0o640)
    before = dump(path)
    Store().close()
    assert names_beside(path) == ["games.sqlite", "games.sqlite.v1.backup"]
    backup = path.with_name("games.sqlite.v1.backup")
    assert dump(backup) == before
    assert backup.stat().st_mode == path.stat().st_mode
    assert ask(path, "PRAGMA user_version") == [(3,)]


def test_a_new_file_needs_no_backup():
    with closing(Store()) as store:
        assert not list(store.path.parent.glob("*backup*"))


def test_a_kill_at_any_statement_leaves_the_old_file_or_the_new():
    path = released_store()
    before = dump(path)
    statement = 1
    while subprocess.run([sys.executable, "-c", KILLED, str(statement)]).returncode == 9:
        assert dump(path) == before
        statement += 1
    assert statement > 10
    assert dump(path.with_name("games.sqlite.v1.backup")) == before
    assert names_beside(path) == ["games.sqlite", "games.sqlite.v1.backup"]
    assert_exports_whole()


def test_several_copies_can_upgrade_at_once():
    path = released_store()
    before, together = dump(path), Barrier(4)

    def unfinished(_):
        together.wait(30)
        with closing(Store()) as store:
            return store.unfinished("local")

    with ThreadPoolExecutor(4) as threads:
        assert list(threads.map(unfinished, range(4))) == [[6, 3, 2]] * 4
    assert dump(path.with_name("games.sqlite.v1.backup")) == before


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


def test_a_read_only_old_file_is_read_and_left_alone(monkeypatch):
    path = released_store()
    before = path.read_bytes()
    monkeypatch.setattr(os, "access", lambda path, mode: False)  # Permissions do not bind root.
    assert_exports_whole()
    assert (names_beside(path), path.read_bytes()) == (["games.sqlite"], before)


def test_a_locked_old_file_can_be_read_but_not_upgraded():
    with locked(released_store()):
        assert_exports_whole()
        with pytest.raises(BusyError, match="locked"):
            Store(patience=0)


def test_without_a_backup_nothing_is_changed():
    path = released_store()
    path.with_name("games.sqlite.v1.backup").mkdir()
    with pytest.raises(KnightsError, match="backup"):
        Store()
    assert ask(path, "PRAGMA user_version") == [(1,)]


def test_a_newer_store_is_refused():
    ask(released_store(), "PRAGMA user_version = 99")
    with pytest.raises(KnightsError, match="newer Knights"):
        Store()


def test_further_tables_have_migrations_of_their_own(tmp_path):
    path = tmp_path / "club.sqlite"
    for migrations in ((FIRST,), (FIRST, SECOND), (FIRST, SECOND)):
        Store(path, extension=Schema(migrations, "club")).close()
    assert ask(path, "SELECT * FROM clubs") == [("Rooks", "Ely")]
    assert ask(tmp_path / "club.sqlite.v3-1.backup", "SELECT * FROM clubs") == [("Rooks",)]
    with pytest.raises(KnightsError, match="newer Knights"):
        Store(path, extension=Schema((FIRST,), "club"))


@needs_modes
def test_a_private_store_is_private_with_its_log_even_if_it_was_not(tmp_path):
    with closing(Store(tmp_path / "old.sqlite")) as public:
        for file in tmp_path.iterdir():
            file.chmod(0o644)
        with (
            closing(Store(public.path, private=True)),
            closing(Store(tmp_path / "n", private=True)),
        ):
            assert [file.stat().st_mode & 0o777 for file in tmp_path.iterdir()] == [0o600] * 6


def test_a_place_without_a_write_ahead_log_is_refused():
    with pytest.raises(KnightsError, match="no write-ahead log"):
        Store(Path(":memory:"))
