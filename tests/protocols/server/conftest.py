from dataclasses import replace

import pytest

from knights.lobby import passwords
from knights.lobby.lobby import WaitLimits
from protocols.server.connection import ConnectionLimits
from protocols.server.fics import session
from protocols.server.server import Server, ServerConfig
from tests.doubles.server import PASSWORD, Terminal, begin, play


class Club:
    """A server that a test can stop and start, and ways into it."""

    def __init__(self, folder):
        self.setup = ServerConfig(
            bot_port=0,
            folder=folder,
            limits=ConnectionLimits(lines_per_second=1e6),
            patience=WaitLimits(for_absent=600, between_rounds=0),
        )
        self.reports = []
        self.server = None
        self.terminals = []

    @property
    def port(self):
        return self.server.port

    @property
    def bot_port(self):
        return self.server.bot_port

    @property
    def lobby(self):
        return self.server.lobby

    async def restart(self, **changes):
        if self.server:
            await self.server.stop()
        self.setup = replace(self.setup, **changes)
        self.server = Server(self.setup, self.reports.append)
        await self.server.start()

    async def guest(self, name, password="", **options):
        self.terminals.append(await Terminal.login(self.port, name, password, **options))
        return self.terminals[-1]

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
