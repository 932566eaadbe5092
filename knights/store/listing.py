"""Finding and listing stored games, which needs no rules of chess."""

import json
import re
import sqlite3
from collections import Counter
from collections.abc import Iterator, Sequence
from enum import Enum, StrEnum
from itertools import chain
from typing import NamedTuple

from knights.store.collections import Collections
from knights.store.names import clues, may_mean, name_words, names_meant
from knights.store.schema import ANALYSIS, IMPORTED, PLAYED
from knights.store.store import Store, search_words
from knights.text.errors import UsageError
from knights.text.language import N_, _

MAX_SEARCH_WORDS = 20
EVENTS = {
    "local": N_("Casual game"),
    "fics": N_("Online game"),
    "lichess": N_("Online game"),
    ANALYSIS: N_("Analysis"),
}
SCORES = ("1-0", "0-1", "1/2-1/2", "*")
_PAGE = 500
_Test = tuple[str, *tuple[object, ...]]  # A condition and its values.
_ECO_RANGE = re.compile(r"([A-E]\d{0,2})(?: ?[-–] ?([A-E]\d{0,2}))?")
_DATE = re.compile(r"\d{4}(?:[./-]\d\d?){0,2}(?!\d)")
_IN_CALENDAR = re.compile(r"\d{4}(-(0[1-9]|1[0-2])(-(0[1-9]|[12]\d|3[01]))?)?")


class Show(StrEnum):
    ALL = "all"
    PLAYED = "played"
    UNFINISHED = "unfinished"
    IMPORTED = "imported"
    ANALYSES = "analyses"


class Order(Enum):
    LATEST = "touched"  # An import keeps its file's order.
    DATE = "started"
    WHITE = "white COLLATE NOCASE"
    BLACK = "black COLLATE NOCASE"
    RESULT = "score"
    LENGTH = "length"
    EVENT = "event COLLATE NOCASE"
    WHITE_ELO = "white_elo"
    BLACK_ELO = "black_elo"
    ECO = "eco"


_SHOWN = {
    Show.ALL: "1",
    Show.PLAYED: PLAYED,
    Show.UNFINISHED: "unfinished",
    Show.IMPORTED: f"kind = '{IMPORTED}'",
    Show.ANALYSES: f"kind = '{ANALYSIS}'",
}


class Query(NamedTuple):
    """Each word must be in the players, event, site, date or opening, or be the result."""

    text: str = ""
    show: Show = Show.ALL
    order: Order = Order.LATEST
    descending: bool = True
    collection: str = ""
    player: str = ""  # See `names_meant`.
    color: bool | None = None  # The player's; True is White.
    min_elo: int = 0  # Of both players.
    max_elo: int = 0
    since: str = ""  # A year, a month or a day, as in 2024-03-09.
    until: str = ""
    result: str = ""
    opening: str = ""  # ECO codes such as B9 or B20-B99, or words of the name.
    variant: str = ""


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
    # For a game that was played here or stored by an earlier version, the indexer fills these in.
    white_elo: int  # 0 if unknown.
    black_elo: int
    eco: str
    opening: str
    time_control: str  # As in the TimeControl tag.
    variant: str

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


def is_sketch(kind: str, white: str, black: str, score: str) -> bool:
    """An analysis is in no statistics until it has a player and a result, as an entered game."""
    return kind == ANALYSIS and (score == "*" or white == black == "?")


_COLUMNS = ", ".join(Listed._fields)


def find(store: Store, query: Query = EVERYTHING, limit: int | None = None) -> list[int]:
    """The ids of the matching games."""
    with store.failing_as("read"):
        return [game_id for (game_id,) in _matching(store, "id", query, limit)]


def listed(store: Store, query: Query, limit: int | None = None) -> Iterator[Listed]:
    with store.failing_as("read"):
        yield from map(Listed._make, _matching(store, _COLUMNS, query, limit))


def count(store: Store, query: Query = EVERYTHING) -> int:
    with store.failing_as("read"):
        condition, words = _condition(store, query)
        select = f"SELECT count(*) FROM games WHERE {condition}"
        return int(store.database.execute(select, words).fetchone()[0])


def highest_id(store: Store) -> int:
    """A quick bound on the number of games."""
    with store.failing_as("read"):
        return int(store.database.execute("SELECT max(id) FROM games").fetchone()[0] or 0)


def describe(store: Store, ids: Sequence[int]) -> Iterator[Listed]:
    """In the order given, without those that have been deleted meanwhile."""
    for start in range(0, len(ids), _PAGE):
        page = ids[start : start + _PAGE]
        select = f"SELECT {_COLUMNS} FROM games WHERE id IN ({','.join('?' * len(page))})"
        with store.failing_as("read"):
            found = {row[0]: Listed._make(row) for row in store.database.execute(select, page)}
        yield from (found[game_id] for game_id in page if game_id in found)


def player_names(store: Store, player: str) -> list[str]:
    """The names in the library that this text stands for."""
    _limited(name_words(player))
    words = clues(player)
    having = " OR ".join(["instr(words, ?)"] * len(words))
    select = f"SELECT white, black FROM games INDEXED BY games_by_touch WHERE {having}"
    with store.failing_as("read"):
        games = Counter(chain.from_iterable(store.database.execute(select, words)))
    return names_meant(player, {name: games[name] for name in games if may_mean(player, name)})


def iso_date(text: str) -> str:
    """As much of a date as the text begins with, or nothing."""
    known = _DATE.match(text)
    return "-".join(part.zfill(2) for part in re.split("[./-]", known[0])) if known else ""


def _matching(store: Store, columns: str, query: Query, limit: int | None) -> sqlite3.Cursor:
    condition, words = _condition(store, query)
    order = f"{query.order.value} {'DESC' if query.descending else 'ASC'}, id"
    cursor = store.database.cursor()
    cursor.row_factory = None  # Plain tuples halve the time for 100,000 rows.
    select = f"SELECT {columns} FROM games WHERE {condition} ORDER BY {order} LIMIT ?"
    return cursor.execute(select, [*words, -1 if limit is None else limit])


def _condition(store: Store, query: Query) -> tuple[str, list[object]]:
    tests = [*map(_word_test, _words(query.text)), *_filters(store, query)]
    condition = " AND ".join([_SHOWN[query.show], *(f"({test})" for test, *_values in tests)])
    return condition, [value for _test, *values in tests for value in values]


def _word_test(word: str) -> _Test:
    # As the window prints it. `search_words` spells ½ with a fraction slash.
    if (score := word.replace("–", "-").replace("\N{FRACTION SLASH}", "/")) in SCORES:
        return "score = ?", score
    if "." in word and _DATE.fullmatch(word):  # As PGN writes it.
        return "instr(words, ?) OR instr(words, ?)", word, iso_date(word)
    # A game without an event is shown with its kind, in the user's language.
    kinds = [kind for kind, title in EVENTS.items() if word in search_words(title, _(title))]
    if kinds:
        marks, values = ",".join("?" * len(kinds)), list[object]([word, *kinds])
        return f"instr(words, ?) OR (kind IN ({marks}) AND event = '')", *values
    return "instr(words, ?)", word


def _filters(store: Store, query: Query) -> Iterator[_Test]:
    if query.collection:
        name = Collections(store).existing(query.collection)
        yield "id IN (SELECT game FROM collected WHERE name = ?)", name
    if query.player.strip():
        names = player_names(store, query.player)
        sides = {None: ("white", "black"), True: ("white",), False: ("black",)}[query.color]
        for word in name_words(query.player):  # The index answers this without reading the row.
            if all(word in name_words(name) for name in names):
                yield "instr(words, ?)", word
        among = (f"{side} IN (SELECT value FROM json_each(?))" for side in sides)
        yield " OR ".join(among), *[json.dumps(names)] * len(sides)
    if query.min_elo or query.max_elo:
        yield "min(white_elo, black_elo) >= ?", max(query.min_elo, 1)
    if query.max_elo:
        yield "max(white_elo, black_elo) <= ?", query.max_elo
    for comparison, text in ((">=", query.since.strip()), ("<=", query.until.strip())):
        if text and not (_DATE.fullmatch(text) and _IN_CALENDAR.fullmatch(iso_date(text))):
            message = _("{text} is not a date; write it like 2024, 2024-03 or 2024-03-09")
            raise UsageError(message.format(text=repr(text[:40])))
        if date := iso_date(text):
            dated = "started GLOB '[0-9][0-9][0-9][0-9]*' AND started NOT GLOB '0000*'"
            yield f"{dated} AND substr(started, 1, ?) {comparison} ?", len(date), date
    if query.result:
        yield "score = ?", query.result
    if query.variant:
        yield "variant = ?", query.variant
    if codes := _ECO_RANGE.fullmatch(query.opening.strip().upper()):
        yield "eco BETWEEN ? AND ?", codes[1], f"{codes[2] or codes[1]}~"
    else:
        for word in _words(query.opening):
            yield "instr(words, char(10)) AND instr(substr(words, instr(words, char(10))), ?)", word


def _words(text: str) -> list[str]:
    return _limited(re.findall(r"[^\s,\0\ud800-\udfff]+", search_words(text)))


def _limited(words: list[str]) -> list[str]:
    if len(words) > MAX_SEARCH_WORDS:
        message = _("a search can have at most {limit} words")
        raise UsageError(message.format(limit=MAX_SEARCH_WORDS))
    return words
