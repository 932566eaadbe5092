"""What the server keeps beside its games: accounts and tournaments, in the same database."""

import json
from collections import defaultdict
from dataclasses import asdict, dataclass
from pathlib import Path

from chess import COLORS, Color

from knights.lobby.player import Player
from knights.store import Store, StoredGame
from knights.store.recorder import Recorder
from knights.text.errors import KnightsError
from knights.tournament.tournament import (
    Entrant,
    Fixture,
    Phase,
    System,
    Tournament,
    TournamentConfig,
)

VERSION = 1
KIND = "server"
_SCHEMA = (
    "CREATE TABLE IF NOT EXISTS lobby (version INTEGER NOT NULL)",
    f"INSERT INTO lobby SELECT {VERSION} WHERE NOT EXISTS (SELECT * FROM lobby)",
    """CREATE TABLE IF NOT EXISTS accounts (
        handle TEXT PRIMARY KEY COLLATE NOCASE,
        password TEXT NOT NULL      -- salted and hashed
    )""",
    """CREATE TABLE IF NOT EXISTS tournaments (
        name TEXT PRIMARY KEY COLLATE NOCASE,
        plan TEXT NOT NULL,         -- JSON of Plan
        stage TEXT NOT NULL,
        entrants TEXT NOT NULL      -- JSON of each Entrant
    )""",
    """CREATE TABLE IF NOT EXISTS fixtures (
        tournament TEXT NOT NULL COLLATE NOCASE REFERENCES tournaments ON DELETE CASCADE,
        round INTEGER NOT NULL,
        white TEXT NOT NULL,
        black TEXT,                 -- NULL for a bye
        game INTEGER,
        score TEXT,                 -- 1-0, 0-1, 1/2-1/2, or 0-0 if neither came
        UNIQUE (tournament, round, white)
    )""",
)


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

    def color_of(self, player: Player) -> Color | None:
        """The seat that is this player's. A guest's seat is held by nothing but the name."""
        for color in COLORS:
            holder = self.keys[color] == player.key or not (self.keys[color] or player.computer)
            if holder and self.handles[color].lower() == player.handle.lower():
                return color if player.takes_any_position else None
        return None


class Records:
    def __init__(self, path: Path) -> None:
        self.store = Store(path, durable=False)
        self._adjourned: defaultdict[str, dict[int, Adjourned]] = defaultdict(dict)
        with self.store.transaction() as database:
            database.execute(_SCHEMA[0])
            if database.execute("SELECT * FROM lobby WHERE version > ?", (VERSION,)).fetchone():
                raise KnightsError(f"{path} was written by a newer Knights; upgrade to open it")
            for statement in _SCHEMA[1:]:
                database.execute(statement)
            query = "SELECT id, white, black, seating FROM games WHERE unfinished AND kind = ?"
            for game, white, black, seating in database.execute(query, (KIND,)):
                if keys := json.loads(seating).get("keys"):
                    self.shelve(Adjourned(game, (black, white), tuple(keys)))

    # Accounts.

    def account(self, handle: str) -> StoredAccount | None:
        with self.store.failing_as("read"):
            query = "SELECT handle, password FROM accounts WHERE handle = ?"
            row = self.store.database.execute(query, (handle,)).fetchone()
        return StoredAccount(*row) if row else None

    def save_account(self, account: StoredAccount) -> None:
        with self.store.transaction() as database:
            database.execute(
                "INSERT OR REPLACE INTO accounts VALUES (?, ?)",
                (account.handle, account.password_hash),
            )

    # Games.

    def recorder(
        self, white: Player, black: Player, resumed: StoredGame | None, fixture: Fixture | None
    ) -> Recorder:
        if fixture:
            return _FixtureRecorder(self.store, fixture, resumed)
        return Recorder(self.store, KIND, {"keys": [black.key, white.key]}, resumed)

    def adjourned(self, handle: str) -> list[Adjourned]:
        return list(self._adjourned.get(handle.lower(), {}).values())

    def shelve(self, adjourned: Adjourned) -> None:
        for handle in adjourned.handles:
            self._adjourned[handle.lower()][adjourned.game] = adjourned

    def unshelve(self, resumed: StoredGame) -> None:
        for handle in (resumed.white, resumed.black):
            self._adjourned[handle.lower()].pop(resumed.id, None)

    # Tournaments.

    def tournaments(self) -> list[Tournament]:
        found = {}
        with self.store.failing_as("read"):
            for name, plan, stage, entrants in self.store.database.execute(
                "SELECT * FROM tournaments ORDER BY rowid"
            ):
                fields = json.loads(plan)
                found[name] = Tournament(
                    name,
                    TournamentConfig(**{**fields, "system": System(fields["system"])}),
                    Phase(stage),
                    [Entrant(**entrant) for entrant in json.loads(entrants)],
                )
            for row in self.store.database.execute("SELECT * FROM fixtures ORDER BY rowid"):
                found[row["tournament"]].fixtures.append(Fixture(*row))
        return list(found.values())

    def save_tournament(self, tournament: Tournament, *changed: Fixture) -> None:
        entrants = json.dumps([vars(entrant) for entrant in tournament.entrants])
        with self.store.transaction() as database:
            database.execute(
                "INSERT INTO tournaments VALUES (?, ?, ?, ?) ON CONFLICT DO UPDATE"
                " SET stage = excluded.stage, entrants = excluded.entrants",
                (tournament.name, json.dumps(asdict(tournament.plan)), tournament.stage, entrants),
            )
            database.executemany(
                "INSERT INTO fixtures VALUES (:tournament, :round, :white, :black, :game, :score)"
                " ON CONFLICT DO UPDATE SET game = excluded.game, score = excluded.score",
                map(vars, changed),
            )

    def delete_tournament(self, tournament: Tournament) -> None:
        with self.store.transaction() as database:
            database.execute("DELETE FROM tournaments WHERE name = ?", (tournament.name,))


class _FixtureRecorder(Recorder):
    """Ties a game to its fixture in the transaction that first stores it."""

    def __init__(self, store: Store, fixture: Fixture, resumed: StoredGame | None) -> None:
        super().__init__(store, KIND, {"tournament": fixture.tournament}, resumed)
        self._database = store.database
        self._fixture = fixture

    def created(self, game_id: int) -> None:
        fixture = self._fixture
        self._database.execute(
            "UPDATE fixtures SET game = ? WHERE tournament = ? AND round = ? AND white = ?",
            (game_id, fixture.tournament, fixture.round, fixture.white),
        )
