"""A house engine is there for everybody."""

from dataclasses import replace

import chess
import pytest

from knights.game.variant import VARIANTS
from protocols.engines.spec import EngineSpec, Limits
from tests.doubles.server import boards


@pytest.fixture
async def ann(club):
    await club.restart(engines=(replace(EngineSpec.parse("builtin"), limits=Limits(depth=1)),))
    return await club.guest("Ann")


async def assert_engine_is_free(club):
    assert "Creating" in await (await club.guest("Bob")).ask("match builtin")


@pytest.mark.parametrize("color", ["white", "black"])
async def test_a_game_without_a_first_move_is_aborted(club, ann, color):
    ann.send(f"match builtin 5 0 {color}")
    await ann.until("builtin 1 5 0" if color == "white" else "builtin Ann 1 5 0")
    await club.wait(60)
    await ann.until("Game aborted because no move came")
    await assert_engine_is_free(club)


@pytest.mark.parametrize("clock", ["0 0", "999 0"])
async def test_an_idle_game_is_adjourned_whatever_its_player_does_but_move(club, ann, clock):
    await ann.ask(f"match builtin {clock} white")
    ann.send("e4")
    await ann.until("P/e2-e4", f"Ann builtin 1 {clock}")
    await club.wait(200)
    assert "builtin declines the pause" in await ann.ask("pause")
    ann = await club.guest("Ann")
    await ann.ask("refresh")
    await club.wait(100)
    await ann.until("Game adjourned because no move came")
    assert "Continuing" in await ann.ask("resume")


async def test_a_dropped_guest_does_not_hold_it(club, ann):
    await ann.ask("match builtin 0 0 white")
    ann.send("e4")
    await ann.until("P/e2-e4", "Ann builtin 1 0 0")
    ann.drop()
    await club.wait(300)
    await assert_engine_is_free(club)


@pytest.mark.parametrize("color", ["white", "black"])
async def test_its_first_move_is_as_free_as_the_board_shows(club, ann, color):
    ann.send(f"match builtin 5 2 {color}", *["e4"][: color == "white"])
    await ann.until("P/e2-e4" if color == "white" else " none ")
    await ann.until("builtin 1 5 2" if color == "white" else "builtin Ann 1 5 2")
    ply = club.lobby.games.by_number[1].game.plies[-1]
    assert (ply.spent, ply.clock) == (0, 300)
    column = 24 if ply.color == chess.WHITE else 25
    assert boards(await ann.ask("refresh"))[-1][column] == "300000"


async def enter_both(ann):
    ann.send("tournament create Cup 999 0", "tournament join", "tournament join Cup builtin")
    await ann.ask()


async def test_a_tournament_that_waits_does_not_hold_it(club, ann):
    await enter_both(ann)
    ann.send("tournament start")
    await ann.until("Creating")
    await club.restart()
    bob = await club.guest("Bob")
    await bob.ask("match builtin 5 0 white")
    bob.send("e4")
    await bob.until("P/e2-e4", "Bob builtin 1 5 0")
    ann = await club.guest("Ann")
    await bob.until("Game adjourned because the engine is due in a tournament")
    assert club.lobby.games.by_number[1].handles == ("Ann", "builtin")


async def test_nor_does_an_idle_opponent_in_a_tournament(club, ann):
    await enter_both(ann)
    ann.send("tournament start")
    await ann.until("(Ann vs. builtin) Creating")
    await club.wait(1000)
    assert club.lobby.games.by_number
    await club.wait(800)
    await ann.until("builtin wins by adjudication} 0-1")
    await assert_engine_is_free(club)


async def test_its_own_long_thought_is_not_idleness(club):
    await club.restart(engines=(replace(EngineSpec.parse("builtin"), limits=Limits(depth=60)),))
    ann = await club.guest("Ann")
    await ann.ask("match builtin 999 0 black wild fr")  # No book has a move for that.
    await club.wait(400)
    assert "aborted" not in await ann.ask()


@pytest.mark.parametrize("variant", VARIANTS, ids=lambda variant: variant.name)
async def test_it_plays_every_variant(club, ann, variant):
    ann.send(f"match builtin 5 0 black {variant.name}")
    await ann.until("Creating")
    game = club.lobby.games.by_number[1].game
    await ann.until("builtin Ann 1 5 0")
    ann.send(next(iter(game.board.legal_moves)).uci())
    await ann.until("builtin Ann -1 5 0", "builtin Ann 1 5 0")
    assert game.terms.variant is variant and len(game.plies) == 3
