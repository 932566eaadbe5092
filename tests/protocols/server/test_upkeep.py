import asyncio
import gc
import sqlite3
from collections import Counter
from contextlib import closing, suppress

from protocols.server import upkeep
from protocols.server.server import DATABASE
from protocols.system import WINDOWS
from tests.doubles.server import ScriptedBot, begin, play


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


async def test_a_full_collection_waits_until_few_games_are_on(club, game, monkeypatch):
    def collections():
        return gc.get_stats()[2]["collections"]

    monkeypatch.setattr(upkeep, "INTERVAL", 0.01)
    monkeypatch.setattr(upkeep, "COLLECTION_INTERVAL", 0.01)
    monkeypatch.setattr(upkeep, "FEW_GAMES", 0)
    usual = gc.get_threshold()
    collecting = asyncio.ensure_future(upkeep.collect_garbage_forever(club.lobby.games))
    await game[0].ask()
    before = collections()
    growth = [[] for _ in range(500_000)]
    await asyncio.sleep(0.05)
    assert collections() == before
    del growth
    await game[0].ask("resign")
    async with asyncio.timeout(30):
        while collections() == before:
            await asyncio.sleep(0.01)
    collecting.cancel()
    await asyncio.wait([collecting])
    assert gc.get_threshold() == usual


async def test_a_busy_server_collects_young_objects_before_they_pile_up(club, game, monkeypatch):
    monkeypatch.setattr(upkeep, "YOUNG_INTERVAL", 0.01)
    monkeypatch.setattr(upkeep, "FEW_GAMES", 0)
    await game[0].ask()
    gc.disable()
    before = gc.get_stats()[1]["collections"]
    collecting = asyncio.ensure_future(upkeep.collect_garbage_forever(club.lobby.games))
    try:
        async with asyncio.timeout(30):
            while gc.get_stats()[1]["collections"] < before + 3:
                await asyncio.sleep(0.01)
    finally:
        gc.enable()
        collecting.cancel()
    await asyncio.wait([collecting])
    assert gc.get_stats()[1]["collections"] >= before + 3


def count_of_parts():
    """Of games and connections, by class."""
    folders = ("knights.lobby.", "knights.manager", "knights.game", "protocols.server")
    kinds = map(type, gc.get_objects())
    return Counter(it.__name__ for it in kinds if str(it.__module__).startswith(folders))


async def test_ended_games_and_closed_connections_are_freed_without_a_collection(club):
    async def visit():
        ann, bob = await club.guest("Ann", sealed=True), await club.guest("Bob")
        bot = await ScriptedBot.enter(club.bot_port, "Rook")
        await bot.expect("getLobbyAction", "!wait")
        await ann.ask("iset knights 1")
        await begin(ann, bob, "Bob")
        await play(ann, bob, "e4 e5")
        await ann.ask("draw", "resign", "match Rook 5 0 black")
        await bot.expect("openGame")
        for client in (bot, ann, bob):
            client.drop()
        while club.lobby.roster.players:
            await asyncio.sleep(0.01)
        await club.wait(1000)
        await club.wait(1000)

    gc.collect()
    gc.disable()
    try:
        before = count_of_parts()
        await visit()
        # On Windows, asyncio itself keeps a closed connection in a cycle, though not its games.
        kept = {"ClientConnection": 3, "LineWatch": 3, "Alarm": 3} if WINDOWS else {}
        assert not count_of_parts() - before - Counter(kept)
    finally:
        gc.enable()
