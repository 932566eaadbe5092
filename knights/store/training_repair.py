"""Mends a damaged training file with the rows that can still be read. The old file is kept."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path
from typing import Any

from knights.store.database import PATIENCE, Database, connect, damaged_name
from knights.store.migrations import back_up
from knights.store.repair import passes_check
from knights.store.salvage import rows_before_damage
from knights.store.training import RECOUNT, TRAINING

# Each with its key. Without `findings`, lost mistakes are collected again from the reviews.
_KEPT = {
    "decks": "id",
    "cards": "id",
    "lines": "deck",
    "own_names": "rowid",
    "review_queue": "place",
}


def repair_training(path: Path) -> Path | None:
    """Returns the name of the old file, or None if nothing is damaged."""
    with (
        Database(path, PATIENCE).failing_as("repair"),
        closing(connect(path)) as damaged,
        closing(connect("")) as sound,
    ):
        if passes_check(damaged):
            return None
        kept_as = damaged_name(path)
        back_up(path, kept_as)
        with sound:
            sound.execute("PRAGMA foreign_keys = OFF")
            sound.execute("BEGIN")
            TRAINING.migrate(sound)
            for table in _KEPT:
                for row in _from_both_ends(damaged, table):
                    insert = f"INSERT OR IGNORE INTO {table} VALUES ({', '.join('?' * len(row))})"
                    sound.execute(insert, tuple(row.values()))
            for table in ("cards", "lines"):
                sound.execute(f"DELETE FROM {table} WHERE deck NOT IN (SELECT id FROM decks)")
            sound.executemany(RECOUNT, sound.execute("SELECT id FROM decks").fetchall())
        sound.backup(damaged)  # In place, as a window may have the file open.
        return kept_as


def _from_both_ends(database: sqlite3.Connection, table: str) -> Iterator[dict[str, Any]]:
    for order in ("ASC", "DESC"):
        select = f"SELECT * FROM {table} NOT INDEXED ORDER BY {_KEPT[table]} {order}"
        yield from rows_before_damage(database, select)
