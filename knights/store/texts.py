"""Games that are kept as PGN, and the fingerprints by which a game is known again."""

import sqlite3
from collections.abc import Mapping, Sequence
from operator import itemgetter
from typing import Any

from knights.store.collections import collect
from knights.store.schema import ANALYSIS, IMPORTED, NEXT_TOUCH, PLAYED, UNLISTED
from knights.store.store import Store, check_id

Columns = Mapping[str, Any]  # A game's fingerprint, its pgn, and these:
_LISTED = (
    "words", "event", "length", "white", "black", "started", "score", "white_elo", "black_elo",
    "eco", "time_control", "variant",
)  # fmt: skip
_listed_values = itemgetter(*_LISTED)
_INSERT = (
    f"INSERT INTO games (id, kind, touched, unfinished, {', '.join(_LISTED)})"
    f" VALUES (?, ?, ?, 0{', ?' * len(_LISTED)})"
)
_UPDATE = f"UPDATE games SET {', '.join(f'{name} = ?' for name in _LISTED)} WHERE id = ?"
_NEXT_ID = "SELECT coalesce(max(seq), 0) + 1 FROM sqlite_sequence WHERE name = 'games'"
_SETTLED = "terms IS NULL OR (result IS NOT NULL AND NOT unfinished)"  # Play cannot go on.
Origin = tuple[str, int, int]  # A file's name, the game's number in it, and the line of its moves.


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

    def holders(self, marks: Sequence[bytes]) -> dict[bytes, int]:
        select = f"SELECT * FROM fingerprints WHERE fingerprint IN ({','.join('?' * len(marks))})"
        with self._store.failing_as("read"):
            return dict(self._store.database.execute(select, marks).fetchall())

    def next_touch(self) -> int:
        return int(self._values(f"SELECT {NEXT_TOUCH}")[0])

    def without_fingerprint(self) -> list[int]:
        """Of the played games."""
        unknown = "NOT EXISTS (SELECT 1 FROM fingerprints WHERE game = id)"
        return self._values(f"SELECT id FROM games WHERE {PLAYED} AND {unknown}")

    def is_settled(self, game_id: int) -> bool:
        return bool(self._values(f"SELECT 1 FROM games WHERE id = ? AND ({_SETTLED})", game_id))

    def unlisted(self) -> list[int]:
        return self._values("SELECT id FROM games WHERE touched = ?", UNLISTED)

    def add_imported(
        self, games: Sequence[tuple[Columns, Origin]], touch: int, collection: str
    ) -> int:
        """Stores those that are new, and returns how many they were. All join the collection."""
        with self._store.transaction() as database:
            ids = self.holders([game["fingerprint"] for game, _origin in games])
            [first] = self._values(_NEXT_ID)
            new: list[tuple[int, Columns, Origin]] = []
            for game, origin in games:
                if game["fingerprint"] not in ids:
                    ids[game["fingerprint"]] = first + len(new)
                    new.append((first + len(new), game, origin))
            _insert(database, new, IMPORTED, touch)
            if collection:
                collect(database, collection, ids.values())
        return len(new)

    def add_analysis(self, game: Columns) -> int:
        """Returns its id, which is an earlier game's if that is the same."""
        with self._store.transaction() as database:
            if known := self.holder(game["fingerprint"]):
                return known
            game_id: int = self._values(_NEXT_ID)[0]
            _insert(database, [(game_id, game, ("", 0, 0))], ANALYSIS, self.next_touch())
            return game_id

    def annotate(self, game_id: int, game: Columns, earlier: bytes) -> None:
        """New notes or tags on the same moves. `earlier` is the former fingerprint."""
        with self._store.transaction() as database:
            _remember(database, earlier, game_id)
            set_text(database, game_id, game)
            if self.is_settled(game_id):
                [started] = self._values("SELECT started FROM games WHERE id = ?", game_id)
                if started[:10] == game["started"]:
                    game = {**game, "started": started}  # With its time of day.
                database.execute(_UPDATE, (*_listed_values(game), game_id))

    def complete(self, game_id: int, game: Columns, earlier: str) -> bool:
        """Replaces the text and result of an imported game, if its text is still `earlier`."""
        with self._store.transaction() as database:
            if self.holder(game["fingerprint"]) or self.text(game_id) != earlier:
                return False
            update = "UPDATE games SET score = ? WHERE id = ? AND kind = ?"
            if not database.execute(update, (game["score"], game_id, IMPORTED)).rowcount:
                return False
            set_text(database, game_id, game)
            return True

    def supersede(self, stale: Mapping[int, str], game: Columns) -> bool:
        """Leaves one game in place of these imported ones, if each still has the text given.

        It takes over their collections, and their fingerprints, so that they do not come back.
        """
        with self._store.transaction() as database:
            unchanged = (
                "SELECT id FROM games JOIN texts ON game = id WHERE id = ? AND kind = ? AND pgn = ?"
            )
            ids = [each for each in stale if self._values(unchanged, each, IMPORTED, stale[each])]
            if not ids:
                return False
            kept = self.holder(game["fingerprint"]) or min(ids)
            if kept in ids:
                database.execute(_UPDATE, (*_listed_values(game), kept))
                set_text(database, kept, game)
            for twin in set(ids) - {kept}:
                for table in ("collected", "fingerprints"):
                    update = f"UPDATE OR IGNORE {table} SET game = ? WHERE game = ?"
                    database.execute(update, (kept, twin))
                database.execute("DELETE FROM games WHERE id = ?", (twin,))
            return True

    def rewrite(self, games: Mapping[int, Columns], touch: int) -> None:
        """Replaces all that is known of these games."""
        with self._store.transaction() as database:
            for game_id, game in games.items():
                database.execute("DELETE FROM fingerprints WHERE game = ?", (game_id,))
                database.execute(_UPDATE, (*_listed_values(game), game_id))
                database.execute("UPDATE games SET touched = ? WHERE id = ?", (touch, game_id))
                set_text(database, game_id, game)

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


def _insert(
    database: sqlite3.Connection, games: list[tuple[int, Columns, Origin]], kind: str, touch: int
) -> None:
    rows = [(each, kind, touch, *_listed_values(game)) for each, game, _origin in games]
    database.executemany(_INSERT, rows)
    texts = [(each, game["pgn"]) for each, game, _origin in games]
    database.executemany("INSERT INTO texts VALUES (?, ?)", texts)
    marks = [(game["fingerprint"], each) for each, game, _origin in games]
    database.executemany("INSERT INTO fingerprints VALUES (?, ?)", marks)
    origins = [(each, *origin) for each, _game, origin in games]
    database.executemany("REPLACE INTO backlog VALUES (?, ?, ?, ?)", origins)


def set_text(database: sqlite3.Connection, game_id: int, game: Columns) -> None:
    database.execute("REPLACE INTO texts VALUES (?, ?)", (game_id, game["pgn"]))
    _remember(database, game["fingerprint"], game_id)


def _remember(database: sqlite3.Connection, fingerprint: bytes, game_id: int) -> None:
    database.execute(
        "INSERT OR IGNORE INTO fingerprints SELECT ?, id FROM games WHERE id = ?",
        (fingerprint, game_id),
    )
