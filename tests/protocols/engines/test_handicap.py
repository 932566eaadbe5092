"""One way to weaken every engine."""

import random

import chess
import pytest

from knights.game import Game
from knights.manager import Manager
from protocols.engines.engine import Engine
from protocols.engines.handicap import Handicap
from protocols.engines.seat import EngineSeat
from protocols.loop import LoopTimers
from tests.doubles.live import Watcher, faulty


def lapses(level, board):
    chance = random.Random(1)
    moves = [Handicap.of_level(level).lapse(board, chance) for _ in range(200)]
    return list(filter(None, moves))


def test_lapses_grow_rarer_up_to_full_strength():
    counts = [len(lapses(level, chess.Board())) for level in (1, 2.5, 5, 8, 10)]
    assert counts == sorted(set(counts), reverse=True)
    assert (counts[0] > 180, counts[-1], Handicap.of_level(10).depth) == (True, 0, 0)


def test_no_lapse_misses_a_mate_in_one():
    board = chess.Board("6k1/5ppp/8/8/8/8/8/R3K3 w - - 0 1")
    assert set(map(board.san, lapses(1, board))) == {"Ra8#"}


@pytest.mark.parametrize("dialect", ["uci", "xboard"])
async def test_an_engine_without_options_is_weakened_and_stays_in_step(dialect):
    engines = [Engine(faulty(dialect, level=2)) for _ in range(2)]
    manager = Manager(Game(), *map(EngineSeat, engines), LoopTimers())
    watcher = Watcher(manager)
    manager.start()
    await watcher.plies(30)
    manager.close()
    for engine in engines:
        await engine.closed()
    board, own_moves = chess.Board(), 0
    for ply in manager.game.plies:
        own_moves += ply.move == min(board.legal_moves, key=str)
        board.push(ply.move)
    assert watcher.faults == []
    assert own_moves < len(manager.game.plies)
