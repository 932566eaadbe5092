"""Whatever happens to a game while the line is down reaches its one record."""

from contextlib import closing

import pytest

from knights.game.result import Ending
from knights.store import Store
from knights.text.errors import KnightsError
from protocols.online.client import Timeouts
from protocols.online.events import Status
from tests.doubles.fics import Player, ScriptedServer, board_line, move_list

START = "{Game 7 (Ann vs. Bob) Creating rated blitz match.}"
AGAIN = "{Game 7 (Ann vs. Bob) Continuing rated blitz match.}"
NONE_STORED = "Ann has no adjourned games."
STORED = (
    "Stored games for Ann:",
    " 1: W Bob             Y [ br  5   0] 39-39 W2   C20 Thu Sep 17, 10:35 EDT 2026",
)
MATE = move_list("f3 e5 g4 Qh4#", end="{White checkmated} 0-1")[1:]


def library():
    """The moves and the score of each record, and whether it is listed as unfinished."""
    with closing(Store()) as store:
        records = []
        while True:
            try:
                stored = store.load(len(records) + 1)
            except KnightsError:
                return records
            game = stored.game
            sans = " ".join(ply.san for ply in game.plies)
            score = game.result.score if game.result else "*"
            records.append((sans, score, stored.id in store.unfinished("fics")))


@pytest.fixture
async def server():
    async with ScriptedServer() as scripted:
        yield scripted


@pytest.fixture
async def ann(server):
    """She has played 1. f3 e5 2. g4, and her line has dropped."""
    player = Player(server.port, "Ann")
    caller = await server.welcome(player)
    caller.say(START, *map(board_line, ("", "f3", "f3 e5", "f3 e5 g4")))
    caller.writer.close()
    await player.until(lambda: player.left)
    yield player
    await player.client.close()


async def back(server, *lines):
    caller = await server.call()
    await caller.admit()
    await caller.expect("$oldmoves")
    caller.say(*lines)
    return caller


async def test_a_mate_during_a_drop_is_shown_and_stored(server, ann):
    caller = await back(server, NONE_STORED, *MATE)
    await ann.until(lambda: ann.result)
    assert (ann.result.ending, ann.sans[-1], ann.game.id) == (Ending.CHECKMATE, "Qh4#", 7)
    assert (library(), ann.stopped) == ([("f3 e5 g4 Qh4#", "0-1", False)], [])
    caller.writer.close()


async def test_so_is_one_while_knights_was_closed(server, ann):
    await server.call()
    await ann.client.close()
    later = Player(server.port, "Ann")
    caller = await server.welcome(later)
    await caller.expect("$oldmoves")
    caller.say(NONE_STORED, *MATE)
    await later.until(lambda: later.games and later.result)
    assert library() == [("f3 e5 g4 Qh4#", "0-1", False)]
    caller.writer.close()
    await later.client.close()


@pytest.mark.parametrize("now", ["f3 e5", "f3 d5", "", "f3 e5 g4 d5"])
async def test_a_takeback_during_a_drop_goes_on_in_the_same_record(server, ann, now):
    caller = await back(server, AGAIN, board_line(now), NONE_STORED, *MATE)
    if now:
        await caller.expect("$moves 7")
        caller.say(*move_list(now))
    await ann.until(lambda: len(ann.games) == 2)
    assert (library(), ann.stopped) == ([(now, "*", True)], [])
    caller.writer.close()


async def test_an_adjourned_game_does_not_get_an_earlier_games_result(server, ann):
    caller = await back(server, *STORED, *MATE)
    assert await ann.until(lambda: ann.stopped) == [True]
    assert library() == [("f3 e5 g4", "*", True)]
    caller.writer.close()


@pytest.mark.parametrize(
    "answer",
    [
        ["There is no old game for Ann."],
        ["oldmoves: Command not found."],
        move_list("f3 e5 g4 d5 a3 a6 b3", end="{Black resigns} 1-0"),
        move_list("f3 e5 g4 Qh4#", names="Ann Cat", end="{White checkmated} 0-1"),
        [line.replace("0:02", "0:40") for line in MATE],
    ],
    ids=["none", "no command", "longer", "other player", "other times"],
)
async def test_a_game_that_is_gone_without_a_result_is_no_longer_unfinished(server, ann, answer):
    caller = await back(server, NONE_STORED, *answer)
    assert await ann.until(lambda: ann.stopped) == [False]
    assert (library(), ann.errors) == ([("f3 e5 g4", "*", False)], [])
    caller.writer.close()


async def test_a_name_that_our_dead_line_still_has_is_tried_again(server, ann):
    caller = await server.call()
    await caller.ask_name()
    caller.say("Sorry, Ann is already logged in.  Try again.")
    caller = await back(server)
    assert ann.client.status is Status.ONLINE
    caller.writer.close()


@pytest.mark.parametrize("opponent", ["Bob", "Cat"])
async def test_an_ending_is_stored_without_displacing_the_next_game(server, ann, opponent):
    start = f"{{Game 8 (Ann vs. {opponent}) Creating rated blitz match.}}"
    caller = await back(server, start, board_line(game=8, names=f"Ann {opponent}"), *MATE)
    await ann.until(lambda: ann.notices)
    assert ann.notices == ["Your game with Bob ended while you were away: 0-1."]
    assert (ann.game.id, ann.game.live) == (8, True)
    assert library() == [("f3 e5 g4 Qh4#", "0-1", False)]
    caller.writer.close()


async def test_a_game_that_waits_keeps_the_tries_close_together(server):
    player = Player(server.port, "Ann", patience=Timeouts(first_retry=600, hurried_retry=0.01))
    caller = await server.welcome(player)
    caller.say(START, board_line())
    for _try in range(3):
        caller.writer.close()
        caller = await server.call()
    assert player.statuses[-1][1].endswith("trying again in 0.01 s")
    await player.client.close()
