"""Guests and accounts come back to our own server by themselves."""

import asyncio

import pytest

from knights.game.result import Ending
from knights.offers import Action
from protocols.fics.account import Account
from protocols.online.errors import PasswordNeeded, Refused
from protocols.online.events import Status
from protocols.system import WINDOWS
from tests.doubles import fics_flows as flows
from tests.doubles.fics import (
    LOOPBACK,
    PASSWORD,
    Player,
    Relay,
    ScriptedServer,
    server_with_accounts,
)

CODE = "Your rejoin code is k3y. Type it as the password to come back as Cat."


@pytest.fixture
async def port(tmp_path, monkeypatch):
    async with server_with_accounts(tmp_path, monkeypatch) as server:
        yield server.port


@pytest.fixture
async def relay(port):
    async with Relay(port) as relay:
        yield relay


async def reconnected(player):
    await player.until(lambda: (Status.ONLINE, "") in player.statuses[2:])


@pytest.mark.parametrize("half_open", [False, True])
@pytest.mark.parametrize("name", ["Cat", ""], ids=["chosen", "assigned"])
async def test_a_guest_whose_line_drops_plays_on(port, relay, name, half_open):
    async with Player(relay.port, name) as guest, Player(port, "Dan") as dan:
        handle = guest.session.handle
        await flows.begin(guest, dan, "e4 e5")
        relay.cut(half_open)
        if not half_open:
            assert (await dan.until(lambda: dan.absences))[0][0] == handle
        relay.mend()
        await guest.until(lambda: len(guest.games) == 2)
        await flows.play(guest, dan, "Nf3 Nc6")
        assert (guest.session.handle, guest.sans) == (handle, ["e4", "e5", "Nf3", "Nc6"])
        assert half_open or dan.absences[-1] == (handle, None)
        assert not any("rejoin" in line for line in guest.lines)


@pytest.mark.parametrize("name", ["Cat", ""], ids=["chosen", "assigned"])
async def test_a_guest_plays_on_after_a_restart_of_knights(port, name):
    async with Player(port, name) as guest, Player(port, "Dan") as dan:
        await flows.begin(guest, dan, "e4 e5")
        await guest.client.close(on_purpose=False)
        async with Player(port, name) as later:
            await later.until(lambda: later.games)
            await flows.play(later, dan, "Nf3")
            assert later.manager.game.id == guest.manager.game.id


@pytest.mark.parametrize("half_open", [False, True])
async def test_a_guest_learns_of_a_mate_during_the_drop(port, relay, half_open):
    async with Player(relay.port, "Cat") as guest, Player(port, "Dan") as dan:
        await flows.begin(guest, dan, "f3 e5 g4")
        relay.cut(half_open)
        await guest.until(lambda: guest.left)
        dan.play("Qh4#")
        await dan.until(lambda: dan.result)
        relay.mend()
        await flows.ended([guest], Ending.CHECKMATE, "0-1")
        assert guest.manager.game.id == guest.games[0].manager.game.id


async def test_a_takeback_that_was_granted_during_the_drop_stays_in_the_record(port, relay):
    async with Player(relay.port, "Cat") as guest, Player(port, "Dan") as dan:
        await flows.begin(guest, dan, "e4 e5 Qh5")
        guest.manager.offer(Action.UNDO)
        (undo,) = await dan.until(dan.asked)
        relay.cut(half_open=True)
        undo.accept()
        await dan.until(lambda: len(dan.sans) == 2)
        relay.mend()
        await guest.until(lambda: len(guest.games) == 2)
        assert guest.sans == ["e4", "e5"]
        assert guest.manager.game.id == guest.games[0].manager.game.id


async def test_a_second_knights_on_this_computer_does_not_eject_the_first(port):
    async with Player(port) as first, Player(port, "Cat") as cat:
        await flows.begin(first, cat, "e4")
        async with Player(port) as second:
            assert second.session.handle != first.session.handle
        with pytest.raises(Refused, match="already logged in"):
            await Player(port, "Cat").client.connect()
        await flows.play(first, cat, "e5")


@pytest.mark.parametrize(
    ("login", "commands", "answer"),
    [
        (("Cat",), ["register x", "register l0ng-secret"], "Cat is now registered."),
        (("Ann", PASSWORD), [f"password {PASSWORD} l0ng-secret", "pass no 0ther-one"], "changed"),
    ],
)
async def test_new_credentials_are_used_for_the_next_login(relay, login, commands, answer):
    async with Player(relay.port, *login) as player:
        for command in commands:
            player.session.command(command)
        await player.until(lambda: any(answer in line for line in player.lines))
        relay.cut()
        relay.mend()
        await reconnected(player)
        assert player.client.account == Account(LOOPBACK, relay.port, login[0], "l0ng-secret")
        assert not player.session.guest


async def test_a_code_is_private_and_goes_to_its_own_server_and_name_alone(home):
    async with ScriptedServer() as server, ScriptedServer() as other:
        cat = Player(server.port, "Cat")
        caller = await server.welcome(cat, "Cat(U)")
        caller.say(CODE, "Logging you out.")
        caller.writer.close()
        await cat.client.closed()
        (kept,) = home.rglob("*.code")
        assert WINDOWS or kept.stat().st_mode & 0o077 == 0
        for place, name, sent in ((other, "Cat", 0), (server, "Dan", 0), (server, "cat", 1)):
            connecting = asyncio.ensure_future(Player(place.port, name).client.connect())
            caller = await place.call()
            await caller.ask_name()
            caller.write(b"password: ")
            if sent:
                assert await caller.line() == "k3y"
                caller.say("**** Invalid password! ****")
            with pytest.raises(PasswordNeeded):
                await connecting
