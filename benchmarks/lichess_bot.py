"""A bot's reply time and memory on the stand-in for Lichess, beside lichess-bot's.

    python -m benchmarks.lichess_bot [--peer FOLDER --peer-python PYTHON] [--games 200]

FOLDER is a checkout of lichess-bot, and PYTHON has its requirements. Both bots get the instant
engine and the stand-in's loopback address. Needs Linux and a C compiler.
"""

import argparse
import asyncio
import json
import os
import random
import signal
import statistics
import subprocess
import sys
import tempfile
import time
from contextlib import asynccontextmanager, suppress
from pathlib import Path

import chess

from tests.doubles.lichess import LichessSite
from tests.doubles.lichess_player import until

AT_ONCE = 8
THINKING = 0.02  # The opponent's, so that the bot is idle when each move comes.


def knights(site, bot, engine, scratch, options):
    command = [sys.executable, "-m", "ui.cli", "lichess", "--text", "--url", site.url]
    return [*command, "--engine", f"uci:{engine}", "--games", str(AT_ONCE)], Path.cwd()


def peer(site, bot, engine, scratch, options):
    """Without pauses, greetings or a log file. Its books and online moves are off by default."""
    config = {
        "token": bot.token,
        "url": f"{site.url}/",
        "engine": {"dir": str(engine.parent), "name": engine.name, "protocol": "uci"},
        "abort_time": 60, "fake_think_time": False, "rate_limiting_delay": 0, "move_overhead": 0,
        "challenge": {
            "concurrency": AT_ONCE, "max_simultaneous_games_per_user": AT_ONCE,
            "variants": ["standard"], "time_controls": ["rapid"], "modes": ["casual"],
            "accept_bot": True,
        },
        "matchmaking": {"allow_matchmaking": False},
    }  # fmt: skip
    path = scratch / "config.yml"
    path.write_text(json.dumps(config))
    command = [options.peer_python, "lichess-bot.py", "--config", path, "--disable_auto_logging"]
    return command, options.peer


@asynccontextmanager
async def running(site, program, engine, scratch, options):
    bot = site.user("Rob", bot=True)
    command, folder = program(site, bot, engine, scratch, options)
    home = tempfile.mkdtemp(dir=scratch)
    process = await asyncio.create_subprocess_exec(
        *command,
        cwd=folder,
        env={**os.environ, "KNIGHTS_HOME": home, "KNIGHTS_LICHESS_TOKEN": bot.token},
        stdin=subprocess.DEVNULL,
        stdout=subprocess.DEVNULL,
        start_new_session=True,
    )
    try:
        await until(lambda: bot.events, 60)
        yield bot, process.pid
    finally:
        os.killpg(process.pid, signal.SIGKILL)
        await process.wait()


def megabytes(pid, engine):
    """The proportional set size of a process and its descendants, without the engines."""
    total, folder = 0.0, Path(f"/proc/{pid}")
    with suppress(OSError):
        if (folder / "exe").resolve() != engine:
            rollup = (folder / "smaps_rollup").read_text()
            total = int(rollup.partition("\nPss:")[2].split()[0]) / 1024
            for children in folder.glob("task/*/children"):
                total += sum(megabytes(child, engine) for child in children.read_text().split())
    return total


def heap(pid):
    """Unlike the proportional size, it does not change when other programs share libraries."""
    status = Path(f"/proc/{pid}/status").read_text()
    return int(status.partition("RssAnon:")[2].split()[0]) / 1024


async def begin(site, bot, number):
    challenge = site.challenge(site.user(f"Player{number % 50}"), bot, "white")
    game = await until(lambda: site.games.get(challenge.id), 60)
    await until(lambda: game.streams, 60)
    return game


async def play(game, moves, chance, thinking=THINKING):
    """Returns the seconds from each of White's moves to the arrival of the reply."""
    times, replied = [], asyncio.Event()
    game.on_move_request = lambda: (times.append(time.perf_counter() - sent), replied.set())
    while len(times) < moves and not game.game.result:
        await asyncio.sleep(thinking)
        replied.clear()
        game.move(chess.WHITE, chance.choice(sorted(map(str, game.game.board.legal_moves))))
        sent = time.perf_counter()
        if not game.game.result:
            await asyncio.wait_for(replied.wait(), 60)
    return times


async def finish(game):
    if not game.game.result:
        game.act(chess.WHITE, "resign")
    await until(lambda: not game.streams)


async def measure(program, engine, scratch, options):
    chance, replies = random.Random(1), []
    async with (
        LichessSite(recording=False) as site,
        running(site, program, engine, scratch, options) as (bot, pid),
    ):
        for number in range(4):
            game = await begin(site, bot, number)
            replies += (await play(game, 40, chance))[1:]  # The first waits for the engine's start.
            await finish(game)
        games = [await begin(site, bot, number) for number in range(AT_ONCE)]
        await asyncio.gather(*(play(game, 10, chance) for game in games))
        memory = megabytes(pid, engine)
    ninetieth = statistics.quantiles(replies, n=10)[-1]
    print(
        f"{program.__name__}: reply {statistics.median(replies) * 1000:.2f} ms (median of "
        f"{len(replies)}; 90% within {ninetieth * 1000:.2f}), {memory:.0f} MiB with {AT_ONCE} games"
    )


async def endure(engine, scratch, options):
    chance, readings = random.Random(1), []
    async with (
        LichessSite(recording=False) as site,
        running(site, knights, engine, scratch, options) as (bot, pid),
    ):
        for played in range(4, options.games + 1, 4):
            games = [await begin(site, bot, played + number) for number in range(4)]
            await asyncio.gather(*(play(game, 20, chance, 0) for game in games))
            for game in games:
                await finish(game)
            if played % 40 == 0:
                readings.append(f"{played}: {heap(pid):.1f}")
    print("knights, MiB of heap after so many games:", ", ".join(readings))


async def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--peer", type=Path)
    parser.add_argument("--peer-python", default=sys.executable)
    parser.add_argument("--games", type=int, default=200, help="for the test of level memory")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        scratch = Path(folder).resolve()
        engine, source = scratch / "instant", Path(__file__).with_name("instant_engine.c")
        subprocess.run(["cc", "-O2", "-o", engine, source], check=True)
        for program in (knights, peer) if options.peer else (knights,):
            await measure(program, engine, scratch, options)
        if options.games:
            await endure(engine, scratch, options)


if __name__ == "__main__":
    asyncio.run(main())
