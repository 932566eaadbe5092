import asyncio
import gc
import sqlite3
from contextlib import closing, suppress

from protocols.server import upkeep
from protocols.server.server import DATABASE


async def test_stored_changes_reach_the_database_file_while_the_server_runs(club, monkeypatch):
    monkeypatch.setattr(upkeep, "INTERVAL", 0.01)
    monkeypatch.setattr(upkeep, "LONGEST_LOG", 0)
    await club.restart()
    await club.member("Ann")
    without_log = f"{(club.config.folder / DATABASE).as_uri()}?immutable=1"
    handles = []
    while not handles:
        await asyncio.sleep(0.01)
        with closing(sqlite3.connect(without_log, uri=True)) as file, suppress(sqlite3.Error):
            handles = file.execute("SELECT handle FROM accounts").fetchall()
    assert handles == [("Ann",)]


async def test_a_full_collection_waits_until_games_have_ended(club, game, monkeypatch):
    def collections():
        return gc.get_stats()[2]["collections"]

    monkeypatch.setattr(upkeep, "INTERVAL", 0.01)
    monkeypatch.setattr(upkeep, "FEWEST_ENDED", 1)
    usual = gc.get_threshold()
    collecting = asyncio.ensure_future(upkeep.collect_garbage_forever(club.lobby.games))
    await game[0].ask()
    before = collections()
    growth = [[] for _ in range(500_000)]
    assert collections() == before
    del growth
    await game[0].ask("resign")
    async with asyncio.timeout(30):
        while collections() == before:
            await asyncio.sleep(0.01)
    collecting.cancel()
    await asyncio.wait([collecting])
    assert gc.get_threshold() == usual
