"""Brings a file's tables up to date: a backup, then every migration in one transaction."""

import os
import sqlite3
import stat
from collections.abc import Callable, Iterable, Sequence
from contextlib import closing
from pathlib import Path
from typing import NamedTuple

from knights.text.errors import KnightsError
from knights.text.language import _

Statement = str | Callable[[sqlite3.Connection], None]


class Migration(NamedTuple):
    """From one version to the next. Once released, it never changes."""

    tables: Sequence[Statement] = ()
    # A repair runs the games' again, on rows of unknown age, so there they must bear repeating.
    rows: Sequence[Statement] = ()


class Schema(NamedTuple):
    """Tables that change together. Their version is the number of migrations that they have had."""

    migrations: Sequence[Migration]
    version_table: str = ""  # Without one, the version is SQLite's `user_version`.

    def version_in(self, database: sqlite3.Connection) -> int:
        if not self.version_table:
            return int(database.execute("PRAGMA user_version").fetchone()[0])
        if not database.execute(f"PRAGMA table_info({self.version_table})").fetchall():
            return 0
        return int(database.execute(f"SELECT version FROM {self.version_table}").fetchone()[0])

    def migrate(self, database: sqlite3.Connection) -> None:
        for migration in self.migrations[self.version_in(database) :]:
            run_statements(database, (*migration.tables, *migration.rows))
        latest = len(self.migrations)
        if table := self.version_table:
            database.execute(f"CREATE TABLE IF NOT EXISTS {table} (version INTEGER NOT NULL)")
            database.execute(f"DELETE FROM {table}")
            database.execute(f"INSERT INTO {table} VALUES (?)", (latest,))
        else:
            database.execute(f"PRAGMA user_version = {latest}")


def run_statements(database: sqlite3.Connection, statements: Iterable[Statement]) -> None:
    for statement in statements:
        if isinstance(statement, str):
            database.execute(statement)
        else:
            statement(database)


def is_outdated(database: sqlite3.Connection, schemas: Sequence[Schema], path: Path) -> bool:
    """Raises for a file from a later version."""
    missing = [len(schema.migrations) - schema.version_in(database) for schema in schemas]
    if min(missing) < 0:
        message = _("{path} was written by a newer Knights; upgrade to open it")
        raise KnightsError(message.format(path=path))
    return any(missing)


def upgrade(database: sqlite3.Connection, schemas: Sequence[Schema], path: Path) -> None:
    """Call it in a write transaction, which keeps other copies out and undoes a half-done job."""
    if not is_outdated(database, schemas, path):  # Another Knights has come first.
        return
    versions = [schema.version_in(database) for schema in schemas]
    if any(versions):
        label = "-".join(map(str, versions))
        back_up(path, path.with_name(f"{path.name}.v{label}.backup"))
    for schema in schemas:
        schema.migrate(database)


def back_up(path: Path, backup: Path) -> None:
    """Page by page, so that damage is no obstacle. The caller holds the write lock."""
    draft = backup.with_name(f"{backup.name}.part")
    draft.unlink(missing_ok=True)  # Left by a kill.
    try:
        draft.touch(0o600, exist_ok=False)
        with closing(sqlite3.connect(path)) as source, closing(sqlite3.connect(draft)) as target:
            source.execute("PRAGMA writable_schema = ON")  # Bear with a file that is cut short.
            target.execute("PRAGMA journal_mode = OFF")
            source.backup(target)
        draft.chmod(stat.S_IMODE(path.stat().st_mode))
        os.replace(draft, backup)
    finally:
        draft.unlink(missing_ok=True)
