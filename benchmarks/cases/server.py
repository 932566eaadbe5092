"""`knights serve`: starting, stopping, and each kind of command in a quiet and a crowded lobby."""

import asyncio
import sys
import time
from collections.abc import Iterator
from pathlib import Path

from benchmarks.server_load import Client, launch, random_game, seat
from benchmarks.timing import Row, command_time
from protocols import system

EXAMPLE_BOT = Path(__file__).parents[2] / "examples" / "random_bot.py"
PLIES = 20
# Each with the text that ends its reply.
COMMANDS = {
    "who": "players displayed",
    "games": "games displayed",
    "seek 1 0": "posted",
    "sought": "displayed",
    "observe 1": "<12>",
    "moves 1": "Still in progress",
    "tell Whiteaaaaa hello": "(told",
    "shout hello": "shouts",
    "stored": "adjourned",
    "room den": "waiting",
    "register secret-word": "registered",
    "tournament create Cup": "To enter",
    "help": "withdraw",
}


def cases(scratch: Path, large: bool) -> Iterator[Row]:
    yield from system.run(_lobby(scratch / "lobby", 1000 if large else 100))
    yield system.run(_tournament(scratch / "tournament", 10 if large else 4))


async def _lobby(folder: Path, games: int) -> list[Row]:
    system.allow_open_files(4 * games + 100)
    rows: list[Row] = []
    started = time.perf_counter()

    def note(what: str, times: int = 1) -> None:
        nonlocal started
        seconds = (time.perf_counter() - started) / times
        rows.append((f"serve: {what}", f"{games:,} games", seconds))
        started = time.perf_counter()

    process, (port,) = await launch(folder)
    try:
        script = random_game(0, PLIES)
        started = time.perf_counter()
        pairs = await seat(port, range(games))
        note("two guests log in and meet in a room", games)
        for ply, san in enumerate(script):
            await asyncio.gather(*(pair[ply % 2].ask(san, until=f") {san} ") for pair in pairs))
        note("a move", games * PLIES)
        visitor = await Client.login(port, "Visitor")
        started = time.perf_counter()
        for command, ending in COMMANDS.items():
            await visitor.ask(command, until=ending)
            note(command.split()[0])
    finally:
        process.terminate()
        await process.wait()
    note("stop")
    process, (port,) = await launch(folder)
    try:
        note("start")
        await seat(port, range(games))
        note("resume a game", games)
    finally:
        process.terminate()
        await process.wait()
    started = time.perf_counter()
    command_time("serve", "--export", "--data", folder)
    note("--export")
    return rows


async def _tournament(folder: Path, players: int) -> Row:
    options = ("--bot-port", "0", "--tournament", "Cup", "--players", str(players))
    process, (_, port) = await launch(folder, *options)
    try:
        started = time.perf_counter()
        bots = [
            await asyncio.create_subprocess_exec(
                sys.executable, EXAMPLE_BOT, f"Bot {number}", str(port), cwd=folder
            )
            for number in range(players)
        ]
        await asyncio.gather(*(bot.wait() for bot in bots))
        seconds = time.perf_counter() - started
    finally:
        process.terminate()
        await process.wait()
    games = players * (players - 1) // 2
    return "serve: a round robin of random bots", f"{players} bots, {games} games", seconds
