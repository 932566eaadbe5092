"""Debian's engines and the builtin one, through both drivers."""

import asyncio
import os
import random
import subprocess
import sys

import chess
import pytest

from knights.game import Game, Terms
from knights.game.timecontrol import TimeControl
from knights.game.variant import CHESS960
from knights.manager import Manager
from knights.offers import Action, State
from protocols.engines.analysis import analyse
from protocols.engines.discovery import describe
from protocols.engines.discovery import installed as installed_names
from protocols.engines.engine import Engine
from protocols.engines.seat import EngineSeat
from protocols.engines.spec import Limits
from protocols.local import LocalProtocol
from protocols.loop import LoopTimers
from tests.doubles.games import long_game
from tests.doubles.live import Watcher, installed

XBOARD = ["fairymax", "gnuchess", "phalanx", "hoichess", "sjeng", "sjaakii", "builtin"]
UCI = ["stockfish", "ethereal-chess", "toga2", "glaurung"]
INTERRUPTIONS = int(os.environ.get("KNIGHTS_TEST_INTERRUPTIONS", "4"))
LONG = 500
MATE_IN_ONE = "6k1/5ppp/8/8/8/8/8/R3K3 w - - 0 1"


def start(white, black, terms):
    manager = Manager(Game(terms), white, black, LoopTimers())
    watcher = Watcher(manager)
    manager.start()
    return manager, watcher


@pytest.mark.parametrize("ponder", [False, True])
@pytest.mark.parametrize("name", XBOARD + UCI)
async def test_an_engine_plays_on_after_undos_and_pauses(name, ponder):
    chance = random.Random(name)
    engine = Engine(installed(name, ponder=ponder))
    person = LocalProtocol("Player")
    # Not the usual start, where engines would answer at once from their books.
    fen = "r1bqkb1r/1ppp1ppp/p1n2n2/4p3/P3P3/2N2N1P/1PPP1PP1/R1BQKB1R w KQkq - 0 1"
    manager, watcher = start(person, EngineSeat(engine), Terms(fen, black_clock=TimeControl.of(6)))
    game = manager.game

    def move():
        if game.result:
            manager.offer(Action.UNDO)
        manager.clock.set(1, 6)
        person.play(chance.choice(list(game.board.legal_moves)))
        return len(game.plies) + 1

    await engine.start()
    for _ in range(INTERRUPTIONS):
        move()
        await watcher.until(lambda: manager.clock.running is not None or game.board.turn)
        await asyncio.sleep(chance.uniform(0, 0.1))  # The random moment, not a wait.
        if chance.random() < 0.5:
            assert manager.offer(Action.UNDO).state is State.ACCEPTED
            awaited = move()
        else:
            manager.offer(Action.PAUSE)
            awaited = len(game.plies) + (not game.board.turn)
            manager.offer(Action.RESUME)
        await watcher.plies(awaited)
        assert watcher.faults == []
        assert len(game.plies) == awaited or game.result
    manager.close()
    await engine.closed()


@pytest.mark.parametrize("name", XBOARD + UCI)
async def test_an_engine_takes_a_queen_and_answers_a_draw_offer(name):
    engine = Engine(installed(name, limits=Limits(depth=3)))
    hanging_queen = Terms("6k1/5ppp/8/q7/8/8/7P/R6K w - - 0 1")
    manager, watcher = start(EngineSeat(engine), LocalProtocol("Player"), hanging_queen)
    await watcher.plies(1)
    assert manager.game.plies[0].san == "Rxa5"

    person = LocalProtocol("Player")
    odds = "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNB1KBNR w KQkq - 0 1"
    manager, watcher = start(person, EngineSeat(engine), Terms(odds))
    offer = manager.offer(Action.DRAW)
    person.play(chess.Move.from_uci("h2h3"))
    await watcher.plies(2)
    assert (offer.state, watcher.faults) == (State.DECLINED, [])
    await engine.closed()


@pytest.mark.parametrize("name", XBOARD + UCI)
async def test_an_engine_joins_a_long_game(name):
    engine = Engine(installed(name, limits=Limits(depth=2), deadline=20))
    game = Game(opening=long_game(LONG))
    manager = Manager(game, EngineSeat(engine), LocalProtocol("Player"), LoopTimers())
    watcher = Watcher(manager)
    manager.start()
    await watcher.plies(LONG + 1)
    await engine.closed()
    assert (watcher.faults, len(game.plies)) == ([], LONG + 1)


@pytest.mark.parametrize("name", ["builtin", "sjaakii", "stockfish", "ethereal-chess", "glaurung"])
async def test_chess960_castling_goes_both_ways(name):
    engine, person = Engine(installed(name, limits=Limits(depth=3))), LocalProtocol("Player")
    # After Black castles, only castling mates.
    terms = Terms("5kr1/8/8/8/8/8/PPP5/RK6 b Ag - 0 1", variant=CHESS960)
    manager, watcher = start(EngineSeat(engine), person, terms)
    person.play(manager.game.board.parse_san("O-O"))
    await watcher.plies(2)
    assert (len(manager.game.plies), watcher.faults) == (2, [])

    terms = Terms("2rkr3/2p1p3/8/8/8/8/P7/RK6 w A - 0 1", variant=CHESS960)
    manager, watcher = start(EngineSeat(engine), person, terms)
    await watcher.plies(1)
    await engine.closed()
    assert manager.game.plies[0].san == "O-O-O#"


@pytest.mark.parametrize(
    ("fen", "best"),
    [
        ("2rkr3/2p1p3/8/8/8/8/P7/R3K3 w - - 0 1", "Rd1#"),
        ("8/8/8/8/3Pp3/8/7k/K7 b - d3 0 1", "exd3"),
    ],
)
async def test_a_position_reaches_an_engine_that_only_has_edit(fen, best):
    engine = Engine(installed("fairymax", limits=Limits(depth=4)))
    board = chess.Board(fen)
    [line] = await analyse(engine, board, Limits(depth=4))
    await engine.closed()
    assert board.san(line.moves(board)[0]) == best


@pytest.mark.parametrize("turn", "wb")
async def test_an_engine_that_only_has_edit_does_not_castle_without_the_right(turn):
    engines = [Engine(installed("fairymax", limits=Limits(depth=2))) for _ in range(2)]
    terms = Terms(f"rnbqk2r/pppp1ppp/5n2/2b1p3/2B1P3/5N2/PPPP1PPP/RNBQK2R {turn} - - 0 1")
    manager, watcher = start(*map(EngineSeat, engines), terms)
    await watcher.plies(16)
    manager.close()
    await asyncio.gather(*(engine.closed() for engine in engines))
    assert (watcher.faults, len(manager.game.plies) >= 16) == ([], True)


@pytest.mark.parametrize("name", ["stockfish", "builtin", "phalanx"])
async def test_analysis_scores_a_mate_on_one_scale(name):
    engine = Engine(installed(name))
    board = chess.Board(MATE_IN_ONE)
    lines = await analyse(engine, board, Limits(depth=4), lines=2)
    await engine.closed()
    assert (lines[0].mate, board.san(lines[0].moves(board)[0])) == (1, "Ra8#")
    assert len(lines) == (2 if name == "stockfish" else 1)


async def test_endless_analysis_can_be_replaced():
    engine, heard = Engine(installed("stockfish")), asyncio.Event()
    endless = asyncio.create_task(
        analyse(engine, chess.Board(), Limits(), 1, lambda _: heard.set())
    )
    await heard.wait()
    lines = await analyse(engine, chess.Board(MATE_IN_ONE), Limits(depth=2))
    await engine.closed()
    assert (endless.cancelled(), lines[0].mate) == (True, 1)


async def test_discovery_is_cached_and_runs_only_known_engines(monkeypatch):
    first = await describe(installed("stockfish"))
    monkeypatch.setattr(Engine, "start", None)
    assert await describe(installed("stockfish")) == first
    assert first.options["skill level"].most == 20
    assert "stockfish" in installed_names()
    assert not {"xboard", "knights", "pgn-extract"} & set(installed_names())


@pytest.mark.parametrize("name", XBOARD + UCI)
def test_an_engine_finishes_a_match_without_a_forfeit(name, tmp_path):
    installed(name), installed("stockfish")
    match = ["match", name, "stockfish", "--games", "2", "--depth", "3", "--pgn", "out.pgn"]
    subprocess.run([sys.executable, "-m", "ui.cli", *match], cwd=tmp_path, check=True)
    pgn = (tmp_path / "out.pgn").read_text()
    assert (pgn.count("[Result "), pgn.count("[Termination "), "*" in pgn) == (2, 0, False)
    assert all(path.name.startswith("out.pgn") for path in tmp_path.iterdir())
