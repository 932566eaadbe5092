"""The games that wait to be checked and indexed, and what is stored for each once it has been."""

import struct
from collections.abc import Sequence
from functools import lru_cache
from hashlib import blake2b
from typing import NamedTuple

from knights.store.listing import SCORES
from knights.store.store import Store, search_words
from knights.store.texts import Columns, Origin, is_sound_text, set_text

FACTS = struct.Struct("<qqHHB")  # Both names' keys, both ratings, and 1 + the place in SCORES.

# Enough to tell whether a game has changed since it was read.
_STATE = """kind, white, black, score, (SELECT pgn FROM texts WHERE game = id),
    CASE WHEN terms IS NOT NULL THEN (SELECT group_concat(move) FROM plies WHERE game = id) END"""
_WAITING = f"SELECT id, source, number, line, {_STATE} FROM backlog CROSS JOIN games ON id = game"
# What the indexer adds to a game's search words follows a line break.
_SET_DETAILS = """UPDATE games SET white_elo = ?, black_elo = ?, eco = ?, time_control = ?,
    variant = ?, opening = ?,
    words = substr(words, 1, instr(words || char(10), char(10)) - 1) || char(10) || ?
    WHERE id = ?"""


class Waiting(NamedTuple):
    id: int
    origin: Origin | None
    kind: str
    white: str
    black: str
    score: str
    text: str | None  # None for a played game without notes.
    moves: str | None


class Indexed(NamedTuple):
    """Without `visits`, it is in no position's count: it cannot be read, or is no game."""

    id: int
    visits: bytes = b""  # Of each position the first, as little-endian 64-bit numbers.
    facts: bytes | None = None
    details: tuple[int, int, str, str, str] = (0, 0, "", "", "")
    opening: str = ""
    words: str = ""
    mended: Columns | None = None
    notices: Sequence[str] = ()


class Backlog:
    def __init__(self, store: Store) -> None:
        self._store = store

    def size(self) -> int:
        with self._store.failing_as("read"):
            return int(self._store.database.execute("SELECT count(*) FROM backlog").fetchone()[0])

    def recent(self) -> int:
        """How many games are indexed or withdrawn, but not yet sorted into a segment."""
        with self._store.failing_as("read"):
            return int(self._store.database.execute("SELECT count(*) FROM recent").fetchone()[0])

    def after(self, game_id: int, limit: int) -> list[Waiting]:
        return self._waiting("WHERE game > ? ORDER BY game LIMIT ?", game_id, limit)

    def latest(self, limit: int) -> list[Waiting]:
        return self._waiting("ORDER BY game DESC LIMIT ?", limit)

    def settle(self, games: Sequence[Waiting], results: Sequence[Indexed]) -> list[Indexed]:
        """Returns those that it stored. One that has changed meanwhile stays in the backlog."""
        with self._store.transaction() as database:
            now = set(self._waiting("WHERE game BETWEEN ? AND ?", games[0].id, games[-1].id))
            done = [result for game, result in zip(games, results, strict=True) if game in now]
            for result in done:
                if result.mended:
                    set_text(database, result.id, result.mended)
                    update = "UPDATE games SET length = ? WHERE id = ?"
                    database.execute(update, (result.mended["length"], result.id))
            database.executemany(
                _SET_DETAILS, [(*each.details, each.opening, each.words, each.id) for each in done]
            )
            database.executemany(
                "REPLACE INTO recent VALUES (?, ?, ?)",
                [(each.id, each.facts, each.visits) for each in done],
            )
            names = {name for game in games for name in (game.white, game.black)}
            database.executemany(
                "INSERT OR IGNORE INTO indexed_names VALUES (?, ?, ?)",
                [(name_key(name), name, search_words(name)) for name in names],
            )
            database.executemany(
                "DELETE FROM backlog WHERE game = ?", [(each.id,) for each in done]
            )
        return done

    def refill(self) -> None:
        """Throws the index away, so that every game is indexed anew."""
        with self._store.transaction() as database:
            for table in ("recent", "segments", "buckets", "totals", "indexed_names"):
                database.execute(f"DELETE FROM {table}")
            database.execute("INSERT OR IGNORE INTO backlog (game) SELECT id FROM games")

    def _waiting(self, clauses: str, *values: int) -> list[Waiting]:
        with self._store.failing_as("read"):
            rows = self._store.database.execute(f"{_WAITING} {clauses}", values).fetchall()
        games = [Waiting(row[0], row[1:4] if row[1] else None, *row[4:]) for row in rows]
        if not all(game.text is None or is_sound_text(game.text) for game in games):
            raise self._store.damaged()
        return games


def pack_facts(game: Waiting, white_elo: int, black_elo: int) -> bytes:
    outcome = 1 + SCORES.index(game.score if game.score in SCORES else "*")
    return FACTS.pack(name_key(game.white), name_key(game.black), white_elo, black_elo, outcome)


@lru_cache(maxsize=4096)
def name_key(name: str) -> int:
    return int.from_bytes(blake2b(name.encode(), digest_size=8).digest(), "little", signed=True)
