"""Housework that would hold up every game if SQLite and Python chose the time for it."""

import asyncio
import gc

from knights.lobby.live_games import LiveGames
from knights.store.server import WriteLog

INTERVAL = 1.0
LONGEST_LOG = 65536  # In pages: some ten seconds of 3,000 games.
COLLECTION_INTERVAL = 600.0
YOUNG_INTERVAL = 0.1
FEW_GAMES = 50  # With no more, a full collection takes a few milliseconds.
LONGEST_UNCOLLECTED = 24 * 3600.0  # On a server that never has so few.
_NEVER = 2**31 - 1


async def checkpoint_forever(log: WriteLog) -> None:
    """A stored move is in the write-ahead log, which outlives `kill -9`. Left alone, SQLite would
    copy that log into the database inside some move's commit, and all would wait for the disk.
    """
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


async def collect_garbage_forever(games: LiveGames) -> None:
    """For a process that does nothing but serve.

    A full collection visits every move of every game, and Python starts one whenever those have
    grown by a quarter. Ended games and closed connections are freed without one. The little that is
    left, such as a house engine's games, waits until it is quick to find.
    """
    clock, thresholds = asyncio.get_running_loop().time, gc.get_threshold()
    gc.set_threshold(*thresholds[:2], _NEVER)
    young = asyncio.ensure_future(_collect_young_forever(games))
    try:
        while True:
            due = clock() + LONGEST_UNCOLLECTED
            await asyncio.sleep(COLLECTION_INTERVAL)
            while len(games.by_number) > FEW_GAMES and clock() < due:
                await asyncio.sleep(INTERVAL)
            gc.collect()
    finally:
        young.cancel()
        gc.set_threshold(*thresholds)


async def _collect_young_forever(games: LiveGames) -> None:
    """Python collects young objects once their number has grown. Where games end as fast as they
    begin, it hardly grows, so seconds' worth pile up and hold up every game for 40 ms.
    """
    while True:
        busy = len(games.by_number) > FEW_GAMES
        await asyncio.sleep(YOUNG_INTERVAL if busy else INTERVAL)
        if busy:
            gc.collect(1)
