"""Bare clients for the two doors of the server, on real loopback sockets."""

import asyncio
import os
import re
import sys
from contextlib import suppress

import chess

from protocols.fics import timeseal

PATIENCE = 60
PASSWORD = "secret-word"
SETUP = ("iset ms 1", "iset pendinfo 1")


class Terminal:
    """A person who types FICS commands and reads the raw text."""

    def __init__(self, reader, writer, sealed=False):
        self.reader, self.writer, self.sealed = reader, writer, sealed
        self.unread = ""
        self.stamp = 1
        self.code = ""

    @classmethod
    async def open(cls, port, sealed=False, **options):
        terminal = cls(*await asyncio.open_connection("127.0.0.1", port, **options), sealed)
        if sealed:
            terminal.send(timeseal.greeting(1).decode())
        return terminal

    @classmethod
    async def login(cls, port, name, password="", setup=SETUP, **options):
        terminal = await cls.open(port, **options)
        await terminal.until("login: ")
        terminal.send(name, password)
        welcome = await terminal.until("Starting FICS session", "fics% ")
        terminal.code = "".join(re.findall(r"rejoin code is (\w+)", welcome))
        await terminal.ask(*setup)
        return terminal

    def send(self, *lines):
        for line in lines:
            data = line.encode("latin-1")
            self.writer.write(timeseal.seal(data, self.stamp) if self.sealed else data + b"\n")

    async def until(self, *texts):
        """Everything up to the last of `texts`, which come in this order."""
        seen = ""
        for text in texts:
            while text not in self.unread:
                assert await self.read_more(), f"hung up before {text!r}, after {self.unread!r}"
            before, _, self.unread = self.unread.partition(text)
            seen += before + text
        return seen

    async def ask(self, *lines):
        """Send, and return all that has come by the time the server has served it."""
        self.send(*lines, "date")
        return await self.until("Server time", "fics% ")

    async def rest(self):
        """All that comes until the server hangs up."""
        with suppress(ConnectionResetError):
            while await self.read_more():
                pass
        return self.unread

    def drop(self):
        self.writer.transport.abort()

    async def read_more(self):
        try:
            data = await asyncio.wait_for(self.reader.read(1 << 16), PATIENCE)
        except TimeoutError:
            raise AssertionError(f"nothing more came after {self.unread!r}") from None
        self.unread += data.decode("latin-1")
        return data


def boards(text):
    """The fields of each style 12 line."""
    return [line.split() for line in re.findall(r"<12> [^\n]*", text)]


async def play(white, black, moves):
    """`moves` alternate, starting with the first terminal's."""
    for number, move in enumerate(moves.split()):
        reply = await (black if number % 2 else white).ask(move)
        assert boards(reply) and "Illegal" not in reply, reply


async def begin(white, black, name, terms="5 0"):
    """`white` challenges `black`, who is called `name` and accepts."""
    await white.ask(f"match {name} {terms} white")
    assert "{Game" in await black.ask("accept")
    await white.ask()


async def attempt(port, *lines):
    """What a login with these lines leads to: a prompt, or the next `login:`."""
    terminal = await Terminal.open(port)
    await terminal.until("login: ")
    terminal.send(*lines)
    while "login: " not in terminal.unread and "fics% " not in terminal.unread:
        assert await terminal.read_more()
    terminal.drop()
    return terminal.unread


class ScriptedBot:
    """A bot whose every answer the test gives."""

    def __init__(self, reader, writer):
        self.reader, self.writer = reader, writer
        self.calls = []

    @classmethod
    async def open(cls, port, source="127.0.0.1"):
        return cls(*await asyncio.open_connection("127.0.0.1", port, local_addr=(source, 0)))

    @classmethod
    async def enter(cls, port, name, version=1, source="127.0.0.1"):
        bot = await cls.open(port, source)
        await bot.expect("setRuleKind", "true" if version == 1 else f"true\t{version}")
        await bot.expect("getName", name)
        return bot

    async def call(self):
        """The next call's words, or none once the server has hung up."""
        line = b""
        with suppress(ConnectionResetError):
            line = await asyncio.wait_for(self.reader.readline(), PATIENCE)
        words = line.decode().rstrip("\n").split("\t") if line else []
        self.calls.append(words)
        return words

    def answer(self, text):
        self.writer.write(text.encode() + b"\n")

    async def expect(self, name, answer="OK"):
        """The arguments of this call. The lobby's own calls on the way are waved through."""
        routine = {"waitingPlayersChanged": "OK", "getLobbyAction": "!wait", "legalMoves": "OK"}
        while (words := await self.call())[:1] != [name]:
            assert words and words[0] in routine, f"wanted {name}, got {words}"
            self.answer(routine[words[0]])
        if answer is not None:
            self.answer(answer)
        return words[1:]

    def drop(self):
        self.writer.transport.abort()


class PlayingBot:
    """Keeps a board from the calls alone, and plays its first capture or else its first move."""

    def __init__(self, name, version=2):
        self.name, self.version = name, version
        self.token = ""
        self.board = chess.Board()
        self.calls = []

    async def run(self, port, drop_at_ply=None):
        """Returns when the server hangs up, or when asked to move at or after this ply."""
        link = await ScriptedBot.open(port)
        while words := await link.call():
            self.calls.append(words)
            name, *arguments = words
            if name.startswith("track"):
                self.board.push_uci(arguments[0])
            asked = name.lower().endswith("computemove")
            if asked and drop_at_ply is not None and self.board.ply() >= drop_at_ply:
                break
            link.answer(self._move() if asked else self._answer(name, arguments))
        link.drop()

    def called(self, name):
        return [words[1:] for words in self.calls if words[0] == name]

    def _move(self):
        move = min(self.board.legal_moves, key=lambda move: not self.board.is_capture(move))
        self.board.push(move)
        return move.uci()

    def _answer(self, name, arguments):
        if name == "openGame":
            self.board.reset()
        elif name == "setPosition":
            self.board.set_fen(arguments[0])
            for move in arguments[1:]:
                self.board.push_uci(move)
        elif name == "setToken":
            self.token = arguments[0]
        return {
            "setRuleKind": "true" if self.version == 1 else "true\t2",
            "getName": self.name,
            "getToken": self.token,
            "getLobbyAction": "!wait",
            "considerOffer": "false",
        }.get(name, "OK")


async def spawn_server(folder, *options, **keywords):
    """`knights serve` as a process of its own: it, its port for people and its port for bots."""
    process = await asyncio.create_subprocess_exec(
        *(sys.executable, "-m", "ui.cli", "serve", "--port", "0", "--bot-port", "0"),
        *("--data", str(folder), *options),
        stdout=asyncio.subprocess.PIPE,
        **keywords,
    )
    last_line = f"Ctrl-C stops.{os.linesep}".encode()
    greeting = await asyncio.wait_for(process.stdout.readuntil(last_line), PATIENCE)
    process.greeting = greeting.decode()
    return process, *map(int, re.findall(rb"127\.0\.0\.1:(\d+)", greeting))
