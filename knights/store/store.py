"""Stored games: an SQLite file that holds every move from the moment it is played."""

import json
import os
import sqlite3
import unicodedata
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from chess import Move

from knights.files.folders import data_folder
from knights.game import Game, Terms
from knights.game.result import Ending, Result
from knights.game.thought import Thought
from knights.game.timecontrol import Stage, TimeControl
from knights.game.variant import CHESS960, STANDARD
from knights.text.errors import KnightsError

VERSION = 1
UNPLAYED = IMPORTED, ANALYSIS = "imported", "analysis"  # Kinds that are only a text.
PLAYED = f"kind NOT IN {UNPLAYED}"
_SCHEMA = (
    """CREATE TABLE games (
        id INTEGER PRIMARY KEY AUTOINCREMENT,
        kind TEXT NOT NULL,         -- local, fics or server: where it was played; or UNPLAYED
        words TEXT NOT NULL,        -- what a search looks through: see `search_words`
        event TEXT NOT NULL DEFAULT '',
        length INTEGER NOT NULL DEFAULT 0,  -- plies in the main line
        white TEXT NOT NULL,
        black TEXT NOT NULL,
        started TEXT NOT NULL,      -- ISO 8601, local time with its offset; if imported, as known
        touched INTEGER NOT NULL,   -- orders games by last change, whatever the system clock does
        score TEXT NOT NULL,        -- 1-0, 0-1, 1/2-1/2 or *
        unfinished INTEGER NOT NULL,
        result TEXT,                -- JSON of Result
        terms TEXT,                 -- JSON of Terms; NULL if imported
        seating TEXT,               -- JSON: what its host needs to seat the players again
        white_left REAL,
        black_left REAL
    )""",
    # It holds all that a search reads, in the order of the results.
    "CREATE INDEX games_by_touch ON games (touched DESC, id, kind, unfinished, score, words)",
    "CREATE INDEX unfinished_games ON games (kind, touched) WHERE unfinished",
    # Play never has to look through a large import.
    f"CREATE INDEX played_games ON games (touched) WHERE {PLAYED}",
    """CREATE TABLE plies (
        game INTEGER NOT NULL REFERENCES games ON DELETE CASCADE,
        number INTEGER NOT NULL,
        move TEXT NOT NULL,
        spent REAL NOT NULL,
        clock REAL NOT NULL,
        book INTEGER NOT NULL,
        score INTEGER,
        depth INTEGER,
        PRIMARY KEY (game, number)
    ) WITHOUT ROWID""",
    # An imported game, or a played one with its annotations.
    """CREATE TABLE texts (
        game INTEGER PRIMARY KEY REFERENCES games ON DELETE CASCADE,
        pgn TEXT NOT NULL
    )""",
    # Each form that a game has had, so that importing any of them again adds nothing.
    """CREATE TABLE fingerprints (
        fingerprint BLOB PRIMARY KEY,
        game INTEGER NOT NULL REFERENCES games ON DELETE CASCADE
    ) WITHOUT ROWID""",
    "CREATE INDEX fingerprints_by_game ON fingerprints (game)",
)
NEXT_TOUCH = "(SELECT coalesce(max(touched), 0) + 1 FROM games)"
_STROKED_LETTERS = str.maketrans("øłđı", "oldi")  # Unicode does not take these apart.


@dataclass
class StoredGame:
    id: int
    kind: str
    white: str
    black: str
    started: str
    game: Game  # Its result is None if it was adjourned or broken off.
    white_left: float
    black_left: float
    seating: dict[str, Any]


class Store:
    """With `durable`, a stored move survives a power cut; without, it survives `kill -9`.

    Opened for `reading`, it may lie in a read-only folder, as a backup does.
    """

    def __init__(
        self, path: Path | None = None, *, durable: bool = True, reading: bool = False
    ) -> None:
        self.path = path or data_folder() / "games.sqlite"
        with self.failing_as("open"):
            self.path.parent.mkdir(parents=True, exist_ok=True)
            frozen = reading and _is_frozen(self.path)
            address = f"{self.path.absolute().as_uri()}?immutable=1" if frozen else self.path
            self.database = sqlite3.connect(address, isolation_level=None, uri=frozen)
            self.database.row_factory = sqlite3.Row
            self._prepare(durable)

    def close(self) -> None:
        self.database.close()

    @contextmanager
    def failing_as(self, verb: str) -> Iterator[None]:
        try:
            yield
        except (sqlite3.Error, OSError) as error:
            raise KnightsError(f"cannot {verb} the stored games in {self.path}: {error}") from error

    @contextmanager
    def transaction(self) -> Iterator[sqlite3.Connection]:
        with self.failing_as("write to"), self.database:
            self.database.execute("BEGIN IMMEDIATE")
            yield self.database

    def unfinished(self, kind: str) -> list[int]:
        """The games that can be resumed, the one played last first."""
        with self.failing_as("read"):
            query = "SELECT id FROM games WHERE unfinished AND kind = ? ORDER BY touched DESC"
            return [row["id"] for row in self.database.execute(query, (kind,))]

    def undecided(self, kind: str, limit: int) -> list[int]:
        """The latest games that are unfinished, or were broken off with no promise of resuming."""
        with self.failing_as("read"):
            query = (
                f"SELECT id FROM games WHERE {PLAYED} AND kind = ?"
                " AND (unfinished OR result IS NULL) ORDER BY touched DESC LIMIT ?"
            )
            return [row["id"] for row in self.database.execute(query, (kind, limit))]

    def last_played(self, kind: str) -> int | None:
        """The game of this kind that changed last, finished or not."""
        with self.failing_as("read"):
            query = f"SELECT id FROM games WHERE {PLAYED} AND kind = ? ORDER BY touched DESC"
            row = self.database.execute(f"{query} LIMIT 1", (kind,)).fetchone()
        return row["id"] if row else None

    def load(self, game_id: int) -> StoredGame:
        check_id(game_id)
        with self.failing_as("read"), self.database:
            self.database.execute("BEGIN")
            row = self.database.execute("SELECT * FROM games WHERE id = ?", (game_id,)).fetchone()
            query = "SELECT * FROM plies WHERE game = ? ORDER BY number"
            plies = self.database.execute(query, (game_id,)).fetchall()
        if row is None:
            raise no_such_game(game_id)
        if row["kind"] in UNPLAYED:
            raise KnightsError(f"game {game_id} was not played here, so it cannot be resumed")
        game = Game(_terms(json.loads(row["terms"])))
        for stored in plies:
            ply = game.push(Move.from_uci(stored["move"]))
            ply.spent, ply.clock, ply.book = stored["spent"], stored["clock"], bool(stored["book"])
            if stored["score"] is not None:
                ply.thought = Thought(stored["score"], stored["depth"])
        game.time_left = row["white_left"], row["black_left"]
        if row["result"] and not row["unfinished"]:
            result = json.loads(row["result"])
            game.result = Result(**{**result, "ending": Ending(result["ending"])})
        return StoredGame(
            game_id, row["kind"], row["white"], row["black"], row["started"], game,
            row["white_left"], row["black_left"], json.loads(row["seating"]),
        )  # fmt: skip

    def _prepare(self, durable: bool) -> None:
        if self._version() > VERSION:
            raise KnightsError(f"{self.path} was written by a newer Knights; upgrade to open it")
        self._use_write_ahead_log()
        self.database.execute(f"PRAGMA fullfsync = {durable}")  # macOS's plain fsync stops short.
        self.database.execute(f"PRAGMA synchronous = {'FULL' if durable else 'NORMAL'}")
        self.database.execute("PRAGMA foreign_keys = ON")
        if not self._version():
            with self.transaction() as database:
                if not self._version():  # Another Knights may have come first.
                    for statement in _SCHEMA:
                        database.execute(statement)
                    database.execute(f"PRAGMA user_version = {VERSION}")

    def _use_write_ahead_log(self) -> None:
        """The switch does not wait for a lock, so two first opens at once must take turns."""
        while True:
            try:
                self.database.execute("PRAGMA journal_mode = WAL")
                return
            except sqlite3.OperationalError as error:
                if error.sqlite_errorcode != sqlite3.SQLITE_BUSY:
                    raise
            with self.transaction():  # This waits for the other writer, or times out.
                pass

    def _version(self) -> int:
        return int(self.database.execute("PRAGMA user_version").fetchone()[0])


def search_words(*texts: str) -> str:
    """Without case or accents, so that "muller" finds Müller."""
    text = " ".join(texts).casefold()
    if text.isascii():
        return text
    letters = unicodedata.normalize("NFKD", text.translate(_STROKED_LETTERS))
    return "".join(letter for letter in letters if not unicodedata.combining(letter))


def no_such_game(game_id: int) -> KnightsError:
    return KnightsError(f"there is no game {game_id}; `knights games list` shows them")


def check_id(game_id: int) -> None:
    """SQLite cannot even be asked about a number beyond 64 bits."""
    if not 0 < game_id < 2**63:
        raise no_such_game(game_id)


def _is_frozen(path: Path) -> bool:
    """Even to read, SQLite makes a log beside the file, unless told that nothing will change."""
    return (
        path.exists() and not os.access(path.parent, os.W_OK) and not Path(f"{path}-wal").exists()
    )


def _terms(fields: dict[str, Any]) -> Terms:
    for name in ("white_clock", "black_clock"):
        stages = tuple(Stage(**stage) for stage in fields[name]["stages"])
        fields[name] = TimeControl(**{**fields[name], "stages": stages})
    variant = CHESS960 if fields.pop("chess960") else STANDARD
    return Terms(**fields, variant=variant)
