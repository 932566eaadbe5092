"""No engine helps a person who is playing online."""

import asyncio
import subprocess
import sys

import chess
import pytest

from knights.files.folders import data_folder
from knights.game import Game
from knights.manager import Manager
from knights.manager.arbiter import LocalArbiter
from knights.offers import Action
from protocols.engines.analysis import analyse
from protocols.engines.closed import close_positions, position_key
from protocols.engines.engine import Engine, EngineError
from protocols.engines.guard import GUARD, HelpRefusal
from protocols.engines.seat import EngineSeat
from protocols.engines.spec import EngineSpec, Limits
from protocols.local import LocalProtocol
from protocols.loop import LoopTimers
from tests.doubles.live import Watcher, faulty, installed


@pytest.fixture(autouse=True)
def open_guard():
    GUARD.reset()
    yield
    GUARD.reset()


def start(white, black):
    manager = Manager(Game(), white, black, LoopTimers(), arbiter=LocalArbiter(forfeits=True))
    watcher = Watcher(manager)
    manager.start()
    return manager, watcher


def test_help_returns_with_the_end_of_the_last_game_whatever_a_watcher_does():
    heard = []
    GUARD.watch(lambda: 1 / 0)
    GUARD.watch(lambda: heard.append(GUARD.refusal))
    for step, game in [(GUARD.hold, 1), (GUARD.hold, 2), (GUARD.release, 1), (GUARD.release, 1)]:
        step(game)
    assert heard == [HelpRefusal.PLAYING_ONLINE]
    GUARD.release(2)
    assert heard == [HelpRefusal.PLAYING_ONLINE, None]


async def test_analysis_is_stopped_and_refused_until_the_game_is_over():
    engine, thinking = Engine(installed("builtin")), asyncio.Event()
    endless = asyncio.create_task(
        analyse(engine, chess.Board(), Limits(), 1, lambda _: thinking.set())
    )
    await thinking.wait()
    GUARD.hold("game")
    for attempt in (endless, analyse(engine, chess.Board(), Limits(depth=1))):
        with pytest.raises(EngineError, match="playing online"):
            await attempt
    GUARD.release("game")
    [line] = await analyse(engine, chess.Board(), Limits(depth=1))
    await engine.closed()
    assert line.moves(chess.Board())


@pytest.mark.parametrize("dialect", ["uci", "xboard"])
@pytest.mark.parametrize("running", [False, True])
async def test_a_watched_game_pauses_with_the_reason_and_goes_on_afterwards(dialect, running):
    engines = [Engine(faulty(dialect)) for _ in range(2)]
    if not running:
        GUARD.hold("game")
    manager, watcher = start(*map(EngineSeat, engines))
    if running:
        await watcher.plies(1)
        GUARD.hold("game")
    played = len(manager.game.plies)
    assert manager.paused
    assert [fault.message for fault in watcher.faults] == [HelpRefusal.PLAYING_ONLINE]
    manager.set_paused(False)
    assert (manager.paused, manager.game.result, len(watcher.faults)) == (True, None, 2)
    GUARD.release("game")
    manager.set_paused(False)
    await watcher.until(lambda: len(manager.game.plies) > played)
    manager.close()
    await asyncio.gather(*(engine.closed() for engine in engines))


async def test_a_game_pauses_on_the_persons_turn_too():
    engine = Engine(faulty("uci"))
    manager, _ = start(LocalProtocol("Player"), EngineSeat(engine))
    GUARD.hold("game")
    manager.offer(Action.RESUME)
    await engine.closed()
    assert manager.paused


async def test_an_independent_engine_plays_on():
    engine = Engine(faulty("uci"), independent=True)
    GUARD.hold("game")
    manager, watcher = start(EngineSeat(engine), LocalProtocol("Player"))
    await watcher.plies(1)
    await engine.closed()
    assert (watcher.faults, len(manager.game.plies)) == ([], 1)


@pytest.mark.parametrize("ending", ["release", "kill"])
def test_a_game_in_another_process_turns_help_off_while_it_lasts(ending):
    program = (
        "from protocols.engines.guard import GUARD\n"
        "for step in (GUARD.hold, GUARD.release):\n"
        "    step('game'), print(flush=True), input()"
    )
    pipe = subprocess.PIPE
    with subprocess.Popen([sys.executable, "-c", program], stdin=pipe, stdout=pipe) as other:
        try:
            other.stdout.readline()
            assert GUARD.refusal is GUARD.refusal_for(chess.Board()) is HelpRefusal.PLAYING_ONLINE
            if ending == "kill":
                other.kill()
                other.wait()
            else:
                other.stdin.write(b"\n")
                other.stdin.flush()
                other.stdout.readline()
            assert GUARD.refusal_for(chess.Board()) is None
        finally:
            other.kill()


@pytest.mark.parametrize(
    "text", ["", "[]", '{"version": 2, "earlier": [], "latest": "", "until": null}']
)
def test_an_unreadable_record_closes_every_position_until_it_is_written_anew(text):
    (data_folder() / "closed").mkdir(parents=True)
    (data_folder() / "closed" / "game.json").write_text(text)
    assert GUARD.refusal_for(chess.Board()) is HelpRefusal.UNFINISHED_GAME
    close_positions("game", ["8/8/8/8/8/8/8/K6k w"])
    assert GUARD.refusal_for(chess.Board()) is None


@pytest.mark.parametrize(
    ("deed", "refusal"),
    [
        ("guard.GUARD.hold('game')", HelpRefusal.PLAYING_ONLINE),
        ("closed.close_positions('game', [sys.argv[1]])", HelpRefusal.UNFINISHED_GAME),
    ],
)
async def test_a_game_that_begins_in_another_process_stops_a_search(deed, refusal):
    board, engine = (
        chess.Board("4k3/pppp4/8/8/8/8/PPPP4/4K3 w"),
        Engine(EngineSpec.parse("builtin")),
    )
    searching = asyncio.Event()
    lines = analyse(engine, board, Limits(seconds=150), on_lines=lambda _lines: searching.set())
    search = asyncio.create_task(lines)
    await searching.wait()
    program = f"import sys; from protocols.engines import closed, guard; {deed}; input()"
    command = [sys.executable, "-c", program, position_key(board.fen())]
    with subprocess.Popen(command, stdin=subprocess.PIPE) as other:
        try:
            with pytest.raises(EngineError, match=refusal):
                await search
        finally:
            other.kill()
            await engine.closed()
