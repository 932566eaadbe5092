"""Finding, reading, annotating and deleting stored games."""

import re
import sqlite3
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from enum import Enum, StrEnum
from typing import NamedTuple

from knights.game import Game
from knights.library.entry import PreparedGame, fingerprint, make_entry
from knights.pgn.played import stored_text
from knights.pgn.replay import mainline
from knights.pgn.split import RESULTS, RawGame, split_games
from knights.store import Store
from knights.store.store import ANALYSIS, IMPORTED, NEXT_TOUCH, PLAYED, check_id, search_words
from knights.text.errors import UsageError

MAX_SEARCH_WORDS = 20
_EVENTS = {"local": "Casual game", "fics": "Online game", ANALYSIS: "Analysis"}
_PAGE = 500
_RECENT = 20


class Show(StrEnum):
    ALL = "all"
    PLAYED = "played"
    UNFINISHED = "unfinished"
    IMPORTED = "imported"


class Order(Enum):
    LATEST = "touched"  # An import keeps its file's order.
    DATE = "started"
    WHITE = "white COLLATE NOCASE"
    BLACK = "black COLLATE NOCASE"
    RESULT = "score"
    LENGTH = "length"
    EVENT = "event COLLATE NOCASE"


_SHOWN = {
    Show.ALL: "1",
    Show.PLAYED: PLAYED,
    Show.UNFINISHED: "unfinished",
    Show.IMPORTED: f"kind = '{IMPORTED}'",
}


@dataclass(frozen=True)
class Query:
    """Each word must be in the players, event, site, date or opening, or be the result."""

    text: str = ""
    show: Show = Show.ALL
    order: Order = Order.LATEST
    descending: bool = True

    def condition(self) -> tuple[str, list[str]]:
        words = re.findall(r"[^\s,\0\ud800-\udfff]+", search_words(self.text))
        if len(words) > MAX_SEARCH_WORDS:
            raise UsageError(f"a search can have at most {MAX_SEARCH_WORDS} words")
        tests = ["score = ?" if word in RESULTS else "instr(words, ?)" for word in words]
        return " AND ".join([_SHOWN[self.show], *tests]), words


EVERYTHING = Query()


class Listed(NamedTuple):
    id: int
    kind: str
    white: str
    black: str
    score: str
    unfinished: bool
    started: str
    event: str
    length: int

    @property
    def date(self) -> str:
        return self.started[:10]

    @property
    def moves(self) -> int:
        return (self.length + 1) // 2

    @property
    def occasion(self) -> str:
        return self.event or _EVENTS.get(self.kind, "")


_LISTED = ", ".join(Listed._fields)


class Library:
    def __init__(self, store: Store) -> None:
        self.store = store

    def find(self, query: Query = EVERYTHING) -> list[int]:
        """The ids of the matching games."""
        condition, words = query.condition()
        order = f"{query.order.value} {'DESC' if query.descending else 'ASC'}, id"
        with self.store.failing_as("read"):
            cursor = self.store.database.cursor()
            cursor.row_factory = None  # Plain tuples halve the time for 100,000 rows.
            cursor.execute(f"SELECT id FROM games WHERE {condition} ORDER BY {order}", words)
            return [game_id for (game_id,) in cursor]

    def describe(self, ids: Sequence[int]) -> Iterator[Listed]:
        """In the order given, without those that have been deleted meanwhile."""
        for start in range(0, len(ids), _PAGE):
            page = ids[start : start + _PAGE]
            select = f"SELECT {_LISTED} FROM games WHERE id IN ({','.join('?' * len(page))})"
            found = {row[0]: Listed._make(row) for row in self._rows(select, *page)}
            yield from (found[game_id] for game_id in page if game_id in found)

    def id_of(self, game: Game) -> int | None:
        """The stored form of a game that is being played, or has just been."""
        select = f"SELECT id FROM games WHERE {PLAYED} ORDER BY touched DESC LIMIT {_RECENT}"
        for listed in self.describe([game_id for (game_id,) in self._rows(select)]):
            if listed.length == len(game.plies):
                stored = self.store.load(listed.id).game
                if stored.terms == game.terms and stored.board.move_stack == game.board.move_stack:
                    return listed.id
        return None

    def text(self, game_id: int) -> str:
        """The game as PGN, with its annotations."""
        check_id(game_id)
        rows = list(self._rows("SELECT pgn FROM texts WHERE game = ?", game_id))
        return str(rows[0][0]) if rows else self._played_text(game_id)

    def raw(self, game_id: int) -> RawGame:
        game = _only_game(self.text(game_id))
        game.number = game_id  # For messages.
        return game

    def save(self, text: str, game_id: int | None = None) -> int:
        """Keeps an annotated game, and returns its id.

        The moves of a played or imported game never change: with others, it becomes an analysis.
        """
        game = _only_game(text)
        entry = make_entry(game)
        listed = next(self.describe([game_id]), None) if game_id else None
        original = self.raw(listed.id) if listed and listed.kind != ANALYSIS else None
        with self.store.transaction() as database:
            if listed is None or (original and not _same_moves(original, game)):
                known = self._holder(entry.fingerprint)
                return known or _insert(database, entry, ANALYSIS, self.next_touch())
            if original:
                _remember(database, fingerprint(original.tags, original.movetext), listed.id)
            else:
                database.execute("DELETE FROM fingerprints WHERE game = ?", (listed.id,))
                database.execute(
                    f"UPDATE games SET touched = {NEXT_TOUCH}, length = ?, score = ? WHERE id = ?",
                    (entry.length, entry.score, listed.id),
                )
            database.execute("REPLACE INTO texts VALUES (?, ?)", (listed.id, entry.pgn))
            _remember(database, entry.fingerprint, listed.id)
            return listed.id

    def delete(self, ids: Sequence[int]) -> None:
        with self.store.transaction() as database:
            database.executemany("DELETE FROM games WHERE id = ?", [(each,) for each in ids])

    # For `intake`.

    def holds(self, game: RawGame) -> bool:
        """A quick look, which finds a game unless it had to be respelled on its way in."""
        return self._holder(fingerprint(game.tags, game.movetext)) is not None

    def add(self, entries: Iterable[PreparedGame], touch: int) -> int:
        """Stores those that are new, in one transaction, and returns how many they were."""
        added = 0
        with self.store.transaction() as database:
            for entry in entries:
                if self._holder(entry.fingerprint) is None:
                    _insert(database, entry, IMPORTED, touch)
                    added += 1
        return added

    def next_touch(self) -> int:
        [(touch,)] = self._rows(f"SELECT {NEXT_TOUCH}")
        return int(touch)

    def fingerprint_played_games(self) -> None:
        """Lets an export of one's own games come back as duplicates. Play does not pay for this."""
        unknown = "NOT EXISTS (SELECT 1 FROM fingerprints WHERE game = id)"
        select = f"SELECT id FROM games WHERE {PLAYED} AND {unknown}"
        games = {game_id: self.raw(game_id) for (game_id,) in list(self._rows(select))}
        with self.store.transaction() as database:
            for game_id, game in games.items():
                _remember(database, fingerprint(game.tags, game.movetext), game_id)

    def _holder(self, mark: bytes) -> int | None:
        rows = list(self._rows("SELECT game FROM fingerprints WHERE fingerprint = ?", mark))
        return rows[0][0] if rows else None

    def _played_text(self, game_id: int) -> str:
        stored = self.store.load(game_id)
        return stored_text(stored, {"Event": _EVENTS.get(stored.kind, "?"), "Round": "-"})

    def _rows(self, select: str, *values: object) -> Iterator[sqlite3.Row]:
        with self.store.failing_as("read"):
            yield from self.store.database.execute(select, values)


def _only_game(text: str) -> RawGame:
    [game] = split_games(text)
    return game


def _same_moves(one: RawGame, other: RawGame) -> bool:
    first, second = mainline(one), mainline(other)
    return first.move_stack == second.move_stack and first.root() == second.root()


def _insert(database: sqlite3.Connection, entry: PreparedGame, kind: str, touch: int) -> int:
    _, text, *columns = entry
    game_id = database.execute(
        "INSERT INTO games (words, event, length, white, black, started, score, kind, touched,"
        " unfinished) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, 0)",
        (*columns, kind, touch),
    ).lastrowid
    assert game_id
    database.execute("INSERT INTO texts VALUES (?, ?)", (game_id, text))
    _remember(database, entry.fingerprint, game_id)
    return game_id


def _remember(database: sqlite3.Connection, mark: bytes, game_id: int) -> None:
    database.execute("INSERT OR IGNORE INTO fingerprints VALUES (?, ?)", (mark, game_id))
