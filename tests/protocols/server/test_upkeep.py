import asyncio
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
