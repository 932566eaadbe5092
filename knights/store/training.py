"""What training remembers. It has a file of its own, so that it outlives any game or repair."""

from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from enum import StrEnum
from pathlib import Path
from typing import Any, NamedTuple

from knights.files.folders import data_folder
from knights.store.database import PATIENCE, DamagedError, Database, damaged_name
from knights.store.migrations import Migration, Schema
from knights.text.errors import KnightsError
from knights.text.language import _

MISTAKES_DECK = 1
_FIRST_TABLES = (
    """CREATE TABLE decks (
        id INTEGER PRIMARY KEY AUTOINCREMENT,
        kind TEXT NOT NULL,
        name TEXT NOT NULL,
        source TEXT NOT NULL,       -- the file's full path: importing it again updates the deck
        white INTEGER NOT NULL,     -- whether a repertoire is White's
        size INTEGER NOT NULL DEFAULT 0,
        level INTEGER NOT NULL DEFAULT 1200,    -- the rating of the next new puzzle
        UNIQUE (kind, source, white)
    )""",
    "INSERT INTO decks (id, kind, name, source, white) VALUES (1, 'mistakes', '', '', 1)",
    """CREATE TABLE cards (
        id INTEGER PRIMARY KEY AUTOINCREMENT,
        deck INTEGER NOT NULL REFERENCES decks ON DELETE CASCADE,
        position INTEGER NOT NULL,  -- a 64-bit hash
        exercise TEXT NOT NULL,     -- JSON of Exercise
        rating INTEGER NOT NULL,    -- 0 if it has none
        player TEXT NOT NULL,       -- who made a mistake
        memory TEXT,                -- JSON of the scheduler's card; NULL until it is first tried
        due REAL,
        UNIQUE (deck, position)
    )""",
    "CREATE INDEX due_cards ON cards (deck, due) WHERE due IS NOT NULL",
    "CREATE INDEX new_cards ON cards (deck, rating) WHERE due IS NULL",
    # Every position of a repertoire, whoever is to move.
    """CREATE TABLE lines (
        deck INTEGER NOT NULL REFERENCES decks ON DELETE CASCADE,
        position INTEGER NOT NULL,
        moves TEXT NOT NULL,
        PRIMARY KEY (deck, position)
    ) WITHOUT ROWID""",
    # By a hash of the reviewed game's text and side, so that each is read once.
    "CREATE TABLE findings (digest INTEGER PRIMARY KEY, player TEXT NOT NULL, json TEXT NOT NULL)",
    "CREATE TABLE own_names (name TEXT PRIMARY KEY)",
    "CREATE TABLE review_queue (place INTEGER PRIMARY KEY, game INTEGER NOT NULL UNIQUE)",
)
TRAINING = Schema((Migration(_FIRST_TABLES),))
_ADD_CARD = "INSERT INTO cards (deck, position, exercise, rating, player) VALUES (?, ?, ?, ?, ?)"
RECOUNT = "UPDATE decks SET size = (SELECT count(*) FROM cards WHERE deck = decks.id) WHERE id = ?"
_CARD = "SELECT id, deck, exercise, rating, memory FROM cards"
_REMOVED_AT_ONCE = 5_000


class DeckKind(StrEnum):
    MISTAKES = "mistakes"
    PUZZLES = "puzzles"
    REPERTOIRE = "repertoire"


class Deck(NamedTuple):
    id: int
    kind: DeckKind
    name: str
    white: bool
    level: int
    size: int
    due: int
    new: int


class NewCard(NamedTuple):
    position: int
    exercise: str
    rating: int = 0
    player: str = ""


class StoredCard(NamedTuple):
    id: int
    deck: int
    exercise: str
    rating: int
    memory: str | None


def training_file() -> Path:
    return data_folder() / "training.sqlite"


class TrainingStore(Database):
    def __init__(self, path: Path | None = None) -> None:
        super().__init__(path or training_file(), PATIENCE)
        self.repairable = self.path == training_file()
        try:
            self.open((TRAINING,), durable=False, reading=False, private=False)
        except DamagedError as error:
            kept_as = damaged_name(self.path)
            for suffix in ("", "-wal", "-shm"):
                with self.failing_as("repair"), suppress(FileNotFoundError):
                    Path(f"{self.path}{suffix}").rename(f"{kept_as}{suffix}")
            message = _("The damaged training file is set aside as {path}. Try again.")
            raise KnightsError(message.format(path=kept_as)) from error

    # Decks.

    def decks(self, now: float) -> list[Deck]:
        tried = "SELECT count(*) FROM cards WHERE deck = decks.id AND due"
        select = f"""SELECT id, kind, name, white, level, size, ({tried} <= ?),
            size - ({tried} IS NOT NULL) FROM decks ORDER BY id"""
        return [
            Deck(deck, DeckKind(kind), name, bool(white), *numbers)
            for deck, kind, name, white, *numbers in self._rows(select, now)
        ]

    def deck_for(self, kind: DeckKind, name: str, source: str, white: bool = True) -> int:
        """The deck of this file, which is made if need be."""
        with self.transaction() as database:
            database.execute(
                "INSERT OR IGNORE INTO decks (kind, name, source, white) VALUES (?, ?, ?, ?)",
                (kind, name, source, white),
            )
            select = "SELECT id FROM decks WHERE kind = ? AND source = ? AND white = ?"
            return int(database.execute(select, (kind, source, white)).fetchone()[0])

    def shrink_deck(self, deck: int) -> bool:
        """One short step of removing it. False once it has gone."""
        with self.transaction() as database:
            removed = database.execute(
                "DELETE FROM cards WHERE id IN (SELECT id FROM cards WHERE deck = ? LIMIT ?)",
                (deck, _REMOVED_AT_ONCE),
            ).rowcount
            database.execute("UPDATE decks SET size = size - ? WHERE id = ?", (removed, deck))
            if not removed and deck != MISTAKES_DECK:
                database.execute("DELETE FROM decks WHERE id = ?", (deck,))
            return removed > 0

    # Cards.

    def add_cards(self, deck: int, cards: Iterable[NewCard]) -> int:
        """Returns how many were new."""
        with self.transaction():
            return self._add_cards(deck, cards)

    def due_card(self, deck: int, now: float) -> StoredCard | None:
        rows = self._rows(f"{_CARD} WHERE deck = ? AND due <= ? ORDER BY due LIMIT 1", deck, now)
        return StoredCard(*rows[0]) if rows else None

    def new_card(self, deck: int, level: int) -> StoredCard | None:
        """The one rated nearest to `level`; without ratings, the first that was added."""
        new = "deck = ? AND due IS NULL"
        below = f"SELECT max(rating) FROM cards WHERE {new} AND rating <= ?"
        above = f"SELECT min(rating) FROM cards WHERE {new} AND rating > ?"
        found = [self._rows(select, deck, level)[0][0] for select in (below, above)]
        ratings = [rating for rating in found if rating is not None]
        nearest = min(ratings, key=lambda rating: abs(rating - level), default=0)
        rows = self._rows(f"{_CARD} WHERE {new} AND rating = ? ORDER BY id LIMIT 1", deck, nearest)
        return StoredCard(*rows[0]) if rows else None

    def next_due(self, deck: int) -> float | None:
        select = "SELECT min(due) FROM cards WHERE deck = ? AND due IS NOT NULL"
        due: float | None = self._rows(select, deck)[0][0]
        return due

    def schedule(self, card: StoredCard, memory: str, due: float, level: int | None) -> None:
        with self.transaction() as database:
            update = "UPDATE cards SET memory = ?, due = ? WHERE id = ?"
            database.execute(update, (memory, due, card.id))
            update = "UPDATE decks SET level = coalesce(?, level) WHERE id = ?"
            database.execute(update, (level, card.deck))

    def remove_card(self, card: StoredCard) -> None:
        with self.transaction() as database:
            if database.execute("DELETE FROM cards WHERE id = ?", (card.id,)).rowcount:
                database.execute("UPDATE decks SET size = size - 1 WHERE id = ?", (card.deck,))

    # Repertoires.

    def set_repertoire(self, deck: int, cards: Sequence[NewCard], lines: Mapping[int, str]) -> None:
        """Positions that it had before keep their schedule."""
        with self.transaction() as database:
            before = self._rows("SELECT position FROM cards WHERE deck = ?", deck)
            gone = {position for (position,) in before} - {card.position for card in cards}
            delete = "DELETE FROM cards WHERE deck = ? AND position = ?"
            database.executemany(delete, [(deck, position) for position in gone])
            database.executemany(
                f"{_ADD_CARD} ON CONFLICT DO UPDATE SET exercise = excluded.exercise",
                [(deck, *card) for card in cards],
            )
            database.execute(RECOUNT, (deck,))
            database.execute("DELETE FROM lines WHERE deck = ?", (deck,))
            rows = [(deck, *line) for line in lines.items()]
            database.executemany("INSERT INTO lines VALUES (?, ?, ?)", rows)

    def lines(self, deck: int) -> dict[int, str]:
        return dict(self._rows("SELECT position, moves FROM lines WHERE deck = ?", deck))

    # The user's games.

    def finding(self, digest: int) -> str | None:
        rows = self._rows("SELECT json FROM findings WHERE digest = ?", digest)
        return rows[0][0] if rows else None

    def add_finding(self, digest: int, player: str, json: str, cards: Iterable[NewCard]) -> None:
        with self.transaction() as database:
            database.execute("REPLACE INTO findings VALUES (?, ?, ?)", (digest, player, json))
            self._add_cards(MISTAKES_DECK, cards)

    def own_names(self) -> list[str]:
        return [name for (name,) in self._rows("SELECT name FROM own_names ORDER BY name")]

    def claim(self, name: str) -> None:
        with self.transaction() as database:
            database.execute("INSERT OR IGNORE INTO own_names VALUES (?)", (name,))

    def disown(self, names: Iterable[str], player: str) -> None:
        """That player's mistakes go too."""
        with self.transaction() as database:
            database.executemany("DELETE FROM own_names WHERE name = ?", [(n,) for n in names])
            database.execute("DELETE FROM findings WHERE player = ?", (player,))
            delete = "DELETE FROM cards WHERE deck = ? AND player = ?"
            database.execute(delete, (MISTAKES_DECK, player))
            database.execute(RECOUNT, (MISTAKES_DECK,))

    # Games that wait for their review.

    def enqueue(self, games: Iterable[int]) -> None:
        with self.transaction() as database:
            insert = "INSERT OR IGNORE INTO review_queue (game) VALUES (?)"
            database.executemany(insert, [(game,) for game in games])

    def queue_length(self) -> int:
        return int(self._rows("SELECT count(*) FROM review_queue")[0][0])

    def first_queued(self) -> int | None:
        rows = self._rows("SELECT game FROM review_queue ORDER BY place LIMIT 1")
        return rows[0][0] if rows else None

    def dequeue(self, game: int) -> None:
        with self.transaction() as database:
            database.execute("DELETE FROM review_queue WHERE game = ?", (game,))

    def clear_queue(self) -> None:
        with self.transaction() as database:
            database.execute("DELETE FROM review_queue")

    def _add_cards(self, deck: int, cards: Iterable[NewCard]) -> int:
        rows = [(deck, *card) for card in cards]
        added = self.database.executemany(f"{_ADD_CARD} ON CONFLICT DO NOTHING", rows).rowcount
        self.database.execute("UPDATE decks SET size = size + ? WHERE id = ?", (added, deck))
        return added

    def _rows(self, select: str, *values: object) -> list[Any]:
        with self.failing_as("read"):
            return self.database.execute(select, values).fetchall()
