"""One way to weaken every engine."""

import random
from dataclasses import replace

import chess
import pytest

from knights.game import Game
from knights.game.variant import VARIANTS
from knights.manager import Manager
from knights.strength import RATINGS
from protocols.engines.engine import Engine
from protocols.engines.handicap import Handicap, reach, shortfall
from protocols.engines.seat import CHANCE, EngineSeat
from protocols.engines.spec import EngineSpec
from protocols.loop import LoopTimers
from tests.doubles.live import Watcher, faulty


def handicap(**strength):
    return Handicap.of(faulty("uci", **strength))


def lapses(level, board, tries=40):
    chance = random.Random(1)
    found = [handicap(level=level).lapse(board, chance) for _ in range(tries)]
    return [move for move, _thought in filter(None, found)]


def test_each_rating_is_less_handicapped_than_the_one_below():
    steps = [handicap(rating=rating) for rating in RATINGS]
    shares, depths = [step.lapses for step in steps], [step.depth for step in steps]
    assert shares == sorted(set(shares), reverse=True)
    assert depths == sorted(depths)
    assert handicap(level=10) is None


def test_a_level_is_a_rating_and_a_rating_goes_over_it():
    assert handicap(level=3) == handicap(rating=750) == handicap(level=9, rating=750)


def test_an_engine_that_cannot_reach_a_rating_says_so_and_does_its_best():
    most = reach("builtin")
    within, beyond = (replace(EngineSpec.parse("builtin"), rating=r) for r in (most, 2250))
    assert shortfall(within) is None
    assert shortfall(beyond) == f"Knights reaches about {most}, not 2250."
    assert Handicap.of(beyond) is None


def test_no_lapse_misses_a_mate_in_one():
    board = chess.Board("6k1/5ppp/8/8/8/8/8/R3K3 w - - 0 1")
    assert set(map(board.san, lapses(1, board))) == {"Ra8#"}


def test_lapses_are_rare_against_a_bare_king():
    bare, defended = (chess.Board(f"8/8/4k{pawn}/8/8/8/8/R3K3 w - -") for pawn in ("3", "p2"))
    assert len(lapses(4, bare)) < 5 < len(lapses(4, defended))


@pytest.mark.parametrize("variant", VARIANTS, ids=lambda variant: variant.name)
def test_lapses_are_legal_for_both_sides_in_every_variant(variant):
    board = variant.board()
    for _side in chess.COLORS:
        moves = lapses(1, board, tries=4)
        assert moves
        assert all(map(board.is_legal, moves))
        board.push(moves[0])


@pytest.mark.parametrize("dialect", ["uci", "xboard"])
async def test_an_engine_without_options_is_weakened_and_stays_in_step(dialect):
    CHANCE.seed(1)
    engines, sent = [Engine(faulty(dialect, level=4)) for _ in range(2)], []
    engines[0].tap = sent.append
    manager = Manager(Game(), *map(EngineSeat, engines), LoopTimers())
    watcher = Watcher(manager)
    manager.start()
    await watcher.plies(24)
    told_afresh = sent.count("> new")
    manager.close()
    for engine in engines:
        await engine.closed()
    board, own_moves = chess.Board(), 0
    for ply in manager.game.plies:
        own_moves += ply.move == min(board.legal_moves, key=str)
        board.push(ply.move)
    assert watcher.faults == []
    assert 0 < own_moves < len(manager.game.plies)
    assert told_afresh <= 1
