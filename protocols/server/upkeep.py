"""Keeps SQLite's waits for the disk off the event loop.

A stored move is in the write-ahead log, which outlives `kill -9`. Left alone, SQLite would copy
that log into the database inside some move's commit, and every game would wait for the disk.
"""

import asyncio
import sqlite3
from contextlib import closing, suppress
from pathlib import Path

from knights.store import Store

INTERVAL = 1.0
LONGEST_LOG = 16384  # In pages.
_CHECKPOINT = "PRAGMA wal_checkpoint(PASSIVE)"


async def checkpoint_forever(store: Store) -> None:
    store.database.execute("PRAGMA wal_autocheckpoint = 0")
    stored = -1
    while True:
        await asyncio.sleep(INTERVAL)
        if stored == store.database.total_changes:
            continue
        stored = store.database.total_changes
        with suppress(
            sqlite3.Error
        ):  # The log keeps everything; a full disk shows at the next move.
            if await asyncio.to_thread(_checkpoint, store.path) > LONGEST_LOG:
                # The log starts afresh only if a checkpoint catches up with it, which under steady
                # play none on a thread ever does. Two more there leave little to do here.
                for _ in range(2):
                    await asyncio.to_thread(_checkpoint, store.path)
                store.database.execute(_CHECKPOINT)


def _checkpoint(path: Path) -> int:
    """Returns the pages in the log."""
    with closing(sqlite3.connect(path)) as database:
        return int(database.execute(_CHECKPOINT).fetchone()[1])
