"""Writes a game to the store as it is played."""

import json
import sqlite3
from dataclasses import asdict
from datetime import datetime
from typing import Any

from chess import BLACK, WHITE

from knights.game import Ply, Terms
from knights.game.result import Ending
from knights.manager import Manager
from knights.store.store import ANALYSIS, NEXT_TOUCH, Store, StoredGame, search_words

_STANDING = """SELECT score, EXISTS (SELECT 1 FROM fingerprints WHERE game = id)
    OR EXISTS (SELECT 1 FROM texts WHERE game = id) AS noted FROM games WHERE id = ?"""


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

    def created(self, game_id: int) -> None:
        """Called before a new game becomes visible to other programs."""

    def __call__(self, manager: Manager) -> None:
        plies, result = manager.game.plies, manager.game.result
        if self.id is None and not plies and (not result or result.ending is Ending.ABORTED):
            return
        kept = min(len(plies), len(self._stored))
        while kept and plies[kept - 1] is not self._stored[kept - 1]:
            kept -= 1
        score = result.score if result else "*"
        only_added = kept == len(self._stored)
        changed = kept < len(plies) or not only_added
        with self._store.transaction() as database:
            row = database.execute(_STANDING, (self.id,)).fetchone()
            if self.id is None or row is None:  # It may have been deleted while it was in play.
                game_id, kept = self._create(database, manager), 0
            else:
                game_id = self.id
                if row["noted"] and (changed or score != row["score"]):
                    _set_annotations_aside(database, game_id)
            if not only_added:
                database.execute(
                    "DELETE FROM plies WHERE game = ? AND number >= ?", (game_id, kept)
                )
            database.executemany(
                "INSERT OR REPLACE INTO plies VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
                [(game_id, number, *_columns(plies[number])) for number in range(kept, len(plies))],
            )
            database.execute(
                "UPDATE games SET length = ?, white_left = ?, black_left = ? WHERE id = ?",
                (len(plies), manager.clock.left(WHITE), manager.clock.left(BLACK), game_id),
            )
            # An ordinary move leaves the indexed columns alone, and so writes two pages, not eight.
            if not (self._in_play and row and changed and not result):
                unfinished = result.ending is Ending.ADJOURNED if result else self._resumable
                database.execute(
                    f"UPDATE games SET touched = {NEXT_TOUCH}, score = ?, unfinished = ?,"
                    " result = ? WHERE id = ?",
                    (score, unfinished, result and json.dumps(asdict(result)), game_id),
                )
        self.id, self._in_play = game_id, not result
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
                json.dumps(_terms_fields(manager.game.terms)),
                json.dumps(self._seating),
            ),
        ).lastrowid
        assert game_id
        self.created(game_id)
        return game_id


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


def _columns(ply: Ply) -> tuple[object, ...]:
    score, depth = (ply.thought.score, ply.thought.depth) if ply.thought else (None, None)
    return ply.uci, ply.spent, ply.clock, ply.book, score, depth


def _terms_fields(terms: Terms) -> dict[str, Any]:
    fields = asdict(terms)
    fields["chess960"] = fields.pop("variant")["shuffled"]
    return fields
