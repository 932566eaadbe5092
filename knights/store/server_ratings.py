"""A server's ratings, and the games from which they were worked out."""

import time
from collections.abc import Iterable
from dataclasses import astuple, dataclass

from knights.store.store import Store
from knights.tournament.glicko import Glicko

FEWEST_PLIES = 2  # A game counts once both have moved.


@dataclass(slots=True)
class RatedGame:
    game: int
    variant: str
    white: str
    black: str
    score: str
    time: float


@dataclass(frozen=True, slots=True)
class StoredRating:
    handle: str  # In lower case.
    variant: str
    glicko: Glicko
    time: float  # Of the last game.


class RatingRecords:
    def __init__(self, store: Store) -> None:
        self._store = store

    def ratings(self) -> list[StoredRating]:
        with self._store.failing_as("read"):
            rows = self._store.database.execute("SELECT * FROM ratings")
            return [StoredRating(who, what, Glicko(*it), at) for who, what, *it, at in rows]

    def games(self) -> list[RatedGame]:
        """In the order in which they were rated."""
        with self._store.failing_as("read"):
            rows = self._store.database.execute("SELECT * FROM rated_games ORDER BY rowid")
            return [RatedGame(*row) for row in rows]

    def overlooked(self, game: int | None) -> list[RatedGame]:
        """Rated games that have a result, and have changed no rating: this one, or all."""
        which = "" if game is None else f"AND id = {game:d}"
        with self._store.failing_as("read"):
            rows = self._store.database.execute(
                "SELECT id, json_extract(seating, '$.rated') AS rated_as, white, black, score, ?"
                " FROM games WHERE score != '*' AND length >= ? AND rated_as IS NOT NULL"
                f" {which} AND id NOT IN (SELECT game FROM rated_games) ORDER BY touched",
                (time.time(), FEWEST_PLIES),
            )
            return [RatedGame(*row) for row in rows]

    def save(self, game: RatedGame, ratings: Iterable[StoredRating], afresh: bool = False) -> None:
        with self._store.transaction() as database:
            database.execute(
                "INSERT INTO rated_games VALUES (?, ?, ?, ?, ?, ?)"
                " ON CONFLICT DO UPDATE SET score = excluded.score",
                astuple(game),
            )
            if afresh:
                database.execute("DELETE FROM ratings")
            database.executemany(
                "INSERT OR REPLACE INTO ratings VALUES (?, ?, ?, ?, ?, ?)",
                [(it.handle, it.variant, *astuple(it.glicko), it.time) for it in ratings],
            )
