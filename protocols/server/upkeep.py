"""Keeps SQLite's waits for the disk off the event loop.

A stored move is in the write-ahead log, which outlives `kill -9`. Left alone, SQLite would copy
that log into the database inside some move's commit, and every game would wait for the disk.
"""

import asyncio

from knights.store.server import WriteLog

INTERVAL = 1.0
LONGEST_LOG = 16384  # In pages.


async def checkpoint_forever(log: WriteLog) -> None:
    copied = -1
    while True:
        await asyncio.sleep(INTERVAL)
        if copied == log.changes:
            continue
        copied = log.changes
        if await asyncio.to_thread(log.copy_aside) > LONGEST_LOG:
            # The log starts afresh only if a checkpoint catches up with it, which under steady
            # play none on a thread ever does. Two more there leave little to do here.
            for _ in range(2):
                await asyncio.to_thread(log.copy_aside)
            log.copy_rest()
