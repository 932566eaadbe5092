"""`kill -9` at random moments. KNIGHTS_KILLS=65 makes it a long trial."""

import asyncio
import os
import random
from contextlib import closing, suppress

import chess
import psutil
import pytest

from knights.store.server import Records
from protocols.server.server import DATABASE
from tests.doubles.server import PASSWORD, PlayingBot, Terminal, boards, spawn_server

KILLS = int(os.environ.get("KNIGHTS_KILLS", 3))
OPTIONS = ("--engine", "builtin", "--tournament", "Cup", "--players", "4", "--clock", "60+0")


class Witness:
    """A person who plays at random, as fast as the server lets them, and remembers every board."""

    def __init__(self, name, opening_line, chance):
        self.name, self.opening_line, self.chance = name, opening_line, chance
        self.password = ""
        self.board = chess.Board()
        self.moved = asyncio.Event()

    async def play(self, terminal):
        terminal.send(self.opening_line)
        while line := (await terminal.reader.readline()).decode("latin-1"):
            if "{Game" in line and "Continuing" not in line and "Creating" not in line:
                self.board.reset()
                terminal.send("rematch")
            for fields in boards(line):
                self._see(terminal, fields)

    def _see(self, terminal, fields):
        ply = 2 * int(fields[26]) - (2 if fields[9] == "W" else 1)
        assert ply - self.board.ply() in (0, 1), f"{self.name} saw a move that is gone"
        if ply > self.board.ply():
            self.board.push_san(fields[29])
            self.moved.set()
        if fields[19] == "1" and not self.board.is_game_over():
            terminal.send(self.chance.choice(list(self.board.legal_moves)).uci())


async def quietly(coroutine):
    with suppress(ConnectionError):
        await coroutine


@pytest.mark.timeout(120 + 20 * KILLS)
async def test_a_killed_server_loses_no_announced_move_and_leaves_no_process(tmp_path):
    chance = random.Random(KILLS)
    people = [Witness(name, "room den 60 0", chance) for name in ("Ann", "Bob")]
    people.append(Witness("Eve", "match builtin 0 1 white", chance))
    bots = [PlayingBot(name) for name in ("Alpha", "Beta", "Gamma", "Delta")]
    for _ in range(KILLS):
        process, port, bot_port = await spawn_server(tmp_path, *OPTIONS)
        try:
            terminals = [await Terminal.login(port, each.name, each.password) for each in people]
            for person, terminal in zip(people, terminals, strict=True):
                person.password = terminal.code or person.password
            if people[0].password != PASSWORD:
                assert "now registered" in await terminals[0].ask(f"register {PASSWORD}")
                people[0].password = PASSWORD
            runs = [
                person.play(terminal) for person, terminal in zip(people, terminals, strict=True)
            ]
            runs += [bot.run(bot_port) for bot in bots]
            people[0].moved.clear()
            playing = asyncio.gather(*map(quietly, runs))
            moved = asyncio.ensure_future(people[0].moved.wait())
            await asyncio.wait([playing, moved], return_when=asyncio.FIRST_COMPLETED)
            await asyncio.sleep(chance.uniform(0, 0.15))
            children = psutil.Process(process.pid).children(recursive=True)
        finally:
            process.kill()
        await playing
        await process.wait()
        assert children
        for child in children:
            await gone(child)
        check_records(tmp_path, people, bots)


async def gone(process):
    async with asyncio.timeout(30):
        try:
            while process.status() != psutil.STATUS_ZOMBIE:
                await asyncio.sleep(0.01)
        except psutil.NoSuchProcess:
            pass


def check_records(folder, people, bots):
    records = Records(folder / DATABASE)
    with closing(records.store) as store:
        assert store.database.execute("PRAGMA integrity_check").fetchone()[0] == "ok"
        assert records.account("Ann")
        query = "SELECT id FROM games WHERE ? IN (white, black) ORDER BY id DESC LIMIT 2"
        for player in (*people, *bots):
            seen = player.board.move_stack
            if player in bots and seen:
                seen = seen[:-1]  # Its own last move may not have been announced.
            latest = [
                store.load(row[0]).game for row in store.database.execute(query, [player.name])
            ]
            kept = [game for game in latest if game.board.move_stack[: len(seen)] == seen]
            assert kept or not seen, f"{player.name} saw a move that is gone"
            if player in people and latest:  # What was stored but not yet announced.
                player.board = chess.Board() if latest[0].result else latest[0].board
        (tournament,) = records.tournaments()
        told = sum(len(bot.called("closeGame")) for bot in bots) / 2
        games = [store.load(each.game).game for each in tournament.fixtures if each.game]
        assert sum(bool(game.result) for game in games) >= told
