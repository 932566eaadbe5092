import asyncio
import time
from dataclasses import replace

import pytest

from knights.lobby import passwords
from knights.lobby.services import WaitLimits
from protocols.server.connection import ConnectionLimits
from protocols.server.fics import session
from protocols.server.server import Server, ServerConfig
from tests.doubles.server import PASSWORD, Terminal, begin, play


class SkippingTimers:
    """Real time, in which a test can also jump ahead."""

    def __init__(self):
        self._skipped = 0.0
        self._waiting = {}

    def time(self):
        return time.monotonic() + self._skipped

    def call_later(self, delay, callback):
        def fire():
            del self._waiting[handle]
            handle.cancel()
            callback()

        handle = asyncio.get_running_loop().call_later(delay, fire)
        self._waiting[handle] = self.time() + delay, fire
        return handle

    def skip(self, seconds):
        self._skipped += seconds
        for handle, (due, fire) in sorted(self._waiting.items(), key=lambda item: item[1][0]):
            if handle.cancelled():
                self._waiting.pop(handle, None)
            elif due <= self.time():
                fire()


class Club:
    """A server that a test can stop and start, and ways into it."""

    def __init__(self, folder):
        self.config = ServerConfig(
            bot_port=0,
            folder=folder,
            limits=ConnectionLimits(lines_per_second=1e6),
            patience=WaitLimits(for_absent=600, between_rounds=0),
        )
        self.reports = []
        self.server = None
        self.terminals = []
        self.codes = {}

    @property
    def port(self):
        return self.server.port

    @property
    def bot_port(self):
        return self.server.bot_port

    @property
    def lobby(self):
        return self.server.lobby

    async def wait(self, seconds):
        """Let that much time pass at once."""
        self.lobby.timers.skip(seconds)
        await asyncio.sleep(0)

    async def restart(self, **changes):
        if self.server:
            await self.server.stop()
        self.config = replace(self.config, **changes)
        self.server = Server(self.config, self.reports.append)
        await self.server.start()

    async def guest(self, name, password="", **options):
        """Types the name's latest rejoin code, unless it is given a password."""
        password = password or self.codes.get(name, "")
        terminal = await Terminal.login(self.port, name, password, **options)
        self.terminals.append(terminal)
        self.codes[name] = terminal.code
        return terminal

    async def member(self, name):
        """Logs in to the account, which is made first if need be."""
        if self.lobby.records.account(name):
            return await self.guest(name, PASSWORD)
        terminal = await self.guest(name)
        assert "is now registered" in await terminal.ask(f"register {PASSWORD}")
        return terminal


@pytest.fixture
async def club(tmp_path, monkeypatch, caplog):
    monkeypatch.setattr(passwords, "SCRYPT_COST", 16)
    monkeypatch.setattr(session, "SETTLING_SECONDS", 0)
    monkeypatch.setattr("protocols.server.server.LoopTimers", SkippingTimers)
    club = Club(tmp_path / "our club é")
    await club.restart()
    yield club
    for terminal in club.terminals:
        terminal.drop()
    await club.server.stop()
    assert not [record for record in caplog.get_records("call") if record.exc_info]


@pytest.fixture
async def game(club):
    """Two guests, Ann with White and Bob with Black, after 1. e4 e5."""
    ann, bob = await club.guest("Ann"), await club.guest("Bob")
    await begin(ann, bob, "Bob")
    await play(ann, bob, "e4 e5")
    await ann.ask()
    return ann, bob
