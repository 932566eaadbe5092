"""Games with real processes, on a real loop."""

import asyncio
import sys
from dataclasses import replace
from pathlib import Path

import psutil
import pytest

from knights.protocol import Observer
from knights.text.errors import KnightsError
from protocols.engines.spec import EngineSpec

FAULTY = str(Path(__file__).with_name("faulty_engine.py"))


def faulty(dialect, *arguments, **changes):
    command = (sys.executable, FAULTY, dialect, *map(str, arguments))
    return EngineSpec(command, dialect.rstrip("1"), "faulty", **changes)


def installed(name, **changes):
    try:
        return replace(EngineSpec.parse(name), **changes)
    except KnightsError:
        pytest.skip(f"{name} is not installed")


def processes_with(word):
    """The live processes that have `word` in their command line."""
    return [
        process
        for process in psutil.process_iter(["cmdline"])
        if any(word in argument for argument in process.info["cmdline"] or ())
    ]


def survivors(processes):
    """Those that have not ended within a few seconds. An orphan that nobody reaps has ended."""
    left = []
    for process in processes:
        for _ in range(500):
            try:
                if process.status() == psutil.STATUS_ZOMBIE:
                    break
                process.wait(0.02)
                break
            except psutil.NoSuchProcess:
                break
            except psutil.TimeoutExpired:
                continue
        else:
            left.append(process)
    return left


class Watcher(Observer):
    def __init__(self, manager):
        self.manager = manager
        self.faults = []
        self._changed = asyncio.Event()
        manager.watch(self)

    def _change(self, *_):
        self._changed.set()

    on_move = on_end = on_pause = on_takeback = on_clock = on_offer_ended = _change

    def on_fault(self, fault):
        self.faults.append(fault)
        self._change()

    async def until(self, condition):
        async with asyncio.timeout(90):
            while not condition():
                self._changed.clear()
                await self._changed.wait()

    async def plies(self, count):
        """Wait until the game has that many plies, or has stopped."""
        game = self.manager.game
        await self.until(lambda: len(game.plies) >= count or game.result or self.faults)
