"""Games that are kept as PGN, and the fingerprints by which a game is known again."""

import sqlite3
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from knights.store.schema import ANALYSIS, IMPORTED, NEXT_TOUCH, PLAYED, UNLISTED
from knights.store.store import Store, check_id

# A game's fingerprint, pgn, words, event, length, white, black, started and score.
Columns = Mapping[str, Any]


class Texts:
    """Each method that writes is one short transaction."""

    def __init__(self, store: Store) -> None:
        self._store = store

    def text(self, game_id: int) -> str | None:
        """None for a played game without annotations."""
        check_id(game_id)
        texts: list[str] = self._values("SELECT pgn FROM texts WHERE game = ?", game_id)
        if not all(map(is_sound_text, texts)):
            raise self._store.damaged()
        return texts[0] if texts else None

    def holder(self, fingerprint: bytes) -> int | None:
        games = self._values("SELECT game FROM fingerprints WHERE fingerprint = ?", fingerprint)
        return games[0] if games else None

    def next_touch(self) -> int:
        return int(self._values(f"SELECT {NEXT_TOUCH}")[0])

    def without_fingerprint(self) -> list[int]:
        """Of the played games."""
        unknown = "NOT EXISTS (SELECT 1 FROM fingerprints WHERE game = id)"
        return self._values(f"SELECT id FROM games WHERE {PLAYED} AND {unknown}")

    def unlisted(self) -> list[int]:
        return self._values("SELECT id FROM games WHERE touched = ?", UNLISTED)

    def add_imported(self, games: Iterable[Columns], touch: int) -> int:
        """Stores those that are new, and returns how many they were."""
        added = 0
        with self._store.transaction() as database:
            for game in games:
                if self.holder(game["fingerprint"]) is None:
                    _insert(database, game, IMPORTED, touch)
                    added += 1
        return added

    def add_analysis(self, game: Columns) -> int:
        """Returns its id, which is an earlier game's if that is the same."""
        with self._store.transaction() as database:
            known = self.holder(game["fingerprint"])
            return known or _insert(database, game, ANALYSIS, self.next_touch())

    def annotate(self, game_id: int, game: Columns, earlier: bytes) -> None:
        """New notes on the same moves. `earlier` is the fingerprint of the form they replace."""
        with self._store.transaction() as database:
            _remember(database, earlier, game_id)
            _set_text(database, game_id, game)

    def complete(self, game_id: int, game: Columns, earlier: str) -> bool:
        """Replaces the text and result of an imported game, if its text is still `earlier`."""
        with self._store.transaction() as database:
            if self.holder(game["fingerprint"]) or self.text(game_id) != earlier:
                return False
            update = "UPDATE games SET score = ? WHERE id = ? AND kind = ?"
            if not database.execute(update, (game["score"], game_id, IMPORTED)).rowcount:
                return False
            _set_text(database, game_id, game)
            return True

    def rewrite(self, games: Mapping[int, Columns], touch: int) -> None:
        """Replaces all that is known of these games."""
        with self._store.transaction() as database:
            for game_id, game in games.items():
                database.execute("DELETE FROM fingerprints WHERE game = ?", (game_id,))
                database.execute(
                    "UPDATE games SET words = :words, event = :event, length = :length,"
                    " white = :white, black = :black, started = :started, score = :score,"
                    " touched = :touch WHERE id = :id",
                    {**game, "touch": touch, "id": game_id},
                )
                _set_text(database, game_id, game)

    def remember(self, fingerprints: Mapping[int, bytes]) -> None:
        with self._store.transaction() as database:
            for game_id, fingerprint in fingerprints.items():
                _remember(database, fingerprint, game_id)

    def delete(self, ids: Sequence[int]) -> None:
        """Games of any kind, with their moves and notes."""
        with self._store.transaction() as database:
            database.executemany("DELETE FROM games WHERE id = ?", [(each,) for each in ids])

    def _values(self, select: str, *values: object) -> list[Any]:
        with self._store.failing_as("read"):
            return [row[0] for row in self._store.database.execute(select, values)]


def is_sound_text(text: object) -> bool:
    """SQLite does not notice when part of a text has been wiped."""
    return isinstance(text, str) and text[:1] == "[" and text[-1] == "\n" and "\0\0" not in text


def _insert(database: sqlite3.Connection, game: Columns, kind: str, touch: int) -> int:
    game_id = database.execute(
        "INSERT INTO games (words, event, length, white, black, started, score, kind, touched,"
        " unfinished) VALUES (:words, :event, :length, :white, :black, :started, :score, :kind,"
        " :touch, 0)",
        {**game, "kind": kind, "touch": touch},
    ).lastrowid
    assert game_id
    _set_text(database, game_id, game)
    return game_id


def _set_text(database: sqlite3.Connection, game_id: int, game: Columns) -> None:
    database.execute("REPLACE INTO texts VALUES (?, ?)", (game_id, game["pgn"]))
    _remember(database, game["fingerprint"], game_id)


def _remember(database: sqlite3.Connection, fingerprint: bytes, game_id: int) -> None:
    database.execute(
        "INSERT OR IGNORE INTO fingerprints SELECT ?, id FROM games WHERE id = ?",
        (fingerprint, game_id),
    )
