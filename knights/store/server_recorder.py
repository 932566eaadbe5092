"""Stores a server's games: an ordinary move with one statement, in half a transaction's time."""

import sqlite3
from pathlib import Path
from typing import Any

from chess import BLACK, WHITE

from knights.game import Game
from knights.game.result import Ending
from knights.manager import Manager
from knights.store.migrations import Schema
from knights.store.played import ply_columns
from knights.store.recorder import Recorder
from knights.store.store import Store, StoredGame
from knights.tournament.tournament import Fixture

KIND = "server"
ONLY_SEATED = "unfinished AND length = 0 AND result IS NULL"

_PLY = ("game", "number", "move", "spent", "clock", "book", "score", "depth", "added")
_COLUMNS = (*_PLY, "white_left", "black_left")
_SHORTCUT = f"""
    CREATE TEMP VIEW next_ply AS SELECT {", ".join(f"0 AS {name}" for name in _COLUMNS)};
    CREATE TEMP TRIGGER add_ply INSTEAD OF INSERT ON next_ply BEGIN
        INSERT INTO plies VALUES ({", ".join(f"new.{name}" for name in _PLY)});
        UPDATE games SET length = new.number + 1, white_left = new.white_left,
            black_left = new.black_left WHERE id = new.game;
    END"""
_ADD_PLY = f"INSERT INTO next_ply VALUES ({', '.join('?' * len(_COLUMNS))})"


class ServerStore(Store):
    def __init__(self, path: Path, extension: Schema) -> None:
        super().__init__(path, durable=False, private=True, extension=extension)
        with self.failing_as("open"):
            self.database.execute("PRAGMA temp_store = MEMORY")
            self.database.executescript(_SHORTCUT)

    def delete_game(self, game_id: int, fixture: Fixture | None) -> None:
        with self.transaction(0.0) as database:
            database.execute("DELETE FROM games WHERE id = ?", (game_id,))
            if fixture:
                _tie(database, fixture, None)

    def delete_only_seated(self) -> None:
        """The games that were waiting for their first move when the server was killed."""
        games = f"SELECT id FROM games WHERE {ONLY_SEATED}"
        with self.transaction() as database:
            database.execute(f"UPDATE fixtures SET game = NULL WHERE game IN ({games})")
            database.execute(f"DELETE FROM games WHERE {ONLY_SEATED}")

    def add_ply(self, values: tuple[object, ...]) -> bool:
        """False, with nothing changed, after any failure. A transaction will find its cause."""
        try:
            self._wait_for_locks(0.0)
            self.database.execute(_ADD_PLY, values)
        except sqlite3.Error:
            return False
        return True


class ServerRecorder(Recorder):
    """Nobody annotates a server's games, so a move that only follows the last needs no checks.

    A game is stored as it is seated, since all of a round's first moves come at once. If it is then
    aborted without a move, it is deleted.
    """

    def __init__(
        self,
        store: ServerStore,
        seating: dict[str, Any],
        resumed: StoredGame | None,
        fixture: Fixture | None,
    ) -> None:
        super().__init__(store, KIND, seating, resumed)
        self._server_store = store
        self._fixture = fixture
        self._unwanted: int | None = None  # Still to be deleted.
        self._settled: tuple[float, ...] = ()  # Takebacks and added time, as last stored.

    def __call__(self, manager: Manager) -> None:
        game, count = manager.game, len(self._stored)
        settled = game.takebacks, *game.added
        if len(game.plies) == count + 1 and settled == self._settled and self._in_play:
            ply, left = game.plies[-1], manager.clock.left
            values = self.id, count, *ply_columns(ply), left(WHITE), left(BLACK)
            if not game.result and self._server_store.add_ply(values):
                self._stored.append(ply)
                return
        if not game.plies and game.result and game.result.ending is Ending.ABORTED:
            self._unwanted, self.id = self._unwanted or self.id, None
            if self._unwanted:
                self._server_store.delete_game(self._unwanted, self._fixture)
                self._unwanted = None
            return
        super().__call__(manager)
        self._settled = settled

    def worth_storing(self, game: Game) -> bool:
        return True

    def created(self, game_id: int) -> None:
        """Ties a game to its fixture in the transaction that first stores it."""
        if self._fixture:
            _tie(self._store.database, self._fixture, game_id)


def _tie(database: sqlite3.Connection, fixture: Fixture, game_id: int | None) -> None:
    database.execute(
        "UPDATE fixtures SET game = ? WHERE tournament = ? AND round = ? AND white = ?",
        (game_id, fixture.tournament, fixture.round, fixture.white),
    )
