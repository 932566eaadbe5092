import random
import sqlite3
import time
from dataclasses import replace

import chess
import pytest

from knights.game import Terms
from knights.game.timecontrol import TimeControl
from knights.offers import Action, State
from knights.offers.policy import Answer
from knights.store import Store
from knights.store.lock import NothingToResume
from knights.text.errors import KnightsError
from protocols.engines.spec import EngineSpec
from protocols.hosting.setup import Setup
from protocols.hosting.table import Table
from tests.doubles.live import Watcher, faulty

TIMED = Terms(white_clock=TimeControl.of(300, 2), black_clock=TimeControl.of(60))


@pytest.fixture
def store():
    store = Store()
    yield store
    store.close()


def seated(store, setup=None, moves=""):
    table = Table(store, setup or Setup())
    table.start(lambda manager: None)
    play(table, moves)
    return table


def play(table, moves):
    for san in moves.split():
        table.person.play(table.manager.game.board.parse_san(san))


async def test_an_adjourned_game_comes_back_with_moves_clocks_engine_and_level(store):
    engine = replace(EngineSpec.parse("builtin"), level=2)
    table = seated(store, Setup(black=engine, terms=TIMED), "e4")
    await Watcher(table.manager).plies(2)
    table.manager.offer(Action.ADJOURN)
    before = table.manager
    await table.closed()

    table = Table.resume(store)
    table.start(lambda manager: None)
    assert (table.setup.black, table.manager.paused) == (engine, True)
    assert table.manager.game.board.move_stack == before.game.board.move_stack
    for color in chess.COLORS:
        assert table.manager.clock.left(color) == before.clock.left(color)
    table.manager.offer(Action.RESUME)
    play(table, "a3")
    await Watcher(table.manager).plies(4)
    await table.closed()
    assert len(store.load(table.id).game.plies) == 4


async def test_a_game_that_another_knights_holds_is_passed_over(store):
    older, newer = seated(store, moves="e4"), seated(store, moves="d4")
    with pytest.raises(NothingToResume, match="open in another Knights"):
        Table.resume(Store())
    with pytest.raises(KnightsError, match="open in another Knights"):
        Table.resume(store, newer.id)
    older.close()
    assert Table.resume(store).id == older.id


async def test_two_copies_write_to_one_store(store):
    first, second = seated(store), seated(Store())
    for one, other in zip(["e4", "e5", "Nf3"], ["d4", "d5", "c4"], strict=True):
        play(first, one)
        play(second, other)
    stored = [[ply.san for ply in store.load(table.id).game.plies] for table in (first, second)]
    assert stored == [["e4", "e5", "Nf3"], ["d4", "d5", "c4"]]


async def test_a_finished_or_unknown_game_is_not_resumed(store):
    table = seated(store, moves="f3 e5 g4 Qh4#")
    table.close()
    for game_id, message in [(table.id, "is over: 0-1"), (99, "no game 99"), (None, "no unfin")]:
        with pytest.raises(KnightsError, match=message):
            Table.resume(store, game_id)


async def test_a_rematch_swaps_colours_and_is_a_game_of_its_own(store):
    managers = []
    table = Table(store, Setup(black=faulty("uci"), terms=TIMED))
    table.start(managers.append)
    play(table, "e4")
    table.manager.offer(Action.RESIGN)
    first = table.id
    table.manager.offer(Action.REMATCH)
    await Watcher(table.manager).plies(1)
    await table.closed()
    assert len(managers) == 2
    assert (table.person.color, table.manager.clock.left(chess.BLACK)) == (chess.BLACK, 300)
    assert (store.load(first).game.result.score, table.id) == ("0-1", first + 1)


async def test_the_user_can_override_an_engines_policy(store):
    setup = Setup(black=faulty("uci"), answers={Action.UNDO: Answer.DECLINE})
    table = seated(store, setup, "e4")
    assert table.manager.offer(Action.UNDO).state is State.DECLINED
    await table.closed()


async def test_an_engine_accepts_a_draw_offered_in_the_middle_of_its_search(store):
    table = seated(store, Setup(black=faulty("xboard"), answers={Action.DRAW: Answer.RELAY}))
    await table.check_engines()
    play(table, "e4")
    offer = table.manager.offer(Action.DRAW)
    await Watcher(table.manager).until(lambda: offer.state is not State.PENDING)
    await table.closed()
    assert (offer.state, store.load(table.id).game.result.score) == (State.ACCEPTED, "1/2-1/2")


@pytest.mark.parametrize(
    ("breaks", "mends", "cause"),
    [
        ("PRAGMA query_only = ON", "PRAGMA query_only = OFF", "readonly"),
        ("PRAGMA max_page_count = 1", "PRAGMA max_page_count = 100000", "full"),
    ],
)
async def test_a_bad_disk_loses_no_move_that_was_shown(store, breaks, mends, cause):
    table = seated(store, moves="e4")
    watcher, game = Watcher(table.manager), table.manager.game
    chance = random.Random(1)
    store.database.execute(breaks)
    while not watcher.faults:
        fresh = (move for move in game.board.legal_moves if not game.board.gives_check(move))
        table.person.play(max(fresh, key=lambda move: chance.random()))
        if game.result:
            table.close()
            table = seated(store)
            watcher, game = Watcher(table.manager), table.manager.game
    assert cause in watcher.faults[0].message
    assert table.manager.paused
    stored = store.load(table.id).game.board.move_stack if table.id else []
    assert stored == game.board.move_stack
    store.database.execute(mends)
    table.manager.offer(Action.RESUME)
    table.person.play(next(iter(game.board.legal_moves)))
    assert len(store.load(table.id).game.plies) == len(stored) + 1


async def test_a_change_of_the_system_clock_changes_nothing(store, monkeypatch):
    older = seated(store, Setup(terms=TIMED), "e4 e5")
    older.close()
    with sqlite3.connect(store.path) as database:
        database.execute("UPDATE games SET started = '2099-01-01T00:00:00+00:00'")
    newer = seated(store, Setup(terms=TIMED), "d4 d5")
    monkeypatch.setattr(time, "time", lambda: 4e9)
    play(newer, "c4")
    newer.close()
    assert newer.manager.game.result is None
    assert Table.resume(store).id == newer.id


async def test_a_pace_is_charged_to_no_clock_and_yields_to_a_pause(store):
    table = Table(store, Setup(faulty("uci"), faulty("uci"), TIMED))
    table.pace = 3600
    table.start(lambda manager: None)
    await Watcher(table.manager).plies(1)
    assert (len(table.manager.game.plies), table.manager.clock.running) == (1, None)
    assert table.manager.offer(Action.PAUSE).state is State.ACCEPTED
    await table.closed()
