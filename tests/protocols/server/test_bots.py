import asyncio
import sys
from pathlib import Path

import chess
import pytest

from protocols.server.bots import caller
from tests.doubles.server import ScriptedBot, attempt, boards

EXAMPLE = Path(__file__).parents[3] / "examples" / "random_bot.py"


async def enter(club, name, version=1):
    bot = await ScriptedBot.enter(club.bot_port, name, version)
    if version > 1:
        await bot.expect("setToken")
    await bot.expect("waitingPlayersChanged")
    return bot


async def challenged(club, version):
    """Ann has played 1. e4 against a bot, which is being asked for its reply."""
    bot, ann = await enter(club, "07 Rook and Röll", version), await club.guest("Ann")
    assert "RookandRoll(C)" in await ann.ask("who", "match RookandRoll 5 0 white", "e4")
    assert await bot.expect("openGame") == ["BLACK", "Ann"]
    move, limit = await bot.expect("trackAndComputeMove", None)
    assert move == "e2e4" and 240_000 < int(limit) <= 300_000
    return ann, bot


async def test_two_bots_meet_in_the_lobby_and_play(club):
    first = await ScriptedBot.open(club.bot_port)
    assert await first.expect("setRuleKind", "true") == ["Chess-Lobby"]
    await first.expect("getName", "One")
    assert await first.expect("waitingPlayersChanged") == ["One"]
    second = await enter(club, "Two!")
    assert await first.expect("waitingPlayersChanged") == ["One", "Two!"]
    await first.expect("getLobbyAction", "!play\tWHITE\tTwo!\t60000\ttrue")
    assert await first.expect("openGame") == ["WHITE", "Two!"]
    assert await second.expect("openGame") == ["BLACK", "One"]
    assert await first.expect("computeMove", "f2f3") == ["60000"]
    assert await second.expect("trackAndComputeMove", "e7e5") == ["f2f3", "60000"]
    await first.expect("trackAndComputeMove", "g2g4")
    await second.expect("trackAndComputeMove", "d8h4")
    assert await first.expect("trackMove") == ["d8h4"]
    assert await first.expect("closeGame") == await second.expect("closeGame") == ["BLACK"]
    await first.expect("getLobbyAction", "!quit")
    assert await first.call() == []
    assert not {"legalMoves", "setToken"} & {words[0] for words in first.calls if words}


@pytest.mark.parametrize("force", ["true", "false"])
async def test_passing_the_limit_loses_only_with_force(club, force):
    first, second = await enter(club, "One"), await enter(club, "Two")
    await first.expect("getLobbyAction", f"!play\tBLACK\tTwo\t1\t{force}")
    await first.expect("openGame"), await second.expect("openGame")
    if force == "true":
        assert await first.expect("closeGame") == ["BLACK"]
    else:
        assert await second.expect("computeMove", None) == ["1"]
        await asyncio.sleep(0.02)  # Well past the limit.
        second.answer("e2e4")
        await first.expect("trackAndComputeMove", None)


async def test_a_bot_challenges_a_person_once_and_takes_no_for_an_answer(club):
    bot, ann = await enter(club, "Pest"), await club.guest("Ann")
    for _ in range(2):
        await bot.expect("getLobbyAction", "!play\tnull\tAnn")
    await bot.expect("getLobbyAction", None)
    assert (await ann.ask("decline")).count("Challenge: Pest") == 1
    bot.answer("!play\tnull\tAnn")
    assert await bot.expect("error") == ["Ann has declined."]


@pytest.mark.parametrize("name", ["Taken", "taken", "Ann", "Member"])
async def test_a_name_in_use_is_refused(club, name):
    _taken = await enter(club, "Taken")
    await (await club.guest("Ann")).ask("register Member secret-word")
    late = await ScriptedBot.enter(club.bot_port, name)
    assert await late.call() == ["error", f"Name already in use: {name}"]
    assert await late.call() == []


@pytest.mark.parametrize("name", ["", "a<b", "<12>", "x" * 41, "a\x1b[2J", "a\u202eb"])
async def test_a_bad_name_is_refused(club, name):
    bot = await ScriptedBot.enter(club.bot_port, name)
    assert "A name has" in (await bot.expect("error"))[0]


async def test_bots_with_the_same_letters_get_different_handles(club):
    _bots = [await enter(club, name) for name in ("01 Rook", "02 Rook", "42")]
    assert [each.handle for each in club.lobby.roster.players.values()] == ["Rook", "RookA", "Bot"]


async def test_false_to_the_rule_kind_ends_the_connection(club):
    bot = await ScriptedBot.open(club.bot_port)
    await bot.expect("setRuleKind", "false")
    assert await bot.call() == []


@pytest.mark.parametrize("answer", ["e7e4", "I win", "", "e7e5\tOK", "0000", "e7e7"])
async def test_a_garbled_or_illegal_answer_costs_that_game_only(club, answer):
    ann, bot = await challenged(club, 1)
    bot.answer(answer)
    await bot.expect("error")
    assert await bot.expect("closeGame") == ["WHITE"]
    await ann.until("Ann wins by adjudication} 1-0")
    await bot.expect("getLobbyAction", None)


async def test_a_bot_that_stays_silent_is_dropped(club, monkeypatch):
    monkeypatch.setattr(caller, "ANSWER_SECONDS", 0.01)
    bot = await ScriptedBot.open(club.bot_port)
    await bot.expect("setRuleKind", None)
    assert await bot.expect("error", None) == ["No answer came in time."]


async def test_a_version_1_bot_loses_by_closing_the_socket(club):
    ann, bot = await challenged(club, 1)
    bot.drop()
    await ann.until("RookandRoll forfeits by disconnection} 1-0")
    assert "1 players displayed" in await ann.ask("who")


async def test_a_bot_with_a_token_returns_to_a_casual_game(club):
    ann, bot = await challenged(club, 2)
    token = next(words[1] for words in bot.calls if words[0] == "setToken")
    bot.drop()
    await ann.until("RookandRoll has lost the connection")
    assert "is taken" in await attempt(club.port, "RookandRoll")
    for shown, call in (("a guess", "error"), (token, "openGame")):
        bot = await ScriptedBot.enter(club.bot_port, "07 Rook and Röll", 2)
        await bot.expect("getToken", shown)
        await bot.expect(call)
    assert await bot.expect("setPosition") == [chess.STARTING_FEN, "e2e4"]
    await bot.expect("computeMove", "e7e5")
    await ann.until("RookandRoll is back.", "P/e7-e5")


async def test_a_bots_clock_is_shown_running_for_its_first_move(club):
    ann, _ = await challenged(club, 2)
    assert boards(await ann.ask("refresh"))[-1][31] == "1"


async def test_the_server_declines_for_a_version_1_bot(club):
    ann, bot = await challenged(club, 1)
    bot.answer("e7e5")
    await ann.until("P/e7-e5")
    ann.send("draw")
    await ann.until("RookandRoll declines the draw request.")
    assert "does not play Chess960" in await ann.ask("resign", "match RookandRoll wild fr")


async def test_an_offer_made_while_a_bot_thinks_is_put_to_it_before_its_move(club):
    ann, bot = await challenged(club, 2)
    assert len(bot.calls[-2]) == 21 and bot.calls[-2][0] == "legalMoves"
    await ann.ask("takeback")
    bot.answer("e7e5")
    assert await bot.expect("considerOffer", "true") == ["undo"]
    assert await bot.expect("setPosition") == [chess.STARTING_FEN]
    assert [board[29] for board in boards(await ann.ask("d4"))] == ["none", "d4"]
    assert (await bot.expect("trackAndComputeMove", "d7d5"))[0] == "d2d4"


async def test_a_move_made_before_a_pause_is_played_after_it(club):
    ann, bot = await challenged(club, 2)
    await ann.ask("pause")
    bot.answer("e7e5")
    await bot.expect("considerOffer", "true")
    await ann.until("Game clock paused")
    ann.send("unpause")
    assert await bot.expect("considerOffer", "true") == ["resume"]
    await ann.until("Game clock resumed", "P/e7-e5")


async def test_only_the_tokens_holder_resumes_a_game_after_a_restart(club):
    _, bot = await challenged(club, 2)
    token = next(words[1] for words in bot.calls if words[0] == "setToken")
    await club.restart()
    ann = await club.guest("Ann")
    for shown, verb in (("a guess", "Creating"), (token, "Continuing")):
        bot = await ScriptedBot.enter(club.bot_port, "07 Rook and Röll", 2)
        await bot.expect("getToken", shown)
        await bot.expect("waitingPlayersChanged")
        assert f"{verb} unrated" in await ann.ask("match RookandRoll white")
        await bot.expect("openGame")
        if shown != token:
            await ann.ask("abort")  # The one that borrowed the name stays, until its owner comes.
    assert await bot.expect("setPosition") == [chess.STARTING_FEN, "e2e4"]


async def test_the_example_bots_play_a_tournament(club, tmp_path):
    ann = await club.guest("Ann")
    await ann.ask("tournament create Cup players 2 bots")
    bots = [
        await asyncio.create_subprocess_exec(
            sys.executable, "-I", "-S", EXAMPLE, name, str(club.bot_port), cwd=tmp_path
        )
        for name in ("Left", "Right")
    ]
    await ann.until("2 entered, finished.")
    assert [await bot.wait() for bot in bots] == [0, 0]
    assert club.lobby.records.store.load(1).game.board.is_game_over()


async def test_a_version_1_bots_place_stays_with_its_address(club):
    ann = await club.guest("Ann")
    await ann.ask("tournament create Cup bots")
    bot = await ScriptedBot.enter(club.bot_port, "Rook")
    await ann.until("Rook has joined")
    bot.drop()
    await club.restart()
    thief = await ScriptedBot.enter(club.bot_port, "Rook", source="127.0.0.2")
    assert "already in use" in (await thief.expect("error"))[0]
    bot = await ScriptedBot.enter(club.bot_port, "Rook")
    ann = await club.guest("Ann")
    ann.send("tournament join Cup", "tournament start")
    await bot.expect("openGame")


@pytest.mark.parametrize("owner", ["Rook", "Rook\tsesame"])
async def test_a_namesake_on_its_machine_cannot_take_a_version_1_bots_place(club, owner):
    ann = await club.guest("Ann")
    await ann.ask("tournament create Cup bots")
    bot = await ScriptedBot.enter(club.bot_port, owner)
    await ann.until("Rook has joined")
    for _ in ("while it is here", "once it has gone"):
        namesake = await ScriptedBot.enter(club.bot_port, "Rook")
        assert "already in use" in (await namesake.expect("error"))[0]
        bot.drop()
        await club.restart()
    if owner != "Rook":
        bot = await ScriptedBot.enter(club.bot_port, owner)
        (await club.guest("Ann")).send("tournament join Cup", "tournament start")
        await bot.expect("openGame")
