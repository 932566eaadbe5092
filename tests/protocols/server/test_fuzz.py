"""Random commands and random bot answers, against a real lobby with no sockets.

KNIGHTS_FUZZ_SECONDS=600 keeps each test going with new seeds for that long.
"""

import itertools
import os
import random
import re
import time
from collections import deque
from contextlib import closing
from unittest.mock import Mock

import pytest

from knights.lobby import passwords
from knights.lobby.lobby import Lobby
from knights.lobby.services import WaitLimits
from knights.store.server import Records
from protocols.fics import timeseal
from protocols.server.bots.session import BotSession
from protocols.server.connection import ConnectionLimits
from protocols.server.context import ServerContext
from protocols.server.fics.commands.table import COMMANDS
from protocols.server.fics.session import ServerSession
from tests.doubles.timers import FakeTimers

SECONDS = float(os.environ.get("KNIGHTS_FUZZ_SECONDS", 0))
PEOPLE = ["Ann", "Bob", "Eve", "Joe"]
BOTS = ["Rook", "07 Rook", "Bär", "Ann"]
WORDS = [
    *PEOPLE, "Rook", "Bar", "0", "1", "2", "3", "5", "999", "-1", "9" * 30, "t", "all", "draw",
    "white", "wild", "fr", "m", "r", "Cup", "den", "swiss", "rounds", "players", "bots", "create",
    "join", "start", "block", "ms", "seekinfo", "pendinfo", "lock", "password1", "e4", "o-o", "²",
    "$", "{0}", "%s", "<12>", "\x00", "\t", "5+3", "'", "e7e8=k",
]  # fmt: skip
SENSIBLE = [
    "accept", "accept", "decline", "withdraw", "draw", "takeback", "takeback 2", "pause", "unpause",
    "adjourn", "abort", "resign", "rematch", "resume", "seek 1 0", "seek 0 0", "room den", "leave",
    "watch den", "observe 1", "moves", "stored", "games", "register password1", "moretime 5",
    "tournament create Cup 1 0", "tournament create Open swiss 1 0 players 3 bots",
    "tournament join", "tournament join Cup", "tournament start", "tournament leave",
    "tournament join Cup Rook", "tournament cancel", "tournament standings", "tournament pgn",
    "oldmoves", "history", "iset knights 1", "iset seekinfo 1", "seek 1 0 rated",
    "tournament create Cup 1 0 rated", "tournament result Cup 1 Ann 0-1", "tournament end Cup",
    "tournament result Cup 1 Bob 0-0", "tournament pause Cup", "tournament unpause Cup",
    *(f"match {name} 1 0{kind}" for name in (*PEOPLE, "Rook", "Bar") for kind in ("", " fr")),
]  # fmt: skip


class Wire:
    """A link whose far end is the fuzzer."""

    address = "127.0.0.1"

    def __init__(self, world, door):
        self.world, self.closed, self.held, self.last = world, False, False, b""
        self.line, self.can_encrypt = Mock(unheard=0.0), False
        self.is_bot = door is BotSession
        self.conversation = door(world.context, self)
        self.conversation.begin()

    def write(self, data):
        self.last = data
        for code, name in re.findall(r"code is (\w+)\..* as (\w+)\.", data.decode("latin-1")):
            self.world.codes[name] = code
        if self.is_bot:
            assert data.count(b"\n") == 1
        else:
            assert not re.search(rb"[^ -~\r\n\0\x15-\x17\xff\xfb\xfc\x01]", data)

    def close(self):
        self.closed = True
        self.world.due.append(self.conversation.lost)

    def hold(self):
        self.held = True

    def release(self):
        self.held = False


class World:
    def __init__(self, path, seed, bot_share, codes):
        self.chance, self.bot_share = random.Random(seed), bot_share
        self.timers, self.due, self.wires = FakeTimers(), deque(), []
        self.codes = codes
        self.records = Records(path)
        self.records.store.database.execute("PRAGMA synchronous = OFF")
        self.lobby = Lobby(self.records, self.timers, WaitLimits(20, 1), str, lambda _: None)
        if seed % 4 > 1:
            self.lobby.appoint("Ann")
        attempts = passwords.Attempts(self.timers.time)
        self.context = ServerContext(
            self.lobby, ConnectionLimits(), attempts, self._offload, self.due.append
        )

    def _offload(self, work, then):
        self.due.append(lambda: then(work))

    def step(self):
        chance = self.chance
        self.wires = [wire for wire in self.wires if not wire.closed]
        wire = chance.choice(self.wires) if self.wires else None
        if len(self.wires) < 6:
            self.wires.append(
                Wire(self, BotSession if chance.random() < self.bot_share else ServerSession)
            )
        elif chance.random() < 0.01:
            wire.close()
        elif chance.random() < 0.1:
            self.timers.advance(chance.choice([0.3, 0.3, 0.3, 2, 25]))
        elif not wire.held:
            line = self._bot_line(wire) if wire.is_bot else self._person_line(wire)
            if line is not None:
                wire.conversation.receive(self._damaged(line).replace(b"\n", b""))
        while self.due and chance.random() < 0.9:
            self.due.popleft()()
        self.check()

    def _damaged(self, line):
        chance, data = self.chance, bytearray(line)
        if chance.random() < 0.04:
            at = chance.randint(0, len(data))
            data[at : at + chance.randint(0, 3)] = chance.randbytes(chance.choice([0, 1, 1, 40]))
        return bytes(data)

    def _move(self, player):
        if (
            player
            and player.server_game
            and (moves := list(player.server_game.game.board.legal_moves))
        ):
            return self.chance.choice(moves).uci()
        return "e2e4"

    def _person_line(self, wire):
        session = wire.conversation
        chance, kind = self.chance, self.chance.random()
        if not session.person:
            text = chance.choice([*PEOPLE, "", "guest", "password1", "password1", "TIMESTAMP|a|b|"])
            if text in self.codes and b"login: " in wire.last:
                session.receive(text.encode())
                text = self.codes[text]
        elif kind < 0.3:
            text = self._move(session.person)
        elif kind < 0.65:
            text = chance.choice(SENSIBLE)
        else:
            words = chance.choices(WORDS, k=chance.randint(0, 4))
            text = " ".join([chance.choice([*COMMANDS, "\x029"]), *words]).strip()
        if "block" in session.settings:
            text = f"7 {text}"
        line = text.encode("latin-1")
        return timeseal.seal(line, chance.randrange(10**7))[:-1] if chance.random() < 0.3 else line

    def _bot_line(self, wire):
        chance, session = self.chance, wire.conversation
        if not wire.last and chance.random() < 0.99:
            return None
        (call, *arguments), wire.last = wire.last.decode().rstrip("\n").split("\t"), b""
        if call == "setToken":
            self.token = arguments[0]
        opponent = chance.choice(PEOPLE + BOTS)
        limit = chance.choice(["", "\t500\ttrue", "\t1\tfalse", "\t0\ttrue", "\t99999999999\ttrue"])
        answers = {
            "setRuleKind": ["true", "true\t2", "true\t2", "true\t3", "false"],
            "getName": BOTS,
            "getToken": [getattr(self, "token", ""), ""],
            "getLobbyAction": ["!wait"] * 9 + [f"!play\tnull\t{opponent}{limit}"] * 9 + ["!quit"],
            "considerOffer": ["true", "false"],
            "computeMove": [self._move(session._bot)],
            "trackAndComputeMove": [self._move(session._bot)],
        }
        return chance.choice(
            WORDS if chance.random() < 0.02 else answers.get(call, ["OK"])
        ).encode()

    def check(self):
        lobby = self.lobby
        for server_game in lobby.games.by_number.values():
            assert not server_game.game.result
            for player in server_game.players:
                assert player.server_game is server_game
                assert player in lobby.roster or lobby.roster.awaited(player.handle) is player
            assert all(lobby.roster.named(each.handle) is each for each in server_game.spectators)
        for player in lobby.roster.players.values():
            assert (
                not player.server_game
                or lobby.games.by_number[player.server_game.number] is player.server_game
            )
        for server_game in lobby.games.by_number.values():
            if (
                not server_game.fixture
                and server_game.players[server_game.game.board.turn] not in lobby.roster
            ):
                assert server_game.manager.clock.running is None
        for seek in lobby.seeks.posted.values():
            assert (
                lobby.roster.named(seek.player.handle) is seek.player
                and not seek.player.server_game
            )

    def finish(self):
        while self.due:
            self.due.popleft()()
        server_games = list(self.lobby.games.by_number.values())
        self.lobby.close()
        for wire in self.wires:
            wire.conversation.lost()
        assert not self.lobby.roster.players and not self.lobby.games.by_number
        assert not self.lobby.rooms.by_name and not self.lobby.seeks.posted
        for server_game in server_games:
            if not server_game.worth_resuming:
                assert server_game.recorder.id is None
                continue
            stored = self.records.store.load(server_game.recorder.id).game
            assert stored.board.move_stack == [ply.move for ply in server_game.game.plies]


@pytest.mark.timeout(180 + SECONDS)
@pytest.mark.parametrize("bot_share", [0.15, 0.7], ids=["commands", "bots"])
def test_nothing_that_a_client_sends_upsets_the_lobby(tmp_path, monkeypatch, bot_share):
    monkeypatch.setattr(passwords, "SCRYPT_COST", 2)
    deadline = time.monotonic() + SECONDS
    for seed in itertools.count():
        random.seed(seed)
        print("seed", seed)
        codes = {}
        for restart in range(2):
            world = World(tmp_path / "fuzz.sqlite", 2 * seed + restart, bot_share, codes)
            with closing(world.records.store):
                for _ in range(2000):
                    world.step()
                world.finish()
        (tmp_path / "fuzz.sqlite").unlink()
        if seed >= 3 and time.monotonic() >= deadline:
            break
