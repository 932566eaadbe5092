"""Reads round the damage in a file of games, or mends the file. The damaged one is kept."""

import sqlite3
from collections.abc import Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import closing, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from filelock import FileLock

from knights.store.database import PATIENCE, Database, connect, damaged_name, is_damage
from knights.store.migrations import back_up, is_outdated
from knights.store.salvage import Losses, copy_files, has_schema, salvage
from knights.store.schema import GAMES
from knights.store.store import Store
from knights.text.errors import BusyError, KnightsError
from knights.text.language import _

Repairing = Future[Losses | None]
_PAGES_A_STEP = 4  # Fewer than any store has, so that the first step is never the last.


@contextmanager
def salvaged(path: Path) -> Iterator[tuple[Store, Losses]]:
    """A temporary store of all that can be read. The file itself stays as it is."""
    with TemporaryDirectory() as folder:
        with Database(path, PATIENCE).failing_as("read"):
            sound, losses = _salvage(path.resolve(), Path(folder))
        with closing(Store(sound, durable=False)) as store:
            yield store, losses


def repair(path: Path) -> Losses | None:
    """None if nothing is damaged. Other copies of Knights may keep the file open meanwhile."""
    path = path.resolve()  # A link stays a link.
    with (
        Database(path, PATIENCE).failing_as("repair"),
        FileLock(path.parent / "held" / f"{path.stem}-repair.lock"),
        TemporaryDirectory(dir=path.parent) as folder,
    ):
        if has_schema(path):
            return _repair_in_place(path, Path(folder))
        sound, losses = _salvage(path, Path(folder))
        losses.kept_as = damaged_name(path)
        copy_files(path, losses.kept_as)
        sound.chmod(path.stat().st_mode)
        for suffix in ("-wal", "-shm"):
            Path(f"{path}{suffix}").unlink(missing_ok=True)
        sound.replace(path)
        return losses


def start_repair(path: Path) -> Repairing:
    """In a thread, for which the program waits before it ends."""
    thread = ThreadPoolExecutor(1)
    repairing = thread.submit(repair, path)
    thread.shutdown(wait=False)
    return repairing


def _repair_in_place(path: Path, folder: Path) -> Losses | None:
    with closing(connect(path)) as guard:
        with guard:
            guard.execute("BEGIN IMMEDIATE")  # Nothing may be stored that the copy would lack.
            state = _data_version(guard)
            sound, losses = _salvage(path, folder)
            if not losses.any and passes_check(guard):
                return None
            losses.kept_as = damaged_name(path)
            back_up(path, losses.kept_as)

        def check_unchanged(status: int, pages_left: int, pages: int) -> None:
            """The lock is free for a moment before the copying takes it."""
            locked = status == sqlite3.SQLITE_BUSY
            if locked or (pages_left and _data_version(guard) != state):
                message = _("another program wrote to {path} during the repair; try again")
                raise BusyError(message.format(path=path))

        with closing(connect(sound)) as source, closing(connect(path)) as target:
            source.backup(target, pages=_PAGES_A_STEP, progress=check_unchanged)
    return losses


def _salvage(path: Path, folder: Path) -> tuple[Path, Losses]:
    copy, sound = folder / "damaged", folder / "sound"
    readable = has_schema(path)
    if readable:
        with closing(connect(path)) as database:
            is_outdated(database, [GAMES], path)
        back_up(path, copy)
    else:
        copy_files(path, copy)
    copy.chmod(0o600)
    with closing(connect(sound)) as target:
        losses = salvage(copy, target)
        found = target.execute("SELECT 1 FROM games").fetchone()
    if not (readable or found):
        message = _("{path} holds no games that can be read. Move it away to start afresh.")
        raise KnightsError(message.format(path=path))
    return sound, losses


def passes_check(database: sqlite3.Connection) -> bool:
    try:
        return bool(database.execute("PRAGMA integrity_check(1)").fetchone()[0] == "ok")
    except sqlite3.DatabaseError as error:
        if is_damage(error):
            return False
        raise


def _data_version(database: sqlite3.Connection) -> int:
    return int(database.execute("PRAGMA data_version").fetchone()[0])
