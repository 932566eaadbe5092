"""An engine opposite a person: book, pace, resigning and draws."""

import asyncio
import random
import struct
from collections import Counter
from contextlib import asynccontextmanager, closing, suppress
from dataclasses import replace

import chess
import chess.polyglot
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from knights.game import Game, Terms
from knights.game.result import Ending
from knights.game.thought import Thought
from knights.game.timecontrol import MINUTES, TimeControl
from knights.game.variant import CRAZYHOUSE, KING_OF_THE_HILL, STANDARD, VARIANTS
from knights.manager import Manager
from knights.offers import Action
from knights.store import Store
from knights.text.errors import KnightsError
from protocols.engines import manners
from protocols.engines.openings import book_move, check_book
from protocols.engines.seat import CHANCE
from protocols.engines.spec import EngineSpec, Limits
from protocols.hosting.setup import Setup
from protocols.hosting.table import Table
from protocols.local import LocalProtocol
from tests.doubles.live import Watcher, faulty
from tests.doubles.timers import FakeTimers

USUAL_REPLIES = {"c5", "e5", "e6", "c6", "d5", "d6", "Nf6", "g6", "Nc6"}
ROOKS = "r3k3/8/8/8/8/8/8/1R2K3 w - - 40 80"


def game_of(moves="", terms=None):
    game = Game(terms or Terms())
    for move in moves.split():
        game.push(game.board.parse_san(move))
    return game


def builtin(**changes):
    return replace(EngineSpec.parse("builtin"), limits=Limits(depth=2), **changes)


@asynccontextmanager
async def sitting(setup, natural_pace=False):
    CHANCE.seed(1)
    with closing(Store()) as store:
        table, watchers = Table(store, setup), []
        table.natural_pace = natural_pace
        await table.check_engines()
        table.start(lambda manager: watchers.append(Watcher(manager)))
        try:
            yield table, watchers[0]
        finally:
            await table.closed()


async def play(table, watcher, moves):
    game = table.manager.game
    for move in moves.split():
        if not game.result:
            count = len(game.plies)
            table.person.play(game.board.parse_san(move))
            await watcher.plies(count + 2)


def only_h4(folder):
    path = folder / "book.bin"
    key = chess.polyglot.zobrist_hash(chess.Board())
    path.write_bytes(struct.pack(">QHHI", key, chess.H2 << 6 | chess.H4, 1, 0))
    return str(path)


def test_its_replies_to_e4_are_varied_and_usual():
    game, chance = game_of("e4"), random.Random(1)
    replies = Counter(game.board.san(book_move("", game, chance)) for _ in range(100))
    assert len(replies) >= 4
    assert replies.keys() <= USUAL_REPLIES


@pytest.mark.parametrize("variant", VARIANTS, ids=lambda variant: variant.name)
def test_the_usual_book_is_for_standard_chess_alone(variant):
    game = Game(Terms.of(variant.board()))
    assert bool(book_move("", game, random.Random(1))) == (variant == STANDARD)


def test_a_set_up_position_gets_no_move_of_the_first_position():
    assert book_move("", Game(Terms(ROOKS)), random.Random(1)) is None


async def test_a_users_book_is_played_and_stored_with_the_game(tmp_path):
    setup = Setup(white=builtin(rating=900), book=only_h4(tmp_path))
    async with sitting(setup) as (table, watcher):
        await watcher.plies(1)
        await play(table, watcher, "e5")
        assert table.manager.game.plies[0].san == "h4"
        assert (table.manager.seats[chess.WHITE].name, watcher.faults) == ("Knights (900)", [])
    assert Setup.from_seating(setup.seating(), setup.terms) == setup


@settings(derandomize=True, max_examples=40, deadline=None)
@given(st.binary(max_size=8).map(lambda tail: tail.ljust(8, b"\1")), st.binary(max_size=20))
def test_a_damaged_book_is_refused_or_gives_a_legal_move(tmp_path_factory, entry, rest):
    path = tmp_path_factory.getbasetemp() / "damaged.bin"
    path.write_bytes(chess.polyglot.zobrist_hash(chess.Board()).to_bytes(8) + entry + rest)
    with suppress(KnightsError):
        check_book(str(path))
        assert book_move(str(path), Game(), random.Random(1)) in (None, *chess.Board().legal_moves)


def test_a_file_that_is_no_book_is_refused(tmp_path):
    (tmp_path / "games.pgn").write_text('[Event "Club night"]\n\n1. e4 e5 *' * 4)
    for name, cause in (("games.pgn", "not a Polyglot book"), ("gone.bin", "Cannot read")):
        with pytest.raises(KnightsError, match=cause):
            check_book(str(tmp_path / name))


async def test_somebodys_own_program_at_full_strength_plays_its_own_moves():
    async with sitting(Setup(white=faulty("uci"))) as (table, watcher):
        await watcher.plies(1)
        assert table.manager.game.plies[0].san == "a3"


async def test_it_resigns_when_hopeless():
    terms = Terms("7k/7p/8/8/8/8/PPP5/QRK5 w - - 0 1")
    async with sitting(Setup(black=builtin(), terms=terms)) as (table, watcher):
        await play(table, watcher, "a3 a4 a5 a6")
        result = table.manager.game.result
        assert (result.ending, result.winner) == (Ending.RESIGNATION, chess.WHITE)


async def test_it_plays_on_once_its_resignation_is_undone():
    terms = Terms("7k/7p/8/8/8/8/PPP5/QRK5 w - - 0 1")
    async with sitting(Setup(black=builtin(), terms=terms)) as (table, watcher):
        await play(table, watcher, "a3 a4 a5 a6")
        table.manager.offer(Action.UNDO)
        assert not table.manager.game.result
        await play(table, watcher, "Kd1 Ke1")
        assert not table.manager.game.result


def test_scores_from_whites_side_do_not_make_a_winning_engine_resign():
    game = Game(Terms("qrk5/ppp5/8/8/8/8/7P/7K b - - 0 1"))
    for move in ("a6", "h3", "a5", "h4"):
        game.push(game.board.parse_san(move)).thought = Thought(-1500, 9)
    assert not manners.resigns(game, Thought(-1500, 9), None)


@pytest.mark.parametrize("dialect", ["uci", "xboard"])
@pytest.mark.parametrize(
    ("fen", "taken"),
    [
        (chess.STARTING_FEN, False),
        ("4k3/8/8/8/8/8/4P3/4K3 w - - 0 1", True),
        ("4k3/pppp4/8/8/8/8/PPPP4/3QK3 w - - 0 1", True),
        (ROOKS, True),
        ("r3k3/8/8/8/8/8/8/4K3 w - - 40 80", False),
    ],
)
async def test_a_draw_offer_is_answered_at_once(dialect, fen, taken):
    async with sitting(Setup(black=faulty(dialect), terms=Terms(fen))) as (table, _watcher):
        table.manager.offer(Action.DRAW)
        assert not table.manager.offers
        assert bool(table.manager.game.result) == taken


def test_a_bare_king_plays_on_where_it_can_still_win():
    for variant, fen in (
        (KING_OF_THE_HILL, "8/8/4k3/8/8/8/P7/K7 b - - 0 1"),
        (CRAZYHOUSE, "4k3/8/8/8/8/8/P7/K7[qq] b - - 0 1"),
    ):
        assert not manners.takes_draw(Game(Terms.of(variant.board(fen))), chess.BLACK)


def test_a_dead_level_ending_is_drawn():
    game = Game(Terms(ROOKS))
    for move in ["Kd2", "Kd7", "Kd3", "Kd6", "Kc3", "Kc6", "Kc2", "Kc7", "Kd1", "Kd8"]:
        assert not manners.is_drawn(game, chess.BLACK)
        game.push(game.board.parse_san(move)).thought = Thought(5, 9)
    assert manners.is_drawn(game, chess.BLACK)


async def test_it_offers_a_draw_once_in_a_drawn_ending():
    terms = Terms("4k3/8/8/p1p1p1p1/P1P1P1P1/8/8/4K3 w - - 20 60")
    async with sitting(Setup(black=builtin(), terms=terms)) as (table, watcher):
        await play(table, watcher, "Kd1 Kc1 Kb1 Ka1 Ka2")
        assert [offer.asks_application for offer in table.manager.offers] == [True]
        await play(table, watcher, "Kb2")
        assert not table.manager.offers


def seconds_for(moves, move, clock="none"):
    control = TimeControl.parse(clock, MINUTES)
    game = game_of(moves, Terms.of(chess.Board(), control, control))
    manager = Manager(game, LocalProtocol("one"), LocalProtocol("two"), FakeTimers())
    move = game.board.parse_san(move)
    return manners.thinking_time(game, manager.clock, move, False, random.Random(1))


def test_it_recaptures_quickly_and_does_not_dawdle_on_a_short_clock():
    assert 0 < seconds_for("e4 d5 exd5", "Qxd5") < 0.5 < seconds_for("e4 d5 exd5", "Nf6")
    assert seconds_for("e4", "e5", "20s") <= 0
    assert seconds_for("e4", "e5", "1/move") <= 0.2


async def test_a_move_that_waits_for_its_moment_is_dropped_by_an_undo():
    async with sitting(Setup(black=builtin(level=3)), natural_pace=True) as (table, watcher):
        game = table.manager.game
        table.person.play(game.board.parse_san("e4"))
        await asyncio.sleep(0.01)
        table.manager.offer(Action.UNDO)
        await play(table, watcher, "d4")
        assert (len(game.plies), watcher.faults) == (2, [])
        assert game.plies[1].spent > 0.3
