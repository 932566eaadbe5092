"""What a server keeps beside its games: accounts, guests' codes, tournaments, directors' acts."""

import json
import sqlite3
from collections.abc import Iterator
from contextlib import closing, suppress
from dataclasses import asdict, dataclass
from pathlib import Path

import msgspec
from chess import COLORS, Color

from knights.game.result import Result
from knights.store.migrations import Migration, Schema
from knights.store.played import result_json
from knights.store.server_recorder import KIND, ONLY_SEATED, ServerRecorder, ServerStore
from knights.store.store import Store, StoredGame
from knights.tournament.tournament import (
    Act,
    Entrant,
    Fixture,
    Phase,
    Steering,
    System,
    Tournament,
    TournamentConfig,
)

_FIRST = Migration(
    tables=(
        """CREATE TABLE accounts (
            handle TEXT PRIMARY KEY COLLATE NOCASE,
            password TEXT NOT NULL      -- salted and hashed
        )""",
        """CREATE TABLE tournaments (
            name TEXT PRIMARY KEY COLLATE NOCASE,
            plan TEXT NOT NULL,         -- JSON of TournamentConfig
            stage TEXT NOT NULL,
            entrants TEXT NOT NULL      -- JSON of each Entrant
        )""",
        """CREATE TABLE fixtures (
            tournament TEXT NOT NULL COLLATE NOCASE REFERENCES tournaments ON DELETE CASCADE,
            round INTEGER NOT NULL,
            white TEXT NOT NULL,
            black TEXT,                 -- NULL for a bye
            game INTEGER,
            score TEXT,                 -- 1-0, 0-1, 1/2-1/2, or 0-0 if neither came
            UNIQUE (tournament, round, white)
        )""",
    )
)
_REJOINING = Migration(
    tables=(
        """CREATE TABLE guests (
            handle TEXT PRIMARY KEY COLLATE NOCASE,
            code TEXT NOT NULL          -- the rejoin code, hashed
        )""",
        "CREATE INDEX games_by_white ON games (white COLLATE NOCASE)",
        "CREATE INDEX games_by_black ON games (black COLLATE NOCASE)",
    )
)
_CLUB = Migration(
    tables=(
        "ALTER TABLE tournaments ADD COLUMN steering TEXT NOT NULL DEFAULT '{}'",
        """CREATE TABLE acts (
            tournament TEXT NOT NULL COLLATE NOCASE,
            time TEXT NOT NULL,         -- UTC
            director TEXT NOT NULL,
            deed TEXT NOT NULL
        )""",
        "CREATE INDEX acts_by_tournament ON acts (tournament)",
        """CREATE TABLE ratings (
            handle TEXT NOT NULL,       -- in lower case
            variant TEXT NOT NULL,
            rating REAL NOT NULL,
            deviation REAL NOT NULL,
            volatility REAL NOT NULL,
            time REAL NOT NULL,         -- of the last game, in seconds since 1970
            PRIMARY KEY (handle, variant)
        )""",
        """CREATE TABLE rated_games (
            game INTEGER NOT NULL UNIQUE,
            variant TEXT NOT NULL,
            white TEXT NOT NULL,
            black TEXT NOT NULL,
            score TEXT NOT NULL,        -- as a director has corrected it
            time REAL NOT NULL
        )""",
    )
)
_EVENT_IDS = Migration(
    tables=("ALTER TABLE tournaments ADD COLUMN id TEXT NOT NULL DEFAULT ''",),
    rows=("UPDATE tournaments SET id = lower(hex(randomblob(8))) WHERE id = ''",),
)
SERVER = Schema(migrations=(_FIRST, _REJOINING, _CLUB, _EVENT_IDS), version_table="lobby")
_CHECKPOINT = "PRAGMA wal_checkpoint(PASSIVE)"


@dataclass(frozen=True, slots=True)
class StoredAccount:
    handle: str
    password_hash: str


@dataclass(frozen=True, slots=True)
class Adjourned:
    """A casual game that waits to be resumed. Handles and keys are by colour."""

    game: int
    handles: tuple[str, str]
    keys: tuple[str | None, str | None]

    def seats(self) -> Iterator[tuple[Color, str, str | None]]:
        return ((color, self.handles[color], self.keys[color]) for color in COLORS)


class Records:
    """A server's file, which only its owner can read."""

    def __init__(self, path: Path) -> None:
        self.store = ServerStore(path, SERVER)
        self.store.delete_only_seated()
        self._adjourned: dict[str, dict[int, Adjourned]] = {}  # By handle, in lower case.
        query = "SELECT id, white, black, seating FROM games WHERE unfinished AND kind = ?"
        for game, white, black, seating in self._read(query, KIND):
            if keys := json.loads(seating).get("keys"):
                self.list_adjourned(Adjourned(game, (black, white), tuple(keys)))

    def _read(self, query: str, *values: object) -> list[sqlite3.Row]:
        with self.store.failing_as("read"):
            return self.store.database.execute(query, values).fetchall()

    def _write(self, statement: str, *values: object) -> None:
        with self.store.transaction() as database:
            database.execute(statement, values)

    # Accounts and guests.

    def account(self, handle: str) -> StoredAccount | None:
        rows = self._read("SELECT handle, password FROM accounts WHERE handle = ?", handle)
        return StoredAccount(*rows[0]) if rows else None

    def account_handles(self) -> list[str]:
        return [row["handle"] for row in self._read("SELECT handle FROM accounts")]

    def save_account(self, account: StoredAccount) -> None:
        statement = "INSERT OR REPLACE INTO accounts VALUES (?, ?)"
        self._write(statement, account.handle, account.password_hash)

    def guest_codes(self) -> dict[str, str]:
        """The digests, by handle in lower case."""
        return {row["handle"].lower(): row["code"] for row in self._read("SELECT * FROM guests")}

    def save_guest_code(self, handle: str, digest: str) -> None:
        self._write("INSERT OR REPLACE INTO guests VALUES (?, ?)", handle, digest)

    def delete_guest_code(self, handle: str) -> None:
        self._write("DELETE FROM guests WHERE handle = ?", handle)

    # Games.

    def recorder(
        self,
        keys: tuple[str, str],
        ratings: tuple[int | None, int | None],
        resumed: StoredGame | None,
        fixture: Fixture | None,
        rated_as: str,
    ) -> ServerRecorder:
        """`keys` and `ratings` are by colour. `rated_as` is a rated game's variant."""
        rated = {"rated": rated_as, "ratings": ratings} if rated_as else {}
        seating = {"tournament": fixture.tournament} if fixture else {"keys": keys}
        return ServerRecorder(self.store, {**seating, **rated}, resumed, fixture)

    def overruled(self, fixture: Fixture | None) -> list[tuple[int, str]]:
        """The games that lack their fixture's score, each with that score: this one's, or all."""
        query = (
            "SELECT game, fixtures.score FROM fixtures JOIN games ON id = game"
            " WHERE fixtures.score IS NOT NULL"
            " AND (unfinished OR games.score != replace(fixtures.score, '0-0', '*'))"
        )
        if fixture:
            one = f"{query} AND tournament = ? AND round = ? AND fixtures.white = ?"
            rows = self._read(one, fixture.tournament, fixture.round, fixture.white)
        else:
            rows = self._read(query)
        return [(game, score) for game, score in rows]

    def set_result(self, game: int, result: Result) -> None:
        statement = "UPDATE games SET score = ?, result = ?, unfinished = 0 WHERE id = ?"
        self._write(statement, result.score, result_json(result), game)

    def adjourned(self, handle: str) -> list[Adjourned]:
        return list(self._adjourned.get(handle.lower(), {}).values())

    def adjourned_keys(self, handle: str) -> set[str | None]:
        """The keys to this name's seats in adjourned games."""
        seats = (seat for game in self.adjourned(handle) for seat in game.seats())
        return {key for _color, holder, key in seats if holder.lower() == handle.lower()}

    def adjourned_handles(self) -> set[str]:
        games = (game for own in self._adjourned.values() for game in own.values())
        return {handle for game in games for handle in game.handles}

    def list_adjourned(self, adjourned: Adjourned) -> None:
        for handle in adjourned.handles:
            self._adjourned.setdefault(handle.lower(), {})[adjourned.game] = adjourned

    def unlist_adjourned(self, resumed: StoredGame) -> None:
        for handle in (resumed.white, resumed.black):
            self._adjourned.get(handle.lower(), {}).pop(resumed.id, None)

    # Tournaments.

    def tournaments(self) -> list[Tournament]:
        found = {}
        rows = self._read("SELECT * FROM tournaments ORDER BY rowid")
        for name, plan, stage, entrants, steering, event_id in rows:
            fields = json.loads(plan)
            found[name] = Tournament(
                name,
                TournamentConfig(**{**fields, "system": System(fields["system"])}),
                Phase(stage),
                [Entrant(**entrant) for entrant in json.loads(entrants)],
                steering=msgspec.json.decode(steering, type=Steering),
                id=event_id,
            )
        for row in self._read("SELECT * FROM fixtures ORDER BY rowid"):
            found[row["tournament"]].fixtures.append(Fixture(*row))
        return list(found.values())

    def save_tournament(
        self, tournament: Tournament, *changed: Fixture, act: Act | None = None
    ) -> None:
        plan, steering = (
            json.dumps(asdict(tournament.plan)),
            json.dumps(asdict(tournament.steering)),
        )
        entrants = json.dumps([vars(entrant) for entrant in tournament.entrants])
        with self.store.transaction() as database:
            database.execute(
                "INSERT INTO tournaments VALUES (?, ?, ?, ?, ?, ?) ON CONFLICT DO UPDATE"
                " SET stage = excluded.stage, entrants = excluded.entrants,"
                " steering = excluded.steering",
                (tournament.name, plan, tournament.stage, entrants, steering, tournament.id),
            )
            database.executemany(
                "INSERT INTO fixtures VALUES (:tournament, :round, :white, :black, :game, :score)"
                " ON CONFLICT DO UPDATE SET game = excluded.game, score = excluded.score",
                map(vars, changed),
            )
            if act:
                _note(database, tournament, act)

    def delete_tournament(self, tournament: Tournament, act: Act) -> None:
        with self.store.transaction() as database:
            database.execute("DELETE FROM tournaments WHERE name = ?", (tournament.name,))
            _note(database, tournament, act)

    def acts(self, tournament: Tournament, most: int) -> list[tuple[str, Act]]:
        """The latest, oldest first, each with its time."""
        query = "SELECT * FROM acts WHERE tournament = ? ORDER BY rowid DESC LIMIT ?"
        rows = self._read(query, tournament.name, most)
        return [(row["time"], Act(row["director"], row["deed"])) for row in reversed(rows)]


def _note(database: sqlite3.Connection, tournament: Tournament, act: Act) -> None:
    values = tournament.name, act.director, act.deed
    database.execute("INSERT INTO acts VALUES (?, datetime('now'), ?, ?)", values)


class WriteLog:
    """Takes the copying of the write-ahead log into the database away from commits.

    A failure is ignored: the log keeps everything, and a full disk shows at the next move.
    """

    def __init__(self, store: Store) -> None:
        self._store = store
        store.database.execute("PRAGMA wal_autocheckpoint = 0")

    @property
    def changes(self) -> int:
        return self._store.database.total_changes

    def copy_aside(self) -> int:
        """On a connection of its own, so on any thread. Returns the pages in the log."""
        with suppress(sqlite3.Error), closing(sqlite3.connect(self._store.path)) as database:
            return int(database.execute(_CHECKPOINT).fetchone()[1])
        return 0

    def copy_rest(self) -> None:
        with suppress(sqlite3.Error):
            self._store.database.execute(_CHECKPOINT)


def open_for_reading(path: Path) -> Store:
    return Store(path, durable=False, reading=True, extension=SERVER)


def game_ids(store: Store) -> list[int]:
    """Oldest first."""
    query = f"SELECT id FROM games WHERE NOT ({ONLY_SEATED}) ORDER BY id"
    with store.failing_as("read"):
        return [row["id"] for row in store.database.execute(query)]


def fixture_scores(store: Store) -> dict[int, str]:
    """By game. A director may have set one that is not the game's own."""
    query = "SELECT game, score FROM fixtures WHERE game IS NOT NULL AND score IS NOT NULL"
    with store.failing_as("read"):
        return dict(map(tuple, store.database.execute(query)))
