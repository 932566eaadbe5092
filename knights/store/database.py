"""One connection to an SQLite file: opening it, its transactions, and its errors in plain words."""

import os
import re
import sqlite3
import stat
import time
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from itertools import count
from pathlib import Path

from knights.store.migrations import Schema, is_outdated, upgrade
from knights.store.network import claim_for_this_machine
from knights.text.errors import BusyError, KnightsError
from knights.text.language import N_, _

PATIENCE = 10.0  # Seconds that a write waits for another program's lock.
_LEAST_PATIENCE = 0.25  # To open and to read, which another copy's opening or closing holds up.
# A network folder may grant the write-ahead log, and then fail to map its index or to lock.
_UNFIT_FILE_SYSTEM = (sqlite3.SQLITE_IOERR_SHMMAP, sqlite3.SQLITE_IOERR_LOCK)
_FAILURES = {
    "open": N_("cannot open the stored games in {path}: {cause}"),
    "read": N_("cannot read the stored games in {path}: {cause}"),
    "write to": N_("cannot write to the stored games in {path}: {cause}"),
    "lock": N_("cannot lock the stored games in {path}: {cause}"),
    "repair": N_("cannot repair the stored games in {path}: {cause}"),
}


class DamagedError(KnightsError):
    """The file holds something other than what was written."""


class Database:
    """`database`, `transaction`, `snapshot` and `failing_as` are for this package alone."""

    database: sqlite3.Connection
    repairable = False  # Whether `knights games repair` works on this file.

    def __init__(self, path: Path, patience: float) -> None:
        self.path = path
        self.patience = patience
        self._lock_wait: float | None = None  # As last set; setting it for each move is slow.

    def close(self) -> None:
        self.database.close()

    @contextmanager
    def failing_as(self, verb: str) -> Iterator[None]:
        try:
            if verb == "read" and self._lock_wait is not None:
                self._wait_for_locks(self._reading_patience)
            yield
        except (sqlite3.Error, OSError) as error:
            if is_damage(error):
                raise self.damaged() from error
            if getattr(error, "sqlite_errorcode", None) in _UNFIT_FILE_SYSTEM:
                raise self._without_log() from error
            busy = _code(error) == sqlite3.SQLITE_BUSY
            cause = _("another program has locked the file") if busy else error
            message = _(_FAILURES[verb]).format(path=self.path, cause=cause)
            raise (BusyError if busy else KnightsError)(message) from error

    def check(self) -> None:
        """Reads the whole file. An ordinary read may pass over part of a bad page in silence."""
        with self.failing_as("read"):
            if self.database.execute("PRAGMA quick_check(1)").fetchone()[0] != "ok":
                raise self.damaged()

    def expect_bulk(self) -> None:
        """Keeps the pages that a long import writes again and again in memory, and in the log."""
        with self.failing_as("read"):
            self.database.execute("PRAGMA temp_store = MEMORY")  # For each trigger's own journal.
            self.database.execute("PRAGMA cache_size = -16000")  # KiB
            self.database.execute("PRAGMA wal_autocheckpoint = 16000")  # Pages
            self.database.execute("PRAGMA journal_size_limit = 80000000")  # Bytes

    def expect_appending(self) -> None:
        """Keeps few pages in memory, for a program that adds games for days and reads none."""
        with self.failing_as("read"):
            self.database.execute("PRAGMA cache_size = -128")  # KiB

    def damaged(self) -> DamagedError:
        if self.repairable:
            message = _("{path} is damaged. Run `knights games repair` to keep all that is sound.")
        else:
            message = _("{path} is damaged. Put a backup in its place, or move it away.")
        return DamagedError(message.format(path=self.path))

    @contextmanager
    def transaction(self, patience: float | None = None) -> Iterator[sqlite3.Connection]:
        """Raises `BusyError` if the file is still locked after `patience` seconds."""
        with self.failing_as("write to"), self.database:
            self._wait_for_locks(self.patience if patience is None else patience)
            self.database.execute("BEGIN IMMEDIATE")
            yield self.database

    @contextmanager
    def snapshot(self) -> Iterator[sqlite3.Cursor]:
        """For several reads that must agree. It may be nested. Its rows are plain tuples."""
        with self.failing_as("read"):
            cursor = self.database.cursor()
            cursor.row_factory = None
            cursor.execute("SAVEPOINT reading")
            try:
                yield cursor
            finally:
                if self.database.in_transaction:  # An error may have ended it.
                    cursor.execute("RELEASE reading")

    def open(
        self, schemas: Sequence[Schema], *, durable: bool, reading: bool, private: bool
    ) -> None:
        with self.failing_as("open"):
            self.path.parent.mkdir(parents=True, exist_ok=True)
            if private and os.name == "posix":  # On Windows, its folder decides who may read.
                _make_private(self.path)
            frozen = reading and _is_frozen(self.path)
            if not frozen:
                claim_for_this_machine(self.path)
            address = uri_of(self.path, "immutable=1") if frozen else self.path
            self.database = connect(address, self._reading_patience)
            self._lock_wait = None
            try:
                outdated = is_outdated(self.database, schemas, self.path)
                self.database.execute(f"PRAGMA fullfsync = {durable}")  # For macOS's weak fsync.
                self.database.execute(f"PRAGMA synchronous = {'FULL' if durable else 'NORMAL'}")
                if not reading:
                    self._use_write_ahead_log()
                if outdated and reading:
                    self._upgrade_for_reading(schemas)
                elif outdated:
                    self._upgrade(schemas, self._reading_patience)
            except BaseException:
                self.close()
                raise

    @property
    def _reading_patience(self) -> float:
        return max(self.patience, _LEAST_PATIENCE)

    def _wait_for_locks(self, seconds: float) -> None:
        if seconds != self._lock_wait:
            self.database.execute(f"PRAGMA busy_timeout = {seconds * 1000:.0f}")
            self._lock_wait = seconds

    def _upgrade(self, schemas: Sequence[Schema], patience: float) -> None:
        with self.transaction(patience) as database:
            upgrade(database, schemas, self.path)

    def _upgrade_for_reading(self, schemas: Sequence[Schema]) -> None:
        """A file that is read-only, locked or on a full disk is read through a temporary copy."""
        with suppress(KnightsError, sqlite3.Error):
            self._use_write_ahead_log()
            self._upgrade(schemas, _LEAST_PATIENCE)
            return
        with closing(self.database) as original:
            self.database = connect("")
            original.backup(self.database)
        for schema in schemas:
            schema.migrate(self.database)
        self.database.execute("PRAGMA query_only = ON")

    def _use_write_ahead_log(self) -> None:
        """Without it, anybody who reads the file would hold up a move."""
        deadline = time.monotonic() + self._reading_patience
        while True:
            try:
                [mode] = self.database.execute("PRAGMA journal_mode = WAL").fetchone()
                break
            except sqlite3.OperationalError as error:
                if _code(error) != sqlite3.SQLITE_BUSY or time.monotonic() > deadline:
                    raise
            time.sleep(0.005)  # The switch does not wait for a lock by itself.
        if mode != "wal":
            raise self._without_log()

    def _without_log(self) -> KnightsError:
        message = _(
            "cannot keep games in {path}: SQLite has no write-ahead log there. "
            "Set KNIGHTS_HOME to a folder on a local disk."
        )
        return KnightsError(message.format(path=self.path))


def connect(address: Path | str, patience: float = PATIENCE) -> sqlite3.Connection:
    """To a file, to a URI, or with "" to a temporary database."""
    is_uri = isinstance(address, str)
    database = sqlite3.connect(address, timeout=patience, isolation_level=None, uri=is_uri)
    database.row_factory = sqlite3.Row
    database.execute("PRAGMA foreign_keys = ON")
    return database


def uri_of(path: Path, query: str) -> str:
    """Not `as_uri`: SQLite refuses what that makes of a Windows share."""
    escaped = re.sub(r"[%?#]", lambda found: f"%{ord(found[0]):X}", path.absolute().as_posix())
    return f"file://{'' if escaped.startswith('/') else '/'}{escaped}?{query}"


def is_damage(error: BaseException) -> bool:
    # Python itself reports text that is not UTF-8, as an error without a code.
    undecodable = isinstance(error, sqlite3.OperationalError) and _code(error) is None
    return undecodable or _code(error) in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB)


def damaged_name(path: Path) -> Path:
    """A free one, under which a damaged file is kept."""
    names = (path.with_name(f"{path.name}.damaged-{number}") for number in count(1))
    return next(name for name in names if not name.exists())


def _code(error: BaseException) -> int | None:
    extended: int | None = getattr(error, "sqlite_errorcode", None)
    return extended and extended & 0xFF


def _make_private(path: Path) -> None:
    """SQLite gives the files that it makes beside a database that database's permissions."""
    real = path.resolve()
    with suppress(FileExistsError):  # Opening and closing it would drop this process's locks.
        real.touch(0o600, exist_ok=False)
    for file in (real, Path(f"{real}-wal"), Path(f"{real}-shm")):
        with suppress(FileNotFoundError):
            mode = stat.S_IMODE(file.stat().st_mode)
            if mode & 0o077:
                file.chmod(mode & 0o700)


def _is_frozen(path: Path) -> bool:
    """Even to read, SQLite makes a log beside the file, unless told that nothing will change."""
    writable = os.access(path.parent, os.W_OK) and os.access(path, os.W_OK)
    return path.exists() and not writable and not Path(f"{path}-wal").exists()
