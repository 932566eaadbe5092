"""Finding and listing stored games, which needs no rules of chess."""

import re
import sqlite3
from collections.abc import Iterator, Sequence
from enum import Enum, StrEnum
from typing import NamedTuple

from knights.store.schema import ANALYSIS, IMPORTED, PLAYED
from knights.store.store import Store, search_words
from knights.text.errors import UsageError
from knights.text.language import N_, _

MAX_SEARCH_WORDS = 20
EVENTS = {"local": N_("Casual game"), "fics": N_("Online game"), ANALYSIS: N_("Analysis")}
_SCORES = ("1-0", "0-1", "1/2-1/2", "*")
_PAGE = 500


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


class Query(NamedTuple):
    """Each word must be in the players, event, site, date or opening, or be the result."""

    text: str = ""
    show: Show = Show.ALL
    order: Order = Order.LATEST
    descending: bool = True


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
        """The event, or else the kind of game in the user's language."""
        return self.event or (_(EVENTS[self.kind]) if self.kind in EVENTS else "")


_COLUMNS = ", ".join(Listed._fields)


def find(store: Store, query: Query = EVERYTHING, limit: int | None = None) -> list[int]:
    """The ids of the matching games."""
    with store.failing_as("read"):
        return [game_id for (game_id,) in _matching(store, "id", query, limit)]


def listed(store: Store, query: Query, limit: int | None = None) -> Iterator[Listed]:
    with store.failing_as("read"):
        yield from map(Listed._make, _matching(store, _COLUMNS, query, limit))


def count(store: Store, query: Query = EVERYTHING) -> int:
    condition, words = _condition(query)
    with store.failing_as("read"):
        select = f"SELECT count(*) FROM games WHERE {condition}"
        return int(store.database.execute(select, words).fetchone()[0])


def describe(store: Store, ids: Sequence[int]) -> Iterator[Listed]:
    """In the order given, without those that have been deleted meanwhile."""
    for start in range(0, len(ids), _PAGE):
        page = ids[start : start + _PAGE]
        select = f"SELECT {_COLUMNS} FROM games WHERE id IN ({','.join('?' * len(page))})"
        with store.failing_as("read"):
            found = {row[0]: Listed._make(row) for row in store.database.execute(select, page)}
        yield from (found[game_id] for game_id in page if game_id in found)


def _matching(store: Store, columns: str, query: Query, limit: int | None) -> sqlite3.Cursor:
    condition, words = _condition(query)
    order = f"{query.order.value} {'DESC' if query.descending else 'ASC'}, id"
    cursor = store.database.cursor()
    cursor.row_factory = None  # Plain tuples halve the time for 100,000 rows.
    select = f"SELECT {columns} FROM games WHERE {condition} ORDER BY {order} LIMIT ?"
    return cursor.execute(select, [*words, -1 if limit is None else limit])


def _condition(query: Query) -> tuple[str, list[str]]:
    words = re.findall(r"[^\s,\0\ud800-\udfff]+", search_words(query.text))
    if len(words) > MAX_SEARCH_WORDS:
        message = _("a search can have at most {limit} words")
        raise UsageError(message.format(limit=MAX_SEARCH_WORDS))
    tests = ["score = ?" if word in _SCORES else "instr(words, ?)" for word in words]
    return " AND ".join([_SHOWN[query.show], *tests]), words
