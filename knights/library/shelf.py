"""Finding, reading, annotating and deleting stored games."""

import re
import sqlite3
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from enum import StrEnum
from typing import NamedTuple

from knights.errors import UsageError
from knights.library.entry import Entry, fingerprint, make_entry
from knights.pgn.played import played_text
from knights.pgn.replay import mainline
from knights.pgn.split import RESULTS, RawGame, split_games
from knights.store import IMPORTED, NEXT_TOUCH, Store, check_id, no_such_game, search_words

MAX_SEARCH_WORDS = 20
_EVENTS = {"local": "Casual game", "fics": "Online game", "server": "Online game"}
_ORDER = "ORDER BY touched DESC, id"


class Show(StrEnum):
    ALL = "all"
    PLAYED = "played"
    UNFINISHED = "unfinished"
    IMPORTED = "imported"


_SHOWN = {
    Show.ALL: "1",
    Show.PLAYED: f"kind != '{IMPORTED}'",
    Show.UNFINISHED: "unfinished",
    Show.IMPORTED: f"kind = '{IMPORTED}'",
}


@dataclass(frozen=True)
class Query:
    """Each word must be in the players, event, site, date or opening, or be the result."""

    text: str = ""
    show: Show = Show.ALL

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


class Shelf:
    """Lists run from the game changed last to the oldest; an import keeps its file's order."""

    def __init__(self, store: Store) -> None:
        self.store = store

    def count(self, query: Query = EVERYTHING) -> int:
        condition, words = query.condition()
        [(count,)] = self._rows(f"SELECT count(*) FROM games WHERE {condition}", *words)
        return int(count)

    def find(self, query: Query = EVERYTHING, limit: int = -1, skip: int = 0) -> Iterator[Listed]:
        condition, words = query.condition()
        # The inner query skips through the index alone.
        page = f"SELECT id FROM games WHERE {condition} {_ORDER} LIMIT ? OFFSET ?"
        select = f"SELECT {_LISTED} FROM games WHERE id IN ({page}) {_ORDER}"
        return map(Listed._make, self._rows(select, *words, limit, skip))

    def text(self, game_id: int) -> str:
        """The game as PGN, with its annotations."""
        check_id(game_id)
        for text in self._texts("id = ?", game_id):
            return text
        raise no_such_game(game_id)

    def texts(self, query: Query = EVERYTHING) -> Iterator[str]:
        """Each matching game as PGN, in the order in which they came into the library."""
        condition, words = query.condition()
        return self._texts(condition, *words)

    def raw(self, game_id: int) -> RawGame:
        return _only_game(self.text(game_id))

    def save(self, text: str, game_id: int | None = None) -> int:
        """Keeps an annotated game, and returns its id.

        It replaces `game_id` only if it has that game's moves; otherwise it is another game.
        """
        game = _only_game(text)
        entry = make_entry(game)
        replaces = game_id is not None and self._has_moves_of(game_id, game)
        self.fingerprint_played_games()
        with self.store.transaction() as database:
            if game_id is None or not replaces:
                return self._holder(entry.fingerprint) or _insert(
                    database, entry, self.next_touch()
                )
            database.execute("REPLACE INTO texts VALUES (?, ?)", (game_id, entry.pgn))
            _remember(database, entry.fingerprint, game_id)
            return game_id

    def delete(self, game_id: int) -> None:
        check_id(game_id)
        with self.store.transaction() as database:
            if not database.execute("DELETE FROM games WHERE id = ?", (game_id,)).rowcount:
                raise no_such_game(game_id)

    # For `intake`.

    def holds(self, game: RawGame) -> bool:
        """A quick look, which finds a game unless it had to be respelled on its way in."""
        return self._holder(fingerprint(game.tags, game.movetext)) is not None

    def add(self, entries: Iterable[Entry], touch: int) -> int:
        """Stores those that are new, in one transaction, and returns how many they were."""
        added = 0
        with self.store.transaction() as database:
            for entry in entries:
                if self._holder(entry.fingerprint) is None:
                    _insert(database, entry, touch)
                    added += 1
        return added

    def next_touch(self) -> int:
        [(touch,)] = self._rows(f"SELECT {NEXT_TOUCH}")
        return int(touch)

    def fingerprint_played_games(self) -> None:
        """Lets an export of one's own games come back as duplicates. Play does not pay for this."""
        unknown = "NOT EXISTS (SELECT 1 FROM fingerprints WHERE game = id)"
        select = f"SELECT id FROM games WHERE kind != '{IMPORTED}' AND (unfinished OR {unknown})"
        games = {game_id: self.raw(game_id) for (game_id,) in list(self._rows(select))}
        with self.store.transaction() as database:
            for game_id, game in games.items():
                _remember(database, fingerprint(game.tags, game.movetext), game_id)

    def _has_moves_of(self, game_id: int, game: RawGame) -> bool:
        board = mainline(game)
        for text in self._texts("id = ?", game_id):
            stored = mainline(_only_game(text))
            return stored.move_stack == board.move_stack and stored.root() == board.root()
        return False

    def _holder(self, mark: bytes) -> int | None:
        rows = list(self._rows("SELECT game FROM fingerprints WHERE fingerprint = ?", mark))
        return rows[0][0] if rows else None

    def _texts(self, condition: str, *values: object) -> Iterator[str]:
        select = f"SELECT id, pgn FROM games LEFT JOIN texts ON game = id WHERE {condition}"
        for game_id, text in self._rows(f"{select} ORDER BY id", *values):
            yield text or self._played_text(game_id)

    def _played_text(self, game_id: int) -> str:
        stored = self.store.load(game_id)
        tags = {
            "Event": _EVENTS.get(stored.kind, "?"),
            "Date": stored.started[:10].replace("-", "."),
            "Round": "-",
            "White": stored.white,
            "Black": stored.black,
            "Time": stored.started[11:19],
        }
        return played_text(stored.game, tags)

    def _rows(self, select: str, *values: object) -> Iterator[sqlite3.Row]:
        with self.store.failing_as("read"):
            yield from self.store.database.execute(select, values)


def _only_game(text: str) -> RawGame:
    [game] = split_games(text)
    return game


def _insert(database: sqlite3.Connection, entry: Entry, touch: int) -> int:
    _, text, *columns = entry
    game_id = database.execute(
        "INSERT INTO games (words, event, length, white, black, started, score, kind, touched,"
        " unfinished) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, 0)",
        (*columns, IMPORTED, touch),
    ).lastrowid
    assert game_id
    database.execute("INSERT INTO texts VALUES (?, ?)", (game_id, text))
    _remember(database, entry.fingerprint, game_id)
    return game_id


def _remember(database: sqlite3.Connection, mark: bytes, game_id: int) -> None:
    database.execute("INSERT OR IGNORE INTO fingerprints VALUES (?, ?)", (mark, game_id))
