"""Whatever happens to a game while the line is down reaches its one record."""

import asyncio
from contextlib import closing, suppress

import pytest

from knights.game.result import Ending
from knights.store import Store
from knights.text.errors import KnightsError
from protocols.fics import follower, inquiry
from protocols.online.client import Timeouts
from protocols.online.events import Status
from tests.doubles.fics import (
    Player,
    Relay,
    ScriptedServer,
    board_line,
    move_list,
    server_with_accounts,
)
from tests.doubles.server import PASSWORD, Terminal

START = "{Game 7 (Ann vs. Bob) Creating rated blitz match.}"
AGAIN = "{Game 7 (Ann vs. Bob) Continuing rated blitz match.}"
STORED = (
    "Stored games for Ann:",
    " 1: W Bob             Y [ br  5   0] 39-39 W2   C20 Thu Sep 17, 10:35 EDT 2026",
)
MATE = move_list("f3 e5 g4 Qh4#", end="{White checkmated} 0-1")
LONG = "e4 e5 Nf3 Nc6 Bb5 a6 Ba4 Nf6 O-O Be7 Re1 b5 Bb3 d6"


def library():
    """The moves and the score of each record, and whether it is listed as unfinished."""
    records = []
    with closing(Store()) as store:
        for game_id in range(1, 10):
            with suppress(KnightsError):
                game = store.load(game_id).game
                sans = " ".join(ply.san for ply in game.plies)
                score = game.result.score if game.result else "*"
                records.append((sans, score, game_id in store.unfinished("fics")))
    return records


def boards(sans, **options):
    moves = sans.split()
    return [board_line(" ".join(moves[:count]), **options) for count in range(len(moves) + 1)]


@pytest.fixture
async def server():
    async with ScriptedServer() as scripted:
        yield scripted


@pytest.fixture
def first():
    return "Ann"


@pytest.fixture
def played():
    return "f3 e5 g4"


@pytest.fixture
async def ann(server, played, first):
    """Her line has dropped after the moves that were `played`."""
    player = Player(server.port, "Ann")
    caller = await server.welcome(player, first)
    caller.say(START, *boards(played))
    caller.writer.close()
    await player.until(lambda: player.left)
    yield player
    await player.client.close(on_purpose=False)


@pytest.fixture
async def back(server):
    """Lets the next caller in, says the lines of `first`, and then answers about these games."""
    answering = []

    async def admit(*games, first=(), name="Ann", **options):
        caller = await server.call()
        await caller.admit(name)
        caller.say(*first)
        answering.append((caller, asyncio.ensure_future(caller.tell_history(*games, **options))))
        return caller

    yield admit
    for caller, task in answering:
        caller.writer.close()
        task.cancel()


@pytest.fixture
async def later(server, ann):
    """Ann in another run of Knights, which has begun to log in."""
    await server.call()
    await ann.client.close()
    player = Player(server.port, "Ann")
    connecting = asyncio.ensure_future(player.client.connect())
    yield player
    await connecting
    await player.client.close(on_purpose=False)


async def test_a_mate_during_a_drop_is_shown_and_stored(ann, back):
    await back(MATE)
    await ann.until(lambda: ann.result)
    assert (ann.result.ending, ann.sans[-1], ann.game.id) == (Ending.CHECKMATE, "Qh4#", 7)
    assert (library(), ann.stopped) == ([("f3 e5 g4 Qh4#", "0-1", False)], [])
    assert not [line for line in ann.lines if "Bob" in line and "{Game" not in line]


async def test_so_is_one_while_knights_was_closed(later, back):
    await back(MATE)
    await later.until(lambda: later.games and later.result)
    assert library() == [("f3 e5 g4 Qh4#", "0-1", False)]


async def test_the_game_is_found_among_earlier_and_later_ones(later, back):
    earlier = move_list("f3 e5 g4", end="{Bob resigns} 1-0"), 30
    others = [
        move_list("f3 e5 g4 d5", names="Ann Cat", end="{Cat resigns} 1-0"),
        move_list("f3 e5 g4 d5", names="Bob Ann", end="{Ann resigns} 1-0"),
        move_list("f3 e5 a3", end="{Bob resigns} 1-0"),
    ]
    await back(earlier, MATE, *others)
    await later.until(lambda: later.games and later.result)
    assert library() == [("f3 e5 g4 Qh4#", "0-1", False)]


@pytest.mark.parametrize(("first", "then"), [("Ann", "Ann"), ("Ann(U)", "GuestABCD(U)")])
async def test_a_game_that_our_history_lacks_is_taken_from_the_opponents(ann, back, then):
    await back(MATE, name=then, of="Bob")
    await ann.until(lambda: ann.result)
    assert (library(), ann.errors) == ([("f3 e5 g4 Qh4#", "0-1", False)], [])


@pytest.mark.parametrize("played", [LONG])
async def test_a_game_that_was_played_on_elsewhere_gets_all_its_moves(later, back):
    whole = f"{LONG} c3 O-O h3 Nb8 d4"
    await back(move_list(whole, end="{Bob resigns} 1-0"))
    await later.until(lambda: later.notices)
    assert library() == [(whole, "1-0", False)]


@pytest.mark.parametrize("played", [LONG])
async def test_a_long_opening_in_common_does_not_make_it_the_same_game(later, back):
    await back(move_list(f"{LONG.removesuffix(' d6')} O-O c3 d5 exd5", end="{Bob resigns} 1-0"))
    later.client.on_message = lambda message: later.changed()
    await later.until(lambda: library() == [(LONG, "*", False)])


async def test_a_result_that_is_missed_at_one_login_is_found_at_the_next(ann, back):
    caller = await back()
    await ann.until(lambda: ann.stopped)
    caller.writer.close()
    await back(MATE)
    await ann.until(lambda: ann.notices)
    assert library() == [("f3 e5 g4 Qh4#", "0-1", False)]


async def test_a_slow_server_is_reported_and_its_answer_still_taken(server, ann, monkeypatch):
    monkeypatch.setattr(inquiry, "ANSWER_WAIT", 0)
    caller = await server.call()
    await caller.admit()
    await ann.until(lambda: ann.stopped)
    assert library() == [("f3 e5 g4", "*", True)]
    answering = asyncio.ensure_future(caller.tell_history(MATE))
    await ann.until(lambda: ann.notices)
    assert library() == [("f3 e5 g4 Qh4#", "0-1", False)]
    caller.writer.close()
    await answering


async def test_an_adjourned_game_does_not_get_an_earlier_games_result(ann, back):
    await back(MATE, stored=STORED)
    assert await ann.until(lambda: ann.stopped) == [True]
    assert library() == [("f3 e5 g4", "*", True)]


@pytest.mark.parametrize("played", [LONG])
@pytest.mark.parametrize("stored", [STORED, STORED[:1]], ids=["adjourned", "gone"])
async def test_nor_that_of_one_which_opened_alike_an_hour_before(ann, back, stored):
    await back((move_list(f"{LONG} c3 O-O h3", end="{Bob resigns} 1-0"), 60), stored=stored)
    await ann.until(lambda: ann.stopped or ann.result)
    assert library() == [(LONG, "*", stored is STORED)]


@pytest.mark.parametrize(
    ("played", "other"), [(LONG, "e4 e5 Nf3"), ("e4 e5", "d4 d5")], ids=["shorter", "unlike"]
)
async def test_a_short_game_does_not_replace_the_moves_of_another(ann, back, played, other):
    await back(move_list(other, end="{Bob resigns} 1-0"))
    await ann.until(lambda: ann.stopped or ann.result)
    assert library() == [(played, "*", False)]


@pytest.mark.parametrize(
    "games",
    [
        [],
        [move_list("f3 e5 g4 d5 a3 a6 b3", end="{Black resigns} 1-0")],
        [move_list("f3 e5 g4 Qh4#", names="Ann Cat", end="{White checkmated} 0-1")],
        [move_list("f3 e5 g4 Qh4#", category="atomic", end="{White resigns} 0-1")],
        [move_list("d4", end="{Black resigns} 1-0")],
        [[line.replace("0:01", "0:40") for line in MATE]],
        [(MATE, 10)],
        [MATE, move_list("f3 e5 g4 d5", end="{Black resigns} 1-0")],
    ],
    ids=["none", "longer", "player", "variant", "moves", "times", "earlier", "two alike"],
)
async def test_a_game_that_is_gone_gets_no_other_games_result(ann, back, games):
    await back(*games)
    assert await ann.until(lambda: ann.stopped) == [False]
    assert (library(), ann.errors) == ([("f3 e5 g4", "*", False)], [])


async def test_nor_that_of_the_same_game_a_minute_before(server, back):
    player = Player(server.port, "Ann")
    caller = await server.welcome(player)
    caller.say(START, *boards("f3 e5 g4 Qh4#"), "{Game 7 (Ann vs. Bob) Ann checkmated} 0-1")
    caller.say(START, *boards("f3 e5 g4"))
    caller.writer.close()
    await back(MATE)
    await player.until(lambda: player.stopped)
    assert library() == [("f3 e5 g4 Qh4#", "0-1", False), ("f3 e5 g4", "*", False)]
    await player.client.close()


@pytest.mark.parametrize("opponent", ["Bob", "Cat"])
async def test_an_ending_is_stored_without_displacing_the_next_game(ann, back, opponent):
    start = f"{{Game 8 (Ann vs. {opponent}) Creating rated blitz match.}}"
    await back(MATE, first=[start, board_line(game=8, names=f"Ann {opponent}")])
    await ann.until(lambda: ann.notices)
    assert ann.notices == ["Your game with Bob ended while you were away: 0-1."]
    assert (ann.game.id, ann.game.live) == (8, True)
    assert library() == [("f3 e5 g4 Qh4#", "0-1", False)]


@pytest.mark.parametrize("now", ["f3 e5", "f3 d5", "", "f3 e5 g4 d5"])
async def test_a_takeback_during_a_drop_goes_on_in_the_same_record(ann, back, now):
    await back(MATE, first=[AGAIN, board_line(now), *move_list(now)])
    await ann.until(lambda: len(ann.games) == 2)
    assert (library(), ann.stopped) == ([(now, "*", True)], [])


@pytest.mark.parametrize("played", [LONG])
@pytest.mark.parametrize("now", ["", "e4 e5 Nf3", "e4 e5 Nf3 Nc6 d4 exd4 Nxd4 Nf6"])
async def test_so_does_a_long_one_while_knights_was_closed(later, back, now):
    await back(first=[AGAIN, board_line(now), *move_list(now)])
    await later.until(lambda: later.games)
    assert library() == [(now, "*", True)]


@pytest.fixture
async def without_list(later, back, monkeypatch):
    """The game goes on from its board, and two more moves are played."""
    monkeypatch.setattr(follower, "LIST_WAIT", 0)
    whole = move_list("f3 e5 g4 d5 a3", end="{Bob resigns} 1-0")
    caller = await back(whole, first=[AGAIN, board_line("f3 e5 g4")])
    await later.until(lambda: later.games)
    caller.say(*boards("f3 e5 g4 d5 a3")[-2:])
    await later.until(lambda: later.sans == ["d5", "a3"])
    assert [sans for sans, _score, _unfinished in library()] == ["f3 e5 g4", "d5 a3"]
    return caller


async def test_a_late_move_list_joins_the_two_records(later, without_list):
    without_list.say(*move_list("f3 e5 g4 d5 a3"))
    await later.until(lambda: len(later.games) == 2)
    assert library() == [("f3 e5 g4 d5 a3", "*", True)]


async def test_so_does_one_that_comes_only_after_another_drop(later, without_list, back):
    without_list.writer.close()
    await back(first=[AGAIN, board_line("f3 e5 g4 d5 a3"), *move_list("f3 e5 g4 d5 a3")])
    await later.until(lambda: len(later.games) == 2)
    assert library() == [("f3 e5 g4 d5 a3", "*", True)]


async def test_so_does_the_history_if_the_game_ends_first(later, without_list):
    later.client.on_message = lambda message: later.changed()
    without_list.say("{Game 7 (Ann vs. Bob) Bob resigns} 1-0")
    await later.until(lambda: library() == [("f3 e5 g4 d5 a3", "1-0", False)])
    assert (len(later.games), later.notices) == (1, [])


async def test_a_name_that_our_dead_line_still_has_is_tried_again(server, ann, back):
    caller = await server.call()
    await caller.ask_name()
    caller.say("Sorry, Ann is already logged in.  Try again.")
    await back()
    await ann.until(lambda: ann.client.status is Status.ONLINE)


async def test_on_our_own_server_a_result_is_found_after_another_game(tmp_path, monkeypatch):
    async with (
        server_with_accounts(tmp_path, monkeypatch) as club,
        Relay(club.port) as line,
        Player(line.port, "Ann", PASSWORD) as ann,
    ):
        bob = await Terminal.login(club.port, "Bob", PASSWORD)
        await bob.ask("match Ann 5 0 black")
        ann.session.accept((await ann.until(lambda: ann.session.challenges))[0])
        await ann.until(lambda: ann.games)
        ann.play("f3")
        await ann.until(lambda: ann.sans)
        await bob.ask("e5")
        await ann.until(lambda: len(ann.sans) == 2)
        ann.play("g4")
        await ann.until(lambda: len(ann.sans) == 3)
        line.cut()
        await bob.ask("Qh4")
        elsewhere = await Terminal.login(club.port, "Ann", PASSWORD)
        await elsewhere.ask("match Bob 5 0 white")
        await bob.ask("accept")
        await elsewhere.ask("d4")
        await bob.ask("d5", "resign")
        listed = (await elsewhere.ask("history")).split()
        assert (listed.count("Mat"), listed.count("Res")) == (1, 1)
        assert "There is no history game 9 for Ann." in await elsewhere.ask("smoves Ann 9")
        elsewhere.drop()
        line.mend()
        await ann.until(lambda: ann.notices)
        bob.drop()
    assert library() == [("f3 e5 g4 Qh4#", "0-1", False)]


async def test_a_game_that_waits_keeps_the_tries_close_together(server):
    player = Player(server.port, "Ann", patience=Timeouts(first_retry=600, hurried_retry=0.01))
    caller = await server.welcome(player)
    caller.say(START, board_line())
    for _try in range(3):
        caller.writer.close()
        caller = await server.call()
    assert player.statuses[-1][1].endswith("trying again in 0.01 s")
    await player.client.close()
