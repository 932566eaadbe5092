"""Named sets of games. A game may be in several, and a collection lasts while it has a game."""

import sqlite3
from collections.abc import Iterable, Sequence

from knights.store.store import Store
from knights.text.errors import KnightsError, UsageError
from knights.text.language import _

MAX_NAME = 100
# Steps from name to name, without reading the games of each.
_NAMES = """WITH RECURSIVE found(name) AS (
    SELECT min(name) FROM collected
    UNION ALL SELECT (SELECT min(name) FROM collected WHERE name > found.name)
    FROM found WHERE name IS NOT NULL
) SELECT name FROM found WHERE name IS NOT NULL"""


class Collections:
    """Names differ by more than letter case; the first spelling stays."""

    def __init__(self, store: Store) -> None:
        self._store = store

    def names(self) -> list[str]:
        with self._store.failing_as("read"):
            return sorted(_names(self._store.database), key=str.casefold)

    def existing(self, name: str) -> str:
        """As it is stored. A mistyped name is an error, as it would pass for an empty result."""
        with self._store.failing_as("read"):
            if stored := _spelling(self._store.database, name):
                return stored
        message = _("there is no collection {name}; `knights games collections` shows them")
        raise KnightsError(message.format(name=repr(name[:MAX_NAME])))

    def of(self, game_id: int) -> list[str]:
        with self._store.failing_as("read"):
            select = "SELECT name FROM collected WHERE game = ? ORDER BY name"
            return [name for (name,) in self._store.database.execute(select, (game_id,))]

    def add(self, name: str, ids: Sequence[int]) -> None:
        with self._store.transaction() as database:
            collect(database, collection_name(name), ids)

    def remove(self, name: str, ids: Sequence[int]) -> None:
        """The games stay in the library."""
        with self._store.transaction() as database:
            stored = _spelling(database, name)
            delete = "DELETE FROM collected WHERE name = ? AND game = ?"
            database.executemany(delete, [(stored, game_id) for game_id in ids])


def collection_name(text: str) -> str:
    name = " ".join(text.split())
    if not (0 < len(name) <= MAX_NAME and name.isprintable()):
        message = _("a collection needs a name of 1 to {limit} printable characters")
        raise UsageError(message.format(limit=MAX_NAME))
    return name


def collect(database: sqlite3.Connection, name: str, ids: Iterable[int]) -> None:
    name = _spelling(database, name) or name
    insert = "INSERT OR IGNORE INTO collected SELECT ?, id FROM games WHERE id = ?"
    database.executemany(insert, [(name, game_id) for game_id in ids])


def _names(database: sqlite3.Connection) -> list[str]:
    return [name for (name,) in database.execute(_NAMES)]


def _spelling(database: sqlite3.Connection, name: str) -> str | None:
    wanted = " ".join(name.split()).casefold()
    return next((each for each in _names(database) if each.casefold() == wanted), None)
