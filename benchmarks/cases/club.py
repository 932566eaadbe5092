"""A director's commands, and the records that follow them, in a Swiss of 20 and of 200."""

import shutil
import time
from collections.abc import Iterator
from pathlib import Path

from benchmarks.server_load import Client, handle, launch
from protocols import system

FIRST = handle("Child", 0)
# Each with the text that ends its reply.
COMMANDS = {
    "start Cup": '["board"',
    "pause Cup": "paused all",
    "unpause Cup": "clocks again",
    "announce Cup Hello": "announced",
    f"mute Cup {FIRST}": "muted",
    f"result Cup 1 {FIRST} 1-0": '"1-0"',
    "log Cup": "UTC",
    "end Cup": '"finished"',
}


def cases(scratch: Path, large: bool) -> Iterator[tuple[str, str, float]]:
    folder = scratch / f"club-{large}"
    shutil.rmtree(folder, ignore_errors=True)
    yield from system.run(_evening(folder, 200 if large else 20))


async def _evening(folder: Path, players: int) -> list[tuple[str, str, float]]:
    system.allow_open_files(2 * players + 100)
    process, (port,) = await launch(folder)
    rows, children = [], []
    try:
        coach = await Client.login(port, "Coach")
        await coach.ask("iset knights 1", "tournament create Cup swiss", until="To enter")
        for number in range(players):
            children.append(await Client.login(port, handle("Child", number)))
            await children[-1].ask("iset knights 1", "tournament join Cup", until="has joined")
        for command, ending in COMMANDS.items():
            started = time.perf_counter()
            await coach.ask(f"tournament {command}", until=ending)
            what = f"serve: tournament {command.split()[0]}"
            rows.append((what, f"{players} players", time.perf_counter() - started))
    finally:
        process.terminate()
        await process.wait()
    return rows
