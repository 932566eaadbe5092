"""Stores as the released program wrote them, locked, or damaged."""

import sqlite3
from contextlib import closing, contextmanager
from pathlib import Path

from knights.store.store import games_file

RELEASED = Path(__file__).parent.parent / "released"
PAGE = 4096


def released_store():
    """Puts the version-1 sample where the user's games are."""
    path = games_file()
    path.parent.mkdir(parents=True, exist_ok=True)
    with closing(sqlite3.connect(path)) as database:
        database.execute("PRAGMA journal_mode = WAL")
        database.executescript((RELEASED / "games.sql").read_text(encoding="utf-8"))
    return path


def ask(path, query):
    with closing(sqlite3.connect(path)) as database:
        return database.execute(query).fetchall()


@contextmanager
def locked(path):
    with closing(sqlite3.connect(path, isolation_level=None)) as other:
        other.execute("BEGIN IMMEDIATE")
        yield other


def root_page(path, name):
    [(page,)] = ask(path, f"SELECT rootpage FROM sqlite_master WHERE name = '{name}'")
    return page


def page_with(path, text):
    return path.read_bytes().index(text.encode()) // PAGE + 1


def wipe(path, page, filling=bytes(PAGE)):
    with path.open("r+b") as file:
        file.seek((page - 1) * PAGE)
        file.write(filling)
