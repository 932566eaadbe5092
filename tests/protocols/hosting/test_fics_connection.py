"""Logging in, and servers that refuse, stall, hang up or talk nonsense."""

import asyncio
import random
import socket
import sqlite3
import struct
from contextlib import closing
from dataclasses import replace

import pytest

from knights.store import Store
from knights.store.store import games_file
from knights.text.errors import KnightsError
from protocols.engines.spec import EngineSpec
from protocols.fics import timeseal
from protocols.online.errors import PasswordNeeded, Refused
from protocols.online.events import Status
from tests.doubles.fics import EAGER, Player, ScriptedServer, board_line, free_port, move_list
from tests.doubles.system import windows_lacks

START = "{Game 7 (Ann vs. Bob) Creating rated blitz match.}"
MISSPELT = b"\n\rSorry, names can only consist of lower and upper case letters.  Try again.\n\r"


@pytest.fixture
async def server():
    async with ScriptedServer() as scripted:
        yield scripted


async def dial(server, *login, **options):
    player = Player(server.port, *login, **options)
    connecting = asyncio.ensure_future(player.client.connect())
    return player, connecting, await server.call()


async def test_a_guest_takes_the_name_that_the_server_gives(server):
    player, connecting, caller = await dial(server)
    assert await caller.ask_name() == "guest"
    caller.write(b'\n\rPress return to enter the server as "GuestABCD":\n\r')
    assert await caller.line() == ""
    caller.write(b"\xff\xfc\x01\n\r**** Starting FICS session as GuestABCD(U) ****\n\rfics% ")
    await connecting
    assert (player.session.handle, player.session.guest) == ("GuestABCD", True)
    assert await caller.line() == "$set style 12"
    caller.say("Logging you out.")
    caller.writer.close()
    await player.client.closed()
    assert player.statuses[-1] == (Status.OFFLINE, "Logging you out.")


@pytest.mark.parametrize(
    ("reply", "words"),
    [
        (b"\n\r**** Invalid password! ****\n\rlogin: ", "Invalid password"),
        (b"\n\rThis account is banned until May.\n\rlogin: ", "banned until May"),
        (b"\n\rNo: hunter2 is wrong.\n\rpassword: ", "No: . is wrong"),
    ],
)
async def test_a_refusal_comes_in_the_servers_words(server, reply, words):
    _, connecting, caller = await dial(server, "Ann", "hunter2")
    await caller.ask_name()
    caller.write(b"\xff\xfb\x01\n\rpassword: ")
    assert await caller.line() == "hunter2"
    caller.write(reply)
    with pytest.raises(Refused, match=words):
        await connecting


async def test_an_echoed_password_is_not_repeated_when_the_server_hangs_up(server):
    _, connecting, caller = await dial(server, "Ann", "hunter2")
    await caller.ask_name()
    caller.write(b"password: ")
    caller.write(b"You said " + (await caller.line()).encode() + b"\n\r")
    caller.writer.close()
    with pytest.raises(KnightsError, match=r"last said: You said …"):
        await connecting


async def test_a_password_for_an_unknown_name_is_never_sent(server):
    _, connecting, caller = await dial(server, "Ann", "hunter2")
    await caller.ask_name()
    caller.write(b'Press return to enter the server as "Ann":')
    with pytest.raises(Refused, match="no account named Ann"):
        await connecting
    with pytest.raises((asyncio.IncompleteReadError, ConnectionError)):
        await caller.line()


async def test_a_registered_name_needs_a_password(server):
    _, connecting, caller = await dial(server, "Ann")
    await caller.ask_name()
    caller.write(b"password: ")
    with pytest.raises(PasswordNeeded):
        await connecting


async def test_a_password_prompt_after_the_login_gets_no_password(server):
    player = Player(server.port, "Ann", "hunter2")
    caller = await server.welcome(player)
    await caller.expect("$stored")
    caller.write(b"\n\rpassword: ")
    await player.until(lambda: player.lines)
    player.session.command("who")
    assert await caller.line() == "who"
    caller.writer.close()
    await player.client.close()


async def test_a_login_that_stalls_ends_with_the_last_words(server):
    player, connecting, caller = await dial(server, patience=replace(EAGER, login=1.0))
    caller.say("The server is full; you are number 40 in the queue.")
    with pytest.raises(KnightsError, match=r"within 1 s.*number 40 in the queue"):
        await connecting
    assert player.client.status is Status.OFFLINE


async def test_nobody_listening_is_said_plainly():
    with pytest.raises(KnightsError, match=r"cannot connect to 127.0.0.1:\d+: .*refused"):
        await Player(free_port()).client.connect()


async def test_a_server_without_timeseal_gets_plain_text(server):
    player, connecting, caller = await dial(server, "Ann")
    await caller.ask_name()
    caller.write(MISSPELT + b"login: " + MISSPELT + b"login: ")
    assert (await caller.line(), caller.sealed) == ("Ann", False)
    caller.say("**** Starting FICS session as Ann(U) ****")
    await connecting
    caller.writer.close()
    await player.client.close()


@pytest.mark.parametrize("version", [1, 2])
async def test_pings_are_answered_in_both_versions_of_timeseal(server, version):
    player, connecting, caller = await dial(server, timeseal=version)
    assert (await caller.line()).encode() == timeseal.greeting(version)
    await caller.admit()
    await connecting
    caller.write(b"\n\r" + timeseal.PINGS[version])
    await caller.expect(timeseal.PONG.decode())
    assert caller.sealed
    caller.writer.close()
    await player.client.close()


async def test_a_silent_server_is_probed_and_then_redialled(server):
    player = Player(server.port, patience=replace(EAGER, silence=0.05))
    caller = await server.welcome(player)
    await caller.expect("$date")
    await server.call()
    assert "has stopped answering" in player.statuses[2][1]
    await player.client.close()
    assert player.statuses[-1] == (Status.OFFLINE, "")


async def test_an_idle_player_on_a_busy_server_is_kept_logged_in(server):
    player = Player(server.port, patience=replace(EAGER, idle=0.0, silence=600.0))
    caller = await server.welcome(player)
    caller.say("Bob(53): anyone?")
    await caller.expect("$date")
    caller.writer.close()
    await player.client.close()


async def test_retries_back_off_up_to_a_ceiling(server):
    player = Player(server.port)
    (await server.welcome(player)).writer.close()
    for _ in range(4):
        (await server.call()).writer.close()
    await (await server.call()).admit()
    await player.until(lambda: player.client.status is Status.ONLINE)
    waits = [reason.split()[-2] for status, reason in player.statuses if reason]
    assert waits == ["0.01", "0.02", "0.04", "0.05", "0.05"]
    await player.client.close(on_purpose=False)


@pytest.mark.parametrize("reset", [False, True])
async def test_being_ejected_is_final(server, reset):
    player = Player(server.port)
    caller = await server.welcome(player)
    caller.say(*["Some news."] * 1500, "**** Ann has arrived - you can't both be logged in. ****")
    linger = struct.pack("ii", reset, 0)
    caller.writer.get_extra_info("socket").setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, linger)
    caller.writer.close()
    await player.until(lambda: player.client.status is not Status.ONLINE)
    await player.client.closed()
    assert player.statuses[2:] == [(Status.OFFLINE, "Ann has logged in from somewhere else")]


@windows_lacks("way to read what came before a reset")
async def test_a_failed_write_does_not_hide_what_the_server_said_last(server, monkeypatch):
    loop, opened = asyncio.get_running_loop(), []
    connect = loop.create_connection

    async def noting(*arguments, **options):
        opened.append(await connect(*arguments, **options))
        return opened[-1]

    monkeypatch.setattr(loop, "create_connection", noting)
    player = Player(server.port)
    caller = await server.welcome(player)
    opened[0][0].pause_reading()  # As if we were too busy to look.
    caller.say(START, board_line(), "{Game 7 (Ann vs. Bob) Bob resigns} 1-0")
    caller.writer.close()
    await caller.writer.wait_closed()
    while player.client.status is Status.ONLINE:
        player.session.command("who")
        await asyncio.sleep(0)
    assert player.result.score == "1-0"
    await player.client.close()


async def test_a_line_cut_short_loses_no_move_that_was_shown(server):
    player = Player(server.port)
    caller = await server.welcome(player)
    caller.say(START, board_line(), board_line("e4"), board_line("e4 e5"))
    caller.write(board_line("e4 e5 Nf3").encode()[:-9])
    caller.writer.close()
    await player.until(lambda: player.left)
    assert player.sans == ["e4", "e5"]
    assert player.result is None
    assert "connection was lost" in player.faults[0]
    with closing(Store()) as store:
        (stored,) = map(store.load, store.unfinished("fics"))
    assert [ply.san for ply in stored.game.plies] == ["e4", "e5"]
    await player.client.close()


async def test_a_store_that_fails_is_reported_and_catches_up_while_the_game_goes_on(server):
    player = Player(server.port)
    caller = await server.welcome(player)
    database = sqlite3.connect(games_file(), isolation_level=None)
    database.execute(
        "CREATE TRIGGER full BEFORE INSERT ON games BEGIN SELECT RAISE(FAIL, 'x'); END"
    )
    caller.say(START, board_line(), board_line("e4"))
    assert "cannot write to the stored games" in (await player.until(lambda: player.faults))[0]
    database.execute("DROP TRIGGER full")
    database.close()
    caller.say(board_line("e4 e5"))
    await player.until(lambda: player.sans == ["e4", "e5"])
    with closing(Store()) as store:
        assert len(store.load(*store.unfinished("fics")).game.plies) == 2
    caller.writer.close()
    await player.client.close()


async def test_nonsense_and_endless_lines_leave_the_game_alone(server):
    player = Player(server.port)
    caller = await server.welcome(player)
    caller.say(START, board_line(), board_line("e4"))
    caller.write(random.Random(1).randbytes(50_000) + b"x" * 500_000 + b"\n\r")
    caller.say("<12> nonsense", "<pf> x", "{Game 7 (Ann vs. Bob)", board_line("e4 e5"))
    await player.until(lambda: player.games and player.sans == ["e4", "e5"])
    assert player.notices == []
    assert max(map(len, player.lines)) <= 8192
    caller.writer.close()
    await player.client.close()


async def test_chat_without_a_prompt_after_it_still_arrives(server):
    player = Player(server.port)
    caller = await server.welcome(player)
    caller.write(b"\n\rBob tells you: hello\n\r")
    assert (await player.until(lambda: player.chats))[0].text == "hello"
    caller.writer.close()
    await player.client.close()


@pytest.mark.parametrize(("name", "allowed"), [("Ann", False), ("Ann(C)", True), ("Ann(U)", True)])
async def test_on_freechess_an_engine_needs_a_guest_or_computer_login(server, name, allowed):
    player, connecting, caller = await dial(server, engine=EngineSpec.parse("builtin"))
    await caller.admit(name, banner="Webpage: http://www.freechess.org")
    if allowed:
        await connecting
        caller.writer.close()
        await player.client.close()
    else:
        with pytest.raises(Refused, match="computer account"):
            await connecting
    assert player.client.engine.pid is None


async def test_a_guests_dropped_game_is_kept_but_not_listed_as_unfinished(server):
    player, connecting, caller = await dial(server)
    await caller.admit("Ann(U)")
    await connecting
    caller.say(START, board_line(), board_line("e4"))
    caller.writer.close()
    await player.until(lambda: player.left)
    with closing(Store()) as store:
        assert store.unfinished("fics") == []
        game = store.load(store.last_played("fics")).game
    assert ([ply.san for ply in game.plies], game.result) == (["e4"], None)
    assert "will show what became of the game" in player.faults[0]

    caller = await server.call()  # A room's host has come back, and the game with it.
    await caller.admit("Ann(U)")
    caller.say(START, board_line("e4 e5"))
    await caller.expect("$moves 7")
    caller.say(*move_list("e4 e5"))
    await player.until(lambda: player.sans == ["e4", "e5"])
    with closing(Store()) as store:
        assert len(store.load(*store.undecided("fics", 9)).game.plies) == 2
    caller.writer.close()
    await player.client.close()
