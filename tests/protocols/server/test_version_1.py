"""A store that Knights 1 wrote.

Ann and Bob have accounts and an adjourned game. The guests Eve and Finn were playing in a room.
In round 1 of Cup, the guest Cleo has beaten Bob, and Ann was playing the guest Dan. The guest Gus
has created Later.
"""

import sqlite3
import stat
from contextlib import closing
from pathlib import Path

import pytest

from protocols.server.server import DATABASE
from protocols.system import WINDOWS
from tests.doubles.server import PASSWORD, Terminal, attempt, boards, spawn_server

DUMP = Path(__file__).parents[2] / "released" / "server-1.sql"
GUESTS = {"Cleo", "Dan", "Eve", "Finn", "Gus"}


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "old").mkdir()
    with closing(sqlite3.connect(tmp_path / "old" / DATABASE)) as database:
        database.executescript(DUMP.read_text())
    (tmp_path / "old" / DATABASE).chmod(0o644)
    return tmp_path / "old"


async def test_it_opens_whole_and_its_tournament_goes_on(club, folder):
    await club.restart(folder=folder)
    modes = {stat.S_IMODE(file.stat().st_mode) for file in folder.glob(f"{DATABASE}*")}
    assert WINDOWS or modes == {0o600}
    assert list(folder.glob("*.backup"))
    assert set(club.lobby.claims.without_code()) == GUESTS
    for name in sorted(GUESTS):
        assert "Invalid password" in await attempt(club.port, name, "")
        club.codes[name] = club.lobby.claims.new_code(name)

    eve, finn, gus = [await club.guest(name) for name in ("Eve", "Finn", "Gus")]
    await eve.ask("room den")
    assert boards(await finn.ask("room den"))[0][29] == "Nf6"
    assert "cancelled" in await gus.ask("tournament cancel Later")

    bob, cleo = await club.member("Bob"), await club.guest("Cleo")
    assert "2.  c4" in await bob.ask("smoves Ann")
    ann, dan = await club.member("Ann"), await club.guest("Dan")
    await ann.until("(Ann vs. Dan) Continuing", "P/e7-e5")
    dan.send("resign")
    await cleo.until("Ann - Dan 1-0.", "Round 2:", "Creating")
    standings = await cleo.ask("tournament standings")
    assert (
        "1  Ann                   1.0" in standings and "1  Cleo                  1.0" in standings
    )


async def test_the_operator_is_given_the_codes_once_and_can_replace_one(folder):
    codes = []
    for options in ((), ("--new-code", "Eve")):
        process, port, _ = await spawn_server(folder, *options)
        try:
            lines = process.greeting.splitlines()
            codes.append(dict(line.split() for line in lines if line.startswith("  ")))
            eve = await Terminal.login(port, "Eve", codes[-1]["Eve"])
            assert "Finn" in await eve.ask("stored")
            assert "Starting FICS" in await attempt(port, "Ann", PASSWORD)
        finally:
            process.terminate()
            await process.wait()
    assert set(codes[0]) == GUESTS and set(codes[1]) == {"Eve"}
    assert codes[0]["Eve"] != codes[1]["Eve"]
