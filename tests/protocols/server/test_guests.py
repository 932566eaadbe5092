"""Rejoin codes, and lines that drop."""

import asyncio

import pytest

from knights.lobby import passwords
from protocols.server.fics import login, session
from tests.doubles.server import PASSWORD, ScriptedBot, Terminal, attempt, begin, boards, play

WRONG_CODE = "abcdefgh2345"


async def dropped(ann, bob):
    ann.drop()
    await bob.until("Game 1: Ann has lost the connection, and has 600 seconds to come back.")


async def in_a_room(club):
    ann, bob = await club.guest("Ann"), await club.guest("Bob")
    await ann.ask("room den")
    await bob.ask("room den")
    await play(ann, bob, "e4 e5")
    return ann, bob


async def assert_nobody_else_can_be_ann(club):
    for password in ("", WRONG_CODE, club.codes["Bob"]):
        assert "Invalid password" in await attempt(club.port, "ann", password)
    assert "is taken" in await (await club.guest("Eve")).ask(f"register Ann {PASSWORD}")
    bot = await ScriptedBot.enter(club.bot_port, "Ann")
    assert await bot.expect("error") == ["Name already in use: Ann"]


@pytest.mark.parametrize("kind", ["guest", "member"])
async def test_a_drop_costs_neither_the_game_nor_time(club, kind):
    enter = getattr(club, kind)
    ann, bob = await enter("Ann"), await enter("Bob")
    await begin(ann, bob, "Bob")
    await play(ann, bob, "e4 e5")
    await dropped(ann, bob)
    assert "until your opponent is back" in await bob.ask("unpause")
    await club.wait(500)
    ann = await enter("Ann")
    await bob.until("Game 1: Ann is back.", "Game clock resumed.")
    assert int(boards(await ann.ask("Nf3"))[-1][24]) > 240_000
    await club.wait(200)
    await play(bob, ann, "Nc6")


async def test_the_opponent_can_move_meanwhile(club, game):
    ann, bob = game
    await ann.ask("Nf3")
    await dropped(ann, bob)
    assert "Game clock paused" in await bob.ask("Nc6")
    await club.wait(500)
    await play(await club.guest("Ann"), bob, "Bb5")


async def test_a_mate_during_a_drop_can_be_looked_up(club, game):
    ann, bob = game
    assert "There is no old game for Ann." in await ann.ask("oldmoves")
    await play(ann, bob, "Bc4 Bc5 a3 Qh4 a4")
    await dropped(ann, bob)
    await bob.ask("Qxf2")
    listed = await (await club.guest("Ann")).ask("oldmoves")
    assert "Qxf2#" in listed and "{Ann checkmated} 0-1" in listed


async def test_a_seat_belongs_to_its_code_while_it_waits_and_once_adjourned(club, game):
    await dropped(*game)
    await assert_nobody_else_can_be_ann(club)
    await club.wait(600)
    await game[1].until("Ann lost connection; game adjourned} *")
    await club.restart()
    await assert_nobody_else_can_be_ann(club)
    ann, bob = await club.guest("Ann", game[0].code.upper()), await club.guest("Bob")
    assert ann.code == game[0].code
    await ann.ask("resume")
    assert boards(await bob.ask("accept"))[0][29] == "e5"


async def test_a_guest_comes_back_before_the_server_has_noticed(club, game):
    old, bob = game
    ann = await club.guest("Ann")
    assert "Ann has arrived" in await old.rest()
    await play(ann, bob, "Nf3 Nc6")


async def test_also_one_who_was_only_in_the_lobby(club):
    first = await club.guest("Ann")
    second = await club.guest("Ann")
    second.drop()
    assert first.code == second.code and "Ann has arrived" in await first.rest()


async def test_one_who_is_back_can_start_no_second_game(club, game, monkeypatch):
    eve = await club.guest("Eve")
    await dropped(*game)
    monkeypatch.setattr(session, "SETTLING_SECONDS", 1000)
    ann = await club.guest("Ann")
    assert "while you are playing" in await ann.ask("seek")
    assert "Ann is playing a game." in await eve.ask("match Ann")
    await club.wait(600)
    await ann.until("Continuing")


async def test_only_leaving_on_purpose_forfeits(game):
    ann, bob = game
    ann.send("quit")
    await bob.until("Ann forfeits by disconnection} 0-1")


@pytest.mark.parametrize("line", ["quit", "adjourn"])
async def test_the_opponent_need_not_sit_out_the_wait(club, game, line):
    await dropped(*game)
    game[1].send(line)
    await game[1].until("Ann lost connection; game adjourned} *")


async def test_both_lines_drop_and_come_back(club, game):
    await dropped(*game)
    game[1].drop()
    bob, ann = await club.guest("Bob"), await club.guest("Ann")
    await play(ann, bob, "Nf3 Nc6")


async def test_a_name_that_holds_nothing_is_free_again(club):
    ann = await club.guest("Ann")
    ann.send("quit")
    await ann.rest()
    assert not club.lobby.records.guest_codes()
    assert (await Terminal.login(club.port, "Ann")).code != ann.code


async def test_a_guest_who_registers_keeps_the_game_and_the_code_stops_working(club, game):
    ann, bob = game
    await ann.ask(f"register {PASSWORD}")
    await club.restart()
    assert "Invalid password" in await attempt(club.port, "Ann", ann.code)
    ann, bob = await club.member("Ann"), await club.guest("Bob")
    await ann.ask("resume")
    assert "Continuing" in await bob.ask("accept")


async def test_codes_are_stored_hashed(club, game):
    for file in club.config.folder.iterdir():
        assert game[0].code.encode() not in file.read_bytes()


async def test_guessing_is_slowed_down_and_locks_nobody_out(club, game, monkeypatch):
    monkeypatch.setattr(login, "SLOW_ANSWER", 30)
    for _ in range(passwords.GUESSES_PER_ACCOUNT):
        assert "Invalid password" in await attempt(club.port, "Ann", WRONG_CODE)
    for code, answer in ((WRONG_CODE, "Invalid password"), (game[0].code, "Starting FICS")):
        terminal = await Terminal.open(club.port)
        terminal.send("Ann", code)
        await terminal.until("password: ", "\xff\xfc\x01")
        await game[1].ask()
        reading = asyncio.ensure_future(terminal.until(answer))
        await game[1].ask()
        assert not reading.done()
        await club.wait(30)
        await reading
        terminal.drop()


async def test_a_friend_keeps_the_seat_in_a_room(club):
    ann, bob = await in_a_room(club)
    await dropped(ann, bob)
    assert "It is occupied by Ann and Bob." in await (await club.guest("Eve")).ask("room den")
    ann = await club.guest("Ann")
    assert "cannot" not in await ann.ask("room den")
    await play(ann, bob, "Nf3")
    await ann.ask("resign", "rematch")
    assert "(Ann vs. Bob) Creating" in await bob.ask("accept")


async def test_a_friend_who_is_late_finds_the_game_in_the_room(club):
    ann, bob = await in_a_room(club)
    await dropped(ann, bob)
    await club.wait(600)
    await bob.until("game adjourned} *", "Bob is waiting")
    assert "(Ann vs. Bob) Continuing" in await (await club.guest("Ann")).ask("room den")


async def test_a_room_waits_for_its_host_to_come_back(club):
    ann, bob = await club.guest("Ann"), await club.guest("Bob")
    await ann.ask("room den")
    ann.drop()
    while "2 players" in await bob.ask("who"):
        pass
    await assert_nobody_else_can_be_ann(club)
    assert "Creating" not in await bob.ask("room den")
    await club.guest("Ann")
    await bob.until("(Ann vs. Bob) Creating")
