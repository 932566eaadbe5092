import asyncio
import signal
import sys
import time

import pytest

from tests.doubles.server import PlayingBot, Terminal, begin, boards, play, spawn_server
from tests.doubles.system import needs_signals


async def run(*arguments):
    process = await asyncio.create_subprocess_exec(
        *(sys.executable, "-m", "ui.cli", "serve", *map(str, arguments)),
        stdout=asyncio.subprocess.PIPE,
        stderr=asyncio.subprocess.STDOUT,
    )
    output, _ = await process.communicate()
    return process.returncode, output.decode()


@needs_signals
async def test_ctrl_c_adjourns_and_tells_everyone_and_the_games_can_be_exported(tmp_path):
    process, port, _ = await spawn_server(tmp_path)
    try:
        ann, bob = await Terminal.login(port, "Ann"), await Terminal.login(port, "Bob")
        await begin(ann, bob, "Bob")
        await play(ann, bob, "e4 c5")
    finally:
        process.send_signal(signal.SIGINT)
    assert "The server is stopping." in await ann.rest()
    assert b"Stopped. Games adjourned: 1." in await process.stdout.read()
    assert await process.wait() == 0
    status, pgn = await run("--data", tmp_path, "--export")
    assert status == 0 and '[White "Ann"]' in pgn and "1... c5" in pgn


@needs_signals
async def test_time_for_which_the_server_is_stopped_counts_against_nobody(tmp_path):
    wait, stop, slack = 3, 1.5, 0.5
    process, port, _ = await spawn_server(tmp_path, "--wait", str(wait))
    try:
        names = ("Ann", "Bob", "Eve", "Joe")
        ann, bob, eve, joe = [await Terminal.login(port, name) for name in names]
        await begin(ann, bob, "Bob")
        await begin(eve, joe, "Joe")
        await play(eve, joe, "e4 e5")
        began = time.monotonic()
        await play(ann, bob, "e4 e5")
        eve.drop()
        await joe.until("Eve has lost the connection")
        process.send_signal(signal.SIGSTOP)
        await asyncio.sleep(stop)
        process.send_signal(signal.SIGCONT)
        charged = 300 - int(boards(await ann.ask("Nf3"))[-1][24]) / 1000
        assert charged < time.monotonic() - began - stop + slack
        await joe.until("game adjourned")
        assert time.monotonic() - began > wait + stop - slack
    finally:
        process.kill()
        await process.wait()


async def test_a_bot_tournament_runs_by_itself_even_if_nobody_reads_the_output(tmp_path):
    options = ("--tournament", "Club Cup", "--players", "3", "--swiss", "2", "--clock", "10+0")
    process, _, bot_port = await spawn_server(tmp_path, *options)
    try:
        process._transport.get_pipe_transport(1).close()
        await asyncio.gather(*(PlayingBot(name).run(bot_port) for name in ("One", "Two", "Six")))
        published = tmp_path / "tournaments" / "Club Cup.pgn"
        while not published.exists():
            await asyncio.sleep(0.01)
    finally:
        process.terminate()
        await process.wait()
    pgn = published.read_text()
    assert pgn.count('[Event "Club Cup"]') == pgn.count('[TimeControl "600"]') == 2


@pytest.mark.parametrize(
    ("arguments", "status", "message"),
    [
        (["--players", "4"], 2, "describe a --tournament"),
        (["--tournament", "Cup"], 2, "needs --players"),
        (["--host", ""], 2, "--host needs an address"),
        (["--engine", "no-such-engine"], 1, "cannot find the engine"),
        (["--certificate", "missing.pem"], 1, "missing.pem: No such file"),
        (["--new-code", "Ann"], 2, "no guest holds the name Ann"),
        (["--export"], 1, "no server has kept games"),
    ],
)
async def test_a_wrong_call_is_explained(arguments, status, message):
    code, output = await run("--port", 0, *arguments)
    assert code == status and message in output
