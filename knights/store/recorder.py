"""Writes a game to the store as it is played."""

import json
import sqlite3
from datetime import datetime
from typing import Any

from chess import BLACK, WHITE

from knights.game import Game, Ply
from knights.game.result import Ending, Result
from knights.manager import Manager
from knights.store.database import PATIENCE
from knights.store.played import ply_columns, result_json, terms_json
from knights.store.schema import ANALYSIS, NEXT_TOUCH
from knights.store.store import Store, StoredGame, search_words

_STANDING = """SELECT score, EXISTS (SELECT 1 FROM fingerprints WHERE game = id)
    OR EXISTS (SELECT 1 FROM texts WHERE game = id) AS noted
    FROM games WHERE id = ? AND terms IS NOT NULL"""
_SET_TIMES = """UPDATE games SET length = ?, white_left = ?, black_left = ?,
    white_added = ?, black_added = ? WHERE id = ?"""
_SET_RESULT = f"""UPDATE games SET touched = {NEXT_TOUCH}, score = ?, unfinished = ?, result = ?
    WHERE id = ?"""
_PATIENCE_FOR_CLOCKS = 0.25  # The time spent on a move not yet made is worth no frozen window.


class Recorder:
    """A Manager's `keeper`. A new game enters the store with its first move or its adjournment.

    Unless it is `resumable`, a game counts as unfinished only once it is adjourned.
    """

    def __init__(
        self,
        store: Store,
        kind: str,
        seating: dict[str, Any],
        resumed: StoredGame | None = None,
        *,
        resumable: bool = True,
    ) -> None:
        self._resumable = resumable
        self.id = resumed.id if resumed else None
        self._store = store
        self._kind = kind
        self._seating = seating
        self._stored: list[Ply] = list(resumed.game.plies) if resumed else []
        self._in_play = False  # Whether we have stored it as a game without a result.
        self._result: Result | None = None
        self._times: tuple[float, ...] = ()

    def worth_storing(self, game: Game) -> bool:
        """Whether a new game is to enter the store as it now stands."""
        return bool(game.plies or (game.result and game.result.ending is not Ending.ABORTED))

    def created(self, game_id: int) -> None:
        """Called before a new game becomes visible to other programs."""

    def __call__(self, manager: Manager) -> None:
        """Raises `BusyError` at once if the store is locked, unless this is the last chance."""
        game = manager.game
        plies, result = game.plies, game.result
        if self.id is None and not self.worth_storing(game):
            return
        kept = min(len(plies), len(self._stored))
        while kept and plies[kept - 1] is not self._stored[kept - 1]:
            kept -= 1
        changed = not kept == len(plies) == len(self._stored)
        left = manager.clock.left
        times = (left(WHITE), left(BLACK), game.added[WHITE], game.added[BLACK])
        patience = 0.0
        if manager.closed and (changed or result != self._result):
            patience = PATIENCE
        elif manager.closed:
            if times == self._times:
                return
            patience = _PATIENCE_FOR_CLOCKS
        with self._store.transaction(patience) as database:
            row = database.execute(_STANDING, (self.id,)).fetchone()
            if self.id is None or row is None:  # It may have been deleted or damaged in play.
                game_id, kept = self._create(database, manager), 0
            else:
                game_id = self.id
                if row["noted"] and (changed or _score(result) != row["score"]):
                    _set_annotations_aside(database, game_id)
            _write_plies(database, game_id, plies, kept, len(self._stored))
            database.execute(_SET_TIMES, (len(plies), *times, game_id))
            # An ordinary move leaves the indexed columns alone, and so writes two pages, not eight.
            if not (self._in_play and row and changed and not result):
                unfinished = result.ending is Ending.ADJOURNED if result else self._resumable
                database.execute(
                    _SET_RESULT, (_score(result), unfinished, result_json(result), game_id)
                )
        self.id = game.id = game_id
        self._in_play, self._result, self._times = not result, result, times
        self._stored[kept:] = plies[kept:]

    def _create(self, database: sqlite3.Connection, manager: Manager) -> int:
        white, black = manager.seats[WHITE].name, manager.seats[BLACK].name
        started = datetime.now().astimezone().isoformat(timespec="seconds")
        game_id = database.execute(
            "INSERT INTO games (kind, words, white, black, started, touched, score, unfinished,"
            " terms, seating) VALUES (?, ?, ?, ?, ?, 0, '*', 1, ?, ?)",
            (
                self._kind,
                search_words(white, black, started[:10], self._kind),
                white,
                black,
                started,
                terms_json(manager.game.terms),
                json.dumps(self._seating),
            ),
        ).lastrowid
        assert game_id
        self.created(game_id)
        return game_id


def discard(store: Store, game_id: int) -> None:
    """Deletes a record whose moves another now holds. Its annotations stay."""
    with store.transaction() as database:
        _set_annotations_aside(database, game_id)
        database.execute("DELETE FROM games WHERE id = ?", (game_id,))


def _set_annotations_aside(database: sqlite3.Connection, game_id: int) -> None:
    """When play goes on in an annotated game, the annotations become a game of their own."""
    if database.execute("SELECT 1 FROM texts WHERE game = ?", (game_id,)).fetchone():
        columns = "words, length, white, black, started, touched, score"
        copy = database.execute(
            f"INSERT INTO games (kind, unfinished, {columns})"
            f" SELECT ?, 0, {columns} FROM games WHERE id = ?",
            (ANALYSIS, game_id),
        ).lastrowid
        database.execute("UPDATE texts SET game = ? WHERE game = ?", (copy, game_id))
        database.execute("UPDATE fingerprints SET game = ? WHERE game = ?", (copy, game_id))
    database.execute("DELETE FROM fingerprints WHERE game = ?", (game_id,))


def _write_plies(
    database: sqlite3.Connection, game_id: int, plies: list[Ply], kept: int, stored: int
) -> None:
    """Of the `stored` plies, the first `kept` are still right."""
    if kept < stored:
        database.execute("DELETE FROM plies WHERE game = ? AND number >= ?", (game_id, kept))
    database.executemany(
        "INSERT OR REPLACE INTO plies VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)",
        [(game_id, number, *ply_columns(plies[number])) for number in range(kept, len(plies))],
    )


def _score(result: Result | None) -> str:
    return result.score if result else "*"
