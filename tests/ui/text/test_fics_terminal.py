"""`knights fics --text`, as a process of its own."""

import asyncio
import os
import signal
import sys
from contextlib import asynccontextmanager, suppress

import pexpect
import pytest

from knights.offers import Action
from protocols.online.lobby import Wish
from tests.doubles.fics import (
    LOOPBACK,
    PASSWORD,
    Player,
    ScriptedServer,
    board_line,
    server_with_accounts,
)
from tests.doubles.system import needs_pty, needs_signals

COMMAND = ["-m", "ui.cli", "fics", "--text", "--host", LOOPBACK, "--port"]


@pytest.fixture
async def port(tmp_path, monkeypatch):
    async with server_with_accounts(tmp_path, monkeypatch) as server:
        yield server.port


class Typist:
    def __init__(self, process):
        self.process = process

    def type(self, *lines):
        self.process.stdin.write("".join(f"{line}\n" for line in lines).encode())

    async def sees(self, text):
        async with asyncio.timeout(60):
            return (await self.process.stdout.readuntil(text.encode())).decode()

    async def ends(self):
        self.process.stdin.close()
        output = await asyncio.wait_for(self.process.stdout.read(), 60)
        return await self.process.wait(), output.decode()


@asynccontextmanager
async def knights_fics(port, *options, password=""):
    process = await asyncio.create_subprocess_exec(
        *(sys.executable, *COMMAND, str(port), *options),
        stdin=asyncio.subprocess.PIPE,
        stdout=asyncio.subprocess.PIPE,
        stderr=asyncio.subprocess.STDOUT,
        env={**os.environ, "KNIGHTS_FICS_PASSWORD": password},
    )
    try:
        yield Typist(process)
    finally:
        with suppress(ProcessLookupError):
            process.kill()
        await process.wait()


async def test_a_game_with_offers_chat_and_an_adjournment(port, home):
    async with (
        Player(port, "Bob", PASSWORD) as bob,
        knights_fics(port, "--user", "ann", password=PASSWORD) as ann,
    ):
        await ann.sees("as Ann.")
        bob.session.seek(Wish(3, 2))
        await bob.until(lambda: bob.session.lobby.seeks)
        bob.session.command("tell Ann hello")
        await ann.sees("Bob tells you: hello")
        ann.type("seeks")
        await ann.sees("unrated blitz, 3+2")
        bob.session.challenge("Ann", Wish(color=False))
        await ann.sees("you have White. Type accept or decline.")
        ann.type("accept")
        await ann.sees("White to move")
        ann.type("e4", "Nf3")
        await bob.until(lambda: bob.games and bob.sans)
        bob.play("e5")
        await bob.until(lambda: bob.sans == ["e4", "e5", "Nf3"])
        bob.manager.offer(Action.UNDO)
        await ann.sees("take back 2 half-moves. Type accept or decline.")
        ann.type("accept")
        await ann.sees("Undo accepted")
        ann.type("fen", "adjourn")
        await ann.sees("rnbqkbnr/pppppppp/8/8/4P3/8/PPPP1PPP/RNBQKBNR b")
        (await bob.until(bob.asked))[0].accept()
        await ann.sees("Type resume Bob")
        ann.type("resume")
        await bob.until(lambda: bob.session.challenges)
        bob.session.command("accept")
        await ann.sees("Black to move")
        ann.type("resign", "quit")
        status, output = await ann.ends()
    assert status == 0
    assert "White resigns. 0-1" in output
    files = [path for path in home.rglob("*") if path.is_file()]
    assert files
    assert not any(PASSWORD.encode() in path.read_bytes() for path in files)


@pytest.mark.parametrize(
    ("password", "words"), [("wrong", "Invalid password"), ("", "set KNIGHTS_FICS_PASSWORD")]
)
async def test_a_failed_login_says_why(port, password, words):
    async with knights_fics(port, "--user", "Ann", password=password) as ann:
        status, output = await ann.ends()
    assert status == 1
    assert words in output


@needs_pty
async def test_a_terminal_is_asked_for_the_password_without_echo(port):
    def log_in():
        arguments = [*COMMAND, str(port), "--user", "Ann"]
        with pexpect.spawn(sys.executable, arguments, encoding="utf-8", timeout=60) as child:
            child.expect("Password for Ann on 127.0.0.1:\\d+: ")
            child.sendline(PASSWORD)
            child.expect("Logged in")
            return child.before

    assert PASSWORD not in await asyncio.to_thread(log_in)


@needs_signals
async def test_an_engine_plays_on_without_input_until_interrupted(port):
    options = "--user", "Robot", "--engine", "builtin", "--accept-all"
    async with Player(port) as person, knights_fics(port, *options) as robot:
        robot.process.stdin.close()
        await robot.sees("Logged in")
        person.session.challenge("Robot", Wish(1, 0, color=False))
        await person.until(lambda: person.games and person.sans)
        robot.process.send_signal(signal.SIGINT)
        assert (await robot.ends())[0] == 0


async def test_a_servers_text_cannot_drive_the_terminal_and_an_ejection_is_a_failure():
    async with ScriptedServer() as server, knights_fics(server.port) as ann:
        caller = await server.call()
        await caller.admit()
        caller.say("Bob tells you: \x1b]0;title\x9b2J", "\x1b[2Jnews")
        caller.say("**** Ann has arrived - you can't both be logged in. ****")
        caller.writer.close()
        assert not {"\x1b", "\x9b"} & set(await ann.sees("logged in from somewhere else"))
        assert (await ann.ends())[0] == 1


async def test_quit_during_a_game_has_to_be_typed_twice_in_a_row():
    async with ScriptedServer() as server, knights_fics(server.port) as ann:
        caller = await server.call()
        await caller.admit()
        caller.say("{Game 7 (Ann vs. Bob) Creating rated blitz match.}", board_line())
        await ann.sees("White to move")
        ann.type("quit", "fen", "quit", "e4")
        await ann.sees("Type quit again")
        await ann.sees("Type quit again")
        await caller.expect("e2e4")
        ann.type("quit", "quit")
        await caller.expect("$quit")
        caller.writer.close()
        assert (await ann.ends())[0] == 0


async def at_the_board(server):
    caller = await server.call()
    await caller.admit()
    caller.say("{Game 7 (Ann vs. Bob) Creating rated blitz match.}", board_line())
    return caller


@pytest.mark.parametrize("key", ["c", "d"])
@needs_pty
async def test_ctrl_c_and_ctrl_d_ask_before_forfeiting(key):
    async with ScriptedServer() as server:
        arguments = [*COMMAND, str(server.port)]
        with pexpect.spawn(sys.executable, arguments, encoding="utf-8", timeout=60) as child:
            caller = await at_the_board(server)
            await asyncio.to_thread(child.expect, "White to move")
            for move in ("e4", None):
                child.sendcontrol(key)
                await asyncio.to_thread(child.expect, f"Press Ctrl-{key.upper()} again")
                if move:
                    child.sendline(move)
                    await caller.expect("e2e4")
            child.sendcontrol(key)
            assert await caller.line() == "$quit"
            caller.writer.close()
            await asyncio.to_thread(child.expect, pexpect.EOF)


@pytest.mark.parametrize("ending", ["pipe", pytest.param("terminated", marks=needs_signals)])
async def test_the_end_of_a_pipe_or_a_kill_hangs_up_without_giving_the_game_up(ending):
    async with ScriptedServer() as server, knights_fics(server.port) as ann:
        caller = await at_the_board(server)
        await ann.sees("White to move")
        ann.type("e4")
        await caller.expect("e2e4")
        ann.process.stdin.close() if ending == "pipe" else ann.process.terminate()
        assert await caller.reader.read() == b""
        caller.writer.close()
        assert (await ann.ends())[0] == 0
