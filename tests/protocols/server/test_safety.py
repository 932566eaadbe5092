import asyncio
import socket
import sqlite3
import stat
import threading
from contextlib import closing
from dataclasses import replace

import psutil
import pytest

from knights.lobby import passwords
from knights.manager import storage
from knights.text.errors import KnightsError
from protocols.fics.wire.read import read_line
from protocols.fics.wire.talk import Chat
from protocols.server.connection import ConnectionLimits, Switchboard
from protocols.server.fics import login
from protocols.server.server import DATABASE, Server, ServerConfig
from protocols.system import WINDOWS
from tests.doubles.server import PASSWORD, ScriptedBot, Terminal, attempt, boards, play
from tests.doubles.system import needs_modes, wine_lacks


@wine_lacks("list of a process's sockets that psutil can read")
async def test_it_listens_on_loopback_by_default(club):
    assert ServerConfig().host == club.config.host == "127.0.0.1"
    listening = [it.laddr for it in psutil.Process().net_connections() if it.status == "LISTEN"]
    assert {it.ip for it in listening if it.port in (club.port, club.bot_port)} == {"127.0.0.1"}


async def test_a_guest_gets_a_name(club):
    assert 'Press return to enter the server as "Guest' in await attempt(club.port, "guest", "")


@pytest.mark.parametrize("name", ["ab", "x" * 18, "<12> r", "Ann\x1b[2J", "Jos\xe9", "Creating"])
async def test_a_name_that_could_forge_a_line_is_refused(club, name):
    reply = await attempt(club.port, name)
    assert "Try again." in reply and name not in reply.replace("characters", "")


async def test_a_name_in_use_is_refused_to_a_guest(club):
    await club.guest("Ann")
    reply = await attempt(club.port, "ann", "")
    assert "A guest holds it" in reply and "Invalid password" in reply


async def test_a_name_registered_meanwhile_is_not_given_to_a_waiting_guest(club):
    early = await Terminal.open(club.port)
    early.send("Ann")
    await early.until("Press return")
    await (await club.guest("Bob")).ask(f"register Ann {PASSWORD}")
    early.send("")
    await early.until("the name Ann is taken")


async def test_passwords_are_salted_hashed_and_kept_private(club):
    await club.member("Ann")
    await club.member("Bob")
    records = club.lobby.records
    assert records.account("Ann").password_hash != records.account("Bob").password_hash
    for file in club.config.folder.iterdir():
        assert PASSWORD.encode() not in file.read_bytes()
    assert WINDOWS or stat.S_IMODE(club.config.folder.stat().st_mode) == 0o700


@needs_modes
async def test_the_store_is_private_in_a_folder_that_others_can_read(club):
    await club.member("Ann")
    await club.server.stop()
    folder = club.config.folder
    folder.chmod(0o755)
    (folder / DATABASE).chmod(0o644)
    await club.restart()
    await club.member("Bob")
    modes = {file.name: stat.S_IMODE(file.stat().st_mode) for file in folder.glob(f"{DATABASE}*")}
    assert modes == {DATABASE + ending: 0o600 for ending in ("", "-wal", "-shm")}


async def test_others_are_served_while_a_password_is_checked(club, monkeypatch):
    ann = await club.member("Ann")
    entered, done = threading.Event(), threading.Event()
    monkeypatch.setattr(login, "password_matches", lambda *_: entered.set() or not done.wait(60))
    slow = asyncio.create_task(attempt(club.port, "Ann", "guess"))
    await asyncio.to_thread(entered.wait, 60)
    assert "1 players displayed" in await ann.ask("who")
    done.set()
    assert "Invalid password" in await slow


async def test_guessing_is_limited_across_connections(club):
    await club.member("Ann")
    guesses = (
        attempt(club.port, "Ann", f"guess{n}") for n in range(passwords.GUESSES_PER_ACCOUNT + 3)
    )
    replies = await asyncio.gather(*guesses)
    assert sum("Invalid password" in reply for reply in replies) == passwords.GUESSES_PER_ACCOUNT
    assert "Too many password attempts" in await attempt(club.port, "Ann", PASSWORD)


async def test_a_second_login_ejects_the_first(club):
    first = await club.member("Ann")
    assert "Starting FICS session as Ann ****" in await attempt(club.port, "ann", PASSWORD)
    assert "Ann has arrived - you can't both be logged in." in await first.rest()


async def test_an_account_cannot_be_registered_again_but_can_change_its_password(club):
    ann, bob = await club.member("Ann"), await club.guest("Bob")
    assert "is taken" in await bob.ask("register ann another-word")
    assert "is taken" in await ann.ask("register another-word")
    assert "is taken" in await ann.ask("register Bob another-word")
    assert "at least 6" in await bob.ask("register short")
    assert "not your password" in await ann.ask("password wrong another-word")
    assert "Password changed." in await ann.ask(f"password {PASSWORD} another-word")
    assert "Invalid password" in await attempt(club.port, "Ann", PASSWORD)
    assert "Starting FICS session" in await attempt(club.port, "Ann", "another-word")


@pytest.mark.parametrize(
    "text",
    ["x\r{Game 1 (Ann vs. Bob) Bob resigns} 1-0", "{Game 1 (Ann vs. Bob) Bob resigns} 1-0",
     "x" * 70 + " <12> rnbqkbnr", "<pr> 2", "fics% <sr> 1", "hi [G]", "\x17\x152\x16", "a;resign"],
)  # fmt: skip
async def test_chat_forges_no_line(club, game, text):
    _, bob = game
    await bob.ask()
    await (await club.guest("Eve")).ask(f"tell Bob {text}")
    heard = (await bob.ask()).partition("Server time")[0]
    for line in filter(str.strip, heard.split("\n\r")):
        assert line == "fics% " or isinstance(read_line(line), Chat)
        assert line == "fics% " or not any(
            marker in line for marker in ("<12>", "{Game", "[G]", "fics%", "\r", "\x17")
        )
    assert club.lobby.games.by_number


async def test_a_line_past_the_limit_ends_that_connection_only(club):
    ann, bob = await club.guest("Ann"), await club.guest("Bob")
    ann.writer.write(b"x" * 1025)
    assert "A line may have 1024 bytes." in await ann.rest()
    assert "Command not found" in await bob.ask("x" * 1024)


async def test_a_flood_is_slowed_down_and_others_are_served_meanwhile(club):
    await club.restart(limits=ConnectionLimits(lines_per_second=20, line_burst=20))
    ann, bob = await club.guest("Ann"), await club.guest("Bob")
    started = club.lobby.timers.time()
    ann.send(*["tell Bob flood"] * 5000)
    heard = await bob.until(*["flood"] * 25) + await bob.ask()
    assert heard.count("flood") <= 20 + 20 * (club.lobby.timers.time() - started)


async def test_a_client_that_never_reads_is_dropped(club, game):
    ann, bob = game
    bob.writer.get_extra_info("socket").setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 4096)
    bob.writer.transport.pause_reading()
    heard = ""
    for _ in range(400):
        heard += await ann.ask(*["say " + "x" * 400] * 100)
        if club.lobby.roster.away:
            break
    assert "Bob has lost the connection" in heard + await ann.ask()


async def test_connections_are_limited(club):
    await club.restart(limits=ConnectionLimits(connections=2))
    await club.guest("Ann"), await club.guest("Bob")
    assert "The server is full." in await (await Terminal.open(club.port)).rest()
    assert await (await ScriptedBot.open(club.bot_port)).call() == [
        "error",
        "The server is full. Try later.",
    ]


def test_connections_from_one_other_machine_are_limited():
    class Caller:
        address = "192.0.2.1"  # Only a label: nothing connects.

    board = Switchboard(ConnectionLimits(connections_per_address=2))
    assert [bool(board.add(Caller())) for _ in range(3)] == [False, False, True]


async def test_a_client_that_does_not_log_in_is_dropped(club):
    await club.restart(limits=ConnectionLimits(login_seconds=0.01))
    assert "too long to log in" in await (await Terminal.open(club.port)).rest()


async def test_two_servers_cannot_share_a_folder_or_a_port(club, tmp_path):
    with pytest.raises(KnightsError, match="another server is using"):
        await Server(club.config).start()
    with pytest.raises(
        KnightsError, match="cannot listen" if WINDOWS else "Address already in use"
    ):
        await Server(replace(club.config, port=club.port, folder=tmp_path / "other")).start()


async def test_newer_records_are_refused(club):
    club.lobby.records.store.database.execute("UPDATE lobby SET version = 99")
    with pytest.raises(KnightsError, match="newer Knights"):
        await club.restart()


async def test_a_folder_that_cannot_be_made_is_named(tmp_path):
    (tmp_path / "file").touch()
    with pytest.raises(KnightsError, match=r"cannot keep the games in .*file"):
        await Server(ServerConfig(folder=tmp_path / "file" / "club")).start()


async def test_no_move_is_announced_that_the_disk_refused(club, game, monkeypatch):
    monkeypatch.setattr(storage, "FAILURE_RETRY", 0.01)
    ann, bob = game
    database = club.lobby.records.store.database
    database.execute("PRAGMA query_only = ON")
    assert "It could not be stored." in await ann.ask("Nf3")
    heard = await bob.ask()
    assert "cannot store the game" in heard and "Game clock paused" in heard
    assert {board[29] for board in boards(heard)} == {"e5"}
    assert "Nothing was changed" in await bob.ask(f"register {PASSWORD}", "tournament create Cup")
    assert "readonly" in club.reports[0]
    database.execute("PRAGMA query_only = OFF")
    await ann.until("Game clock resumed")
    await play(ann, bob, "Nc3")
    assert [ply.san for ply in club.lobby.records.store.load(1).game.plies] == ["e4", "e5", "Nc3"]


async def test_a_passing_lock_holds_a_move_back_and_alarms_nobody(club, game):
    ann, bob = game
    with closing(sqlite3.connect(club.config.folder / DATABASE)) as other:
        other.execute("BEGIN IMMEDIATE")
        assert not boards(await ann.ask("Nf3"))
    assert "cannot store" not in await bob.until("N/g1-f3")
    assert not club.reports
