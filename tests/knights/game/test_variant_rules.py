"""Each variant's own endings, flags, takebacks, typed moves and PGN."""

import random

import chess
import pytest

from knights.game import Game, Terms
from knights.game.result import Ending
from knights.game.timecontrol import TimeControl
from knights.game.variant import (
    ANTICHESS,
    ATOMIC,
    CRAZYHOUSE,
    HORDE,
    KING_OF_THE_HILL,
    RACING_KINGS,
    THREE_CHECK,
    VARIANTS,
)
from knights.offers import Action
from knights.pgn.move_input import looks_like_move, read_move
from knights.pgn.played import played_text
from knights.pgn.positions import parse_position
from knights.pgn.replay import mainline, plain_length
from knights.pgn.split import split_games
from knights.pgn.tree import parse_game
from tests.doubles.seats import Scene

each_variant = pytest.mark.parametrize("variant", VARIANTS, ids=lambda variant: variant.name)


@pytest.mark.parametrize(
    ("variant", "fen", "moves", "ending", "score"),
    [
        (CRAZYHOUSE, "7k/6pp/8/8/8/8/8/K7[R] w - - 0 1", "R@a8#", Ending.CHECKMATE, "1-0"),
        (ATOMIC, None, "Nf3 a6 Ne5 a5 Nxd7#", Ending.EXPLOSION, "1-0"),
        (ANTICHESS, "8/8/8/8/8/8/r7/R7 w - - 0 1", "Rxa2", Ending.NO_PIECES_LEFT, "0-1"),
        (ANTICHESS, "8/8/8/p7/8/P7/8/8 w - - 0 1", "a4", Ending.STALEMATE, "0-1"),
        (THREE_CHECK, "4k3/8/8/8/8/8/8/R3K3 w - - 1+3 0 1", "Ra8", Ending.THREE_CHECKS, "1-0"),
        (KING_OF_THE_HILL, "8/8/4k3/8/8/8/8/K7 b - - 0 1", "Ke5", Ending.KING_IN_CENTRE, "0-1"),
        (HORDE, "4k3/4P3/8/8/8/8/8/8 b - - 0 1", "Kxe7", Ending.HORDE_CAPTURED, "0-1"),
        (RACING_KINGS, "8/7K/8/k7/8/8/8/8 w - - 0 1", "Kh8", Ending.RACE, "1-0"),
        (RACING_KINGS, "8/k6K/8/8/8/8/8/8 w - - 0 1", "Kh8 Ka8", Ending.RACE, "1/2-1/2"),
        (RACING_KINGS, "8/k6K/8/8/8/8/8/8 w - - 0 1", "Kh8 Ka6", Ending.RACE, "1-0"),
        (CRAZYHOUSE, None, "Nf3 Nf6 Ng1 Ng8 " * 2, Ending.REPETITION, "1/2-1/2"),
    ],
)  # fmt: skip
def test_a_variant_ends_by_its_own_rule(variant, fen, moves, ending, score):
    result = Scene("local", "engine", moves, fen=fen, variant=variant).game.result
    assert (result.ending, result.score) == (ending, score)


def test_crazyhouse_has_no_fifty_move_rule():
    scene = Scene(
        "local", "engine", "Ra2", fen="4k3/8/8/8/8/8/8/R3K3[] w - - 160 90", variant=CRAZYHOUSE
    )
    assert scene.game.result is None


@pytest.mark.parametrize(
    ("variant", "fen", "score"),
    [
        (KING_OF_THE_HILL, "4k3/8/8/8/8/8/8/R3K3 w - - 0 1", "0-1"),
        (RACING_KINGS, "8/8/8/8/8/8/8/k5RK w - - 0 1", "0-1"),
        (CRAZYHOUSE, "4k3/8/8/8/8/8/8/R3K3[] w - - 0 1", "0-1"),
        (THREE_CHECK, "4k3/8/8/8/8/8/8/R3K3 w - - 3+3 0 1", "1/2-1/2"),
        (THREE_CHECK, "n3k3/8/8/8/8/8/8/4K3 w - - 3+3 0 1", "0-1"),
        (ATOMIC, "4k3/8/8/8/8/8/8/Q3K3 w - - 0 1", "1/2-1/2"),
        (HORDE, "4k3/8/8/8/8/8/P7/8 w - - 0 1", "0-1"),
        (HORDE, "4k3/8/8/8/8/8/N7/8 b - - 0 1", "1/2-1/2"),
        (ANTICHESS, "b7/8/8/8/8/8/8/B6N w - - 0 1", "0-1"),
    ],
)
def test_a_flag_loses_only_if_the_opponent_could_win_by_the_variants_rules(variant, fen, score):
    scene = Scene("engine", "engine", fen=fen, variant=variant, clock=TimeControl.of(1))
    scene.timers.advance(2)
    assert (scene.game.result.ending, scene.game.result.score) == (Ending.FLAG, score)


@pytest.mark.parametrize("variant", [CRAZYHOUSE, THREE_CHECK], ids=lambda variant: variant.name)
def test_undo_and_redo_restore_pockets_and_check_counts(variant):
    scene = Scene("local", "engine", "e4 e5 Bc4 a6", variant=variant)
    before = scene.game.board.fen()
    scene.play("Bxf7+ Kxf7")
    after = scene.game.board.fen()
    assert "[Pb]" in after or "2+3" in after
    scene.manager.offer(Action.UNDO)
    assert scene.game.board.fen() == before
    scene.manager.offer(Action.REDO)
    assert scene.game.board.fen() == after


def random_game(variant, seed, start=None):
    chance = random.Random(seed)
    game = Game(Terms.of(start or variant.start_position(chance)))
    while len(game.plies) < 150 and not (result := game.verdict(True)):
        game.push(chance.choice(list(game.board.legal_moves)))
    game.result = result
    return game


@each_variant
@pytest.mark.parametrize("from_a_position", [False, True])
def test_a_game_survives_a_round_trip_through_pgn(variant, from_a_position):
    start = random_game(variant, 1).board
    while len(start.move_stack) > 21:
        start.pop()
    game = random_game(variant, 2, start.copy(stack=False) if from_a_position else None)
    (raw,) = split_games(played_text(game, {"White": "Ann", "Black": "Bob"}))
    for board in (mainline(raw), parse_game(raw).end().board()):
        assert (type(board), board.fen()) == (type(game.board), game.board.fen())
    assert plain_length(raw) == len(game.plies)
    assert raw.result == (game.result.score if game.result else "*")


@pytest.mark.parametrize(
    ("variant", "fen", "text", "move"),
    [
        (CRAZYHOUSE, "k7/8/8/8/8/8/8/K7[BP] w - - 0 1", "b@e4", "B@e4"),
        (CRAZYHOUSE, "k7/8/8/8/8/8/8/K7[BP] w - - 0 1", "@e4", "P@e4"),
        (CRAZYHOUSE, "k7/8/8/8/8/8/8/K7[BP] w - - 0 1", "p@E4", "P@e4"),
        (ANTICHESS, "8/P7/8/8/8/8/8/7k w - - 0 1", "a8=K", "a7a8k"),
        (ANTICHESS, "8/P7/8/8/8/8/8/7k w - - 0 1", "a7a8k", "a7a8k"),
    ],
)
def test_drops_and_promotions_to_a_king_can_be_typed(variant, fen, text, move):
    assert looks_like_move(text)
    assert read_move(variant.board(fen), text) == chess.Move.from_uci(move)


@pytest.mark.parametrize(
    ("variant", "written", "fen"),
    [
        (THREE_CHECK, "k7/8/8/8/8/8/8/4K2R w K - 5 20 +2+0", "k7/8/8/8/8/8/8/4K2R w K - 1+3 5 20"),
        (THREE_CHECK, "4k3/8/8/8/8/8/8/4K2R w K - 1+3 5 20", "4k3/8/8/8/8/8/8/4K2R w K - 1+3 5 20"),
        (CRAZYHOUSE, "4k3/8/8/8/8/8/8/Q~3K3/Pn w - - 0 9", "4k3/8/8/8/8/8/8/Q~3K3[Pn] w - - 0 9"),
    ],
)  # fmt: skip
def test_a_position_is_read_as_lichess_and_engines_write_it(variant, written, fen):
    assert parse_position(written, variant).fen() == fen
