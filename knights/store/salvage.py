"""Copies all that can still be read from a damaged file of games into a sound database."""

import shutil
import sqlite3
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing, suppress
from dataclasses import dataclass, field
from itertools import groupby, takewhile
from pathlib import Path
from typing import Any, NamedTuple

from knights.store.database import connect, is_damage, uri_of
from knights.store.migrations import run_statements
from knights.store.played import game_from
from knights.store.schema import CORE, GAMES, IMPORTED, PLAYED, UNLISTED, UNPLAYED
from knights.store.texts import is_sound_text
from knights.text.errors import KnightsError
from knights.text.language import _, ngettext

PAGE_BYTES = 4096  # SQLite's default, which Knights has never changed.
_TABLE_LEAF, _INDEX_LEAF, _INDEX_BRANCH = 13, 10, 2  # A page's first byte, in SQLite's format.
_Row = dict[str, Any]


class _Layout(NamedTuple):
    page_kind: int  # Of the pages that hold its rows.
    column: str  # The one with the game's id.
    belongs: Callable[[_Row], bool]  # Tells its rows from another table's.


_TABLES = {
    "games": _Layout(_TABLE_LEAF, "id", lambda row: row["unfinished"] in (0, 1)),
    "texts": _Layout(_TABLE_LEAF, "game", lambda row: is_sound_text(row["pgn"])),
    "plies": _Layout(_INDEX_LEAF, "game", lambda row: row["book"] in (0, 1)),
}


@dataclass
class Losses:
    lost: list[int] = field(default_factory=list)
    partial: list[int] = field(default_factory=list)  # Their moves are kept, but not all else.
    kept_as: Path | None = None  # The damaged file, after a repair.

    @property
    def any(self) -> bool:
        return bool(self.lost or self.partial)

    def sentences(self) -> Iterator[str]:
        if self.kept_as:
            message = _("The stored games were damaged and are repaired; the old file is {path}.")
            yield message.format(path=self.kept_as)
        if self.lost:
            yield ngettext(
                "Game {ids} cannot be read.", "Games {ids} cannot be read.", len(self.lost)
            ).format(ids=_ranges(self.lost))
        if self.partial:
            yield ngettext(
                "Game {ids} has its moves, but may have lost names, result or notes.",
                "Games {ids} have their moves, but may have lost names, result or notes.",
                len(self.partial),
            ).format(ids=_ranges(self.partial))


def salvage(copy: Path, target: sqlite3.Connection) -> Losses:
    """`copy` is a scratch copy of the damaged file, which is changed. `target` is empty."""
    if not has_schema(copy):
        _replace_first_page(copy)
    with closing(_opened(copy)) as source, target:
        target.execute("PRAGMA foreign_keys = OFF")  # A game's rows are found in any order.
        target.execute("BEGIN")
        GAMES.migrate(target)
        losses = _Salvager(copy, source, target).run()
    target.execute("PRAGMA foreign_keys = ON")
    return losses


def copy_files(path: Path, copy: Path) -> None:
    """For a file that SQLite cannot open."""
    shutil.copy(path, copy)
    with suppress(FileNotFoundError):
        shutil.copy(f"{path}-wal", f"{copy}-wal")


def has_schema(path: Path) -> bool:
    try:
        with closing(connect(uri_of(path, "mode=ro"))) as database:
            for table in (*_TABLES, "fingerprints"):
                database.execute(f"SELECT * FROM {table} LIMIT 0")
    except (sqlite3.DatabaseError, UnicodeDecodeError) as error:
        if getattr(error, "sqlite_errorcode", None) == sqlite3.SQLITE_BUSY:
            raise
        return False
    return True


def rows_before_damage(
    database: sqlite3.Connection, select: str, *values: object
) -> Iterator[_Row]:
    try:
        yield from map(dict, database.execute(select, values))
    except sqlite3.DatabaseError as error:
        if not is_damage(error):
            raise


def _opened(copy: Path) -> sqlite3.Connection:
    source = connect(copy)
    source.execute("PRAGMA writable_schema = ON")
    source.execute("PRAGMA journal_mode = OFF")  # Which moves the log's pages into the file.
    source.execute("PRAGMA synchronous = OFF")
    source.execute("PRAGMA cell_size_check = ON")
    return source


def _replace_first_page(copy: Path) -> None:
    """It holds the schema. Unless another tool has packed it, a store is laid out as a new one."""
    with closing(connect(":memory:")) as model:
        CORE.migrate(model)
        page = bytearray(model.serialize()[:PAGE_BYTES])
    page[28:32] = bytes(4)  # No page count, so SQLite goes by the file's size.
    with copy.open("r+b") as file:
        file.write(page)
        file.truncate(max(copy.stat().st_size, 16 * PAGE_BYTES))  # Room for each table's root.


class _Salvager:
    def __init__(self, copy: Path, source: sqlite3.Connection, target: sqlite3.Connection) -> None:
        self._copy, self._source, self._target = copy, source, target

    def run(self) -> Losses:
        fingerprints = {
            (row["fingerprint"], row["game"])
            for order in ("fingerprint", "game")  # The table and its index each have them all.
            for row in self._rows(f"SELECT * FROM fingerprints ORDER BY {order}")
        }
        forms = Counter(game for _mark, game in fingerprints)
        ids = _plausible([*self._ids(), *forms])
        annotated = {game for game, count in forms.items() if count > 1}
        last = _plausible(row["seq"] for row in self._rows("SELECT seq FROM sqlite_sequence"))
        for table in _TABLES:
            self._copy_table(table, ids)
            if wanted := self._missing(table, ids, annotated):
                self._copy_stray_pages(table, wanted)
        for migration in GAMES.migrations:
            run_statements(self._target, migration.rows)
        losses = self._settle(ids, annotated)
        self._target.executemany(
            "INSERT OR IGNORE INTO fingerprints SELECT ?, id FROM games WHERE id = ?", fingerprints
        )
        self._copy_collections()
        # The number of a game that is gone must never be another's.
        self._target.execute("DELETE FROM sqlite_sequence")
        highest = max((0, *ids, *last))
        self._target.execute("INSERT INTO sqlite_sequence VALUES ('games', ?)", (highest,))
        return losses

    def _copy_collections(self) -> None:
        """The position index is not copied: each game enters the backlog as it is inserted."""
        self._target.executemany(
            "INSERT OR IGNORE INTO collected SELECT :name, id FROM games"
            " WHERE id = :game AND typeof(:name) = 'text'",
            self._collected(),
        )

    def _collected(self) -> Iterator[_Row]:
        if any(self._rows("PRAGMA table_info(collected)")):
            for order in ("name", "name DESC", "game", "game DESC"):
                yield from self._rows(f"SELECT * FROM collected ORDER BY {order}")
            return
        # The list of tables is lost. Only `collected_by_game` has rows of a number and a text.
        select = "SELECT fingerprint AS game, game AS name FROM fingerprints ORDER BY fingerprint"
        for _page in self._each_page_as("fingerprints", _INDEX_LEAF, _INDEX_BRANCH):
            yield from takewhile(lambda row: isinstance(row["name"], str), self._rows(select))

    def _ids(self) -> Iterator[object]:
        """The table and its index each have them all. From both ends, to get round a bad page."""
        selects = (
            "SELECT id FROM games NOT INDEXED ORDER BY id",
            "SELECT id FROM games NOT INDEXED ORDER BY id DESC",
            "SELECT id FROM games INDEXED BY games_by_touch ORDER BY touched",
            "SELECT id FROM games INDEXED BY games_by_touch ORDER BY touched DESC",
        )
        return (row["id"] for select in selects for row in self._rows(select))

    def _copy_table(self, table: str, ids: set[int]) -> None:
        """Game by game, so that a bad page stops no more than its own."""
        select = f"SELECT * FROM {table} WHERE {_TABLES[table].column} = ?"
        for game_id in sorted(ids):
            for row in self._rows(select, game_id):
                self._keep(table, row)

    def _missing(self, table: str, ids: set[int], annotated: set[int]) -> set[int]:
        """The games that still lack rows of this table."""

        def found(select: str) -> set[int]:
            return {game_id for (game_id,) in self._target.execute(select)}

        if table == "games":
            return ids - found("SELECT id FROM games")
        with_text = found("SELECT game FROM texts")
        played = found(f"SELECT id FROM games WHERE {PLAYED}")
        if table == "texts":
            return ((ids - played) | annotated) - with_text
        moves = "SELECT count(*) FROM plies WHERE game = id"
        return played - found(f"SELECT id FROM games WHERE {PLAYED} AND length = ({moves})")

    def _copy_stray_pages(self, table: str, wanted: set[int]) -> None:
        """A bad page cuts off the sound ones below it. Each is read as if it were the table."""
        for _page in self._each_page_as(table, _TABLES[table].page_kind):
            for row in self._rows(f"SELECT * FROM {table} NOT INDEXED"):
                if row[_TABLES[table].column] in wanted:
                    self._keep(table, row)

    def _each_page_as(self, table: str, *kinds: int) -> Iterator[int]:
        """Makes each page of these kinds the table's root in turn."""
        with self._copy.open("rb") as file:
            pages = iter(lambda: file.read(PAGE_BYTES), b"")
            numbers = [number for number, page in enumerate(pages, 1) if page[0] in kinds]
        for number in numbers:
            update = "UPDATE sqlite_master SET rootpage = ? WHERE name = ?"
            self._source.execute(update, (number, table))
            self._source.execute("PRAGMA writable_schema = RESET")
            self._source.execute("PRAGMA writable_schema = ON")
            yield number

    def _keep(self, table: str, row: _Row) -> None:
        if _TABLES[table].belongs(row):
            marks = ", ".join("?" * len(row))
            insert = f"INSERT OR IGNORE INTO {table} ({', '.join(row)}) VALUES ({marks})"
            self._target.execute(insert, tuple(row.values()))

    def _settle(self, ids: set[int], annotated: set[int]) -> Losses:
        """Leaves only games that can be read."""
        losses, target = Losses(), self._target
        for game_id in sorted(ids):
            row = target.execute("SELECT * FROM games WHERE id = ?", (game_id,)).fetchone()
            text = target.execute("SELECT 1 FROM texts WHERE game = ?", (game_id,)).fetchone()
            select = "SELECT * FROM plies WHERE game = ? ORDER BY number"
            plies = target.execute(select, (game_id,)).fetchall()
            if row and (text if row["kind"] in UNPLAYED else _is_whole(row, plies)):
                if not text and game_id in annotated:
                    losses.partial.append(game_id)
                continue
            target.execute("DELETE FROM games WHERE id = ?", (game_id,))
            target.execute("DELETE FROM plies WHERE game = ?", (game_id,))
            if not text and (row or not plies):
                losses.lost.append(game_id)
                continue
            if not text:
                losses.partial.append(game_id)
                moves = " ".join(str(ply["move"]) for ply in plies)
                pgn = f'[Event "?"]\n\n{moves} *\n\n'
                target.execute("INSERT INTO texts VALUES (?, ?)", (game_id, pgn))
            target.execute(
                "INSERT INTO games (id, kind, words, white, black, started, touched, score,"
                " unfinished) VALUES (?, ?, '', '?', '?', '', ?, '*', 0)",
                (game_id, IMPORTED, UNLISTED),
            )
        return losses

    def _rows(self, select: str, *values: object) -> Iterator[_Row]:
        return rows_before_damage(self._source, select, *values)


def _plausible(ids: Iterable[object]) -> set[int]:
    """A bad page can read as rows of nonsense."""
    return {number for number in ids if isinstance(number, int) and 0 < number < 2**32}


def _is_whole(row: sqlite3.Row, plies: list[sqlite3.Row]) -> bool:
    try:
        with suppress(KnightsError):  # A variant that a later Knights plays is no damage.
            game_from(row, plies)
    except ValueError:
        return False
    return True


def _ranges(ids: list[int]) -> str:
    """Such as "3, 7-12"."""
    groups = groupby(enumerate(ids), key=lambda pair: pair[1] - pair[0])
    runs = [[game_id for _place, game_id in run] for _gap, run in groups]
    return ", ".join(f"{run[0]}-{run[-1]}" if run[1:] else str(run[0]) for run in runs)
