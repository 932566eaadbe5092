import random

import pytest

from knights.game.variant import CRAZYHOUSE, STANDARD, VARIANTS
from protocols.online.lobby import Wish
from tests.doubles import fics_flows as flows
from tests.doubles.fics import Player
from tests.doubles.server import ScriptedBot, begin, boards, play


def game_of(player):
    return player.game.manager.game


async def play_at_random(players, plies):
    chance = random.Random(1)
    while len(game_of(players[0]).plies) < plies and not game_of(players[0]).board.is_game_over():
        board = game_of(players[0]).board
        moves, count = list(board.legal_moves), len(board.move_stack)
        lively = [move for move in moves if move.drop or board.is_capture(move)]
        lively = [] if board.uci_variant == "atomic" and count > 6 else lively  # It would end.
        mover = next(each for each in players if each.game.color == board.turn)
        mover.game.seat.play(chance.choice(lively or moves))
        for each in players:
            await each.until(lambda each=each, count=count: len(each.sans) > count)


@pytest.mark.parametrize("variant", VARIANTS, ids=lambda variant: variant.name)
async def test_each_is_sought_played_and_watched(club, variant):
    async with (
        Player(club.port, "Ann") as ann,
        Player(club.port, "Bob") as bob,
        Player(club.port, "Eve") as eve,
    ):
        for player in (ann, bob):
            await player.until(lambda player=player: player.client.club.known)
            player.session.seek(Wish(variant=variant))
        await flows.started((ann, bob), (0, 0))
        await play_at_random((ann, bob), 16)
        (served,) = club.lobby.games.by_number.values()
        await eve.until(lambda: eve.session.lobby.games)
        assert eve.session.lobby.games[1].terms.variant is variant
        eve.session.observe(1)
        await eve.until(lambda: eve.games)
        for player in (ann, bob, eve):
            assert game_of(player).board.fen() == served.game.board.fen()
            assert game_of(player).terms == served.game.terms


async def test_a_room_with_a_colour_odds_and_a_position_outlasts_a_restart(club):
    fen = "4k3/8/8/8/8/8/4P3/4K2R[Nq] b K - 0 12"
    async with Player(club.port, "Ann") as ann, Player(club.port, "Bob") as bob:
        ann.session.command(f"room den: 1 0 10 5 black crazyhouse fen {fen}")
        await ann.until(lambda: any("will have Black" in str(line) for line in ann.lines))
        bob.session.command("room den")
        await flows.started((ann, bob), (0, 0))
        await play_at_random((ann, bob), 3)
        await club.restart(port=club.port)
        for player in (ann, bob):
            await player.until(lambda it=player: not it.game.live and it.client.club.online)
            player.session.command("room den")
        await bob.until(lambda: bob.game.live and len(bob.sans) == 3)
        terms = game_of(bob).terms
        assert (terms.fen, terms.variant, bob.game.color) == (fen, CRAZYHOUSE, True)
        assert (terms.white_clock.initial, terms.black_clock.initial) == (600, 60)


async def test_odds_stay_with_the_player_in_a_rematch(club):
    ann, bob = await club.guest("Ann"), await club.guest("Bob")
    await ann.ask("room den: 1 0 10 0")
    assert boards(await bob.ask("room den"))[0][24:26] == ["60000", "600000"]
    await bob.ask("resign", "rematch")
    assert boards(await ann.ask("rematch"))[-1][24:26] == ["600000", "60000"]


async def test_crazyhouse_has_holdings_and_drops_as_on_fics(club):
    ann, bob = await club.guest("Ann"), await club.guest("Bob")
    await begin(ann, bob, "Bob", "5 0 crazyhouse")
    await play(ann, bob, "e4 d5 exd5 Qxd5")
    text = await ann.ask("P@e4")
    assert (
        boards(text)[-1][27:30:2] == ["P/@@-e4", "P@e4"]
        and text.count("<b1> game 1 white [] black [P]") == 1
    )
    assert "<fen>" not in text and "<kn>" not in text


@pytest.mark.parametrize("terms", [it.name for it in VARIANTS if it is not STANDARD])
async def test_another_client_is_put_into_no_variant_unasked(club, terms):
    ann, bob = await club.guest("Ann"), await club.guest("Bob")
    await ann.ask(f"room den: {terms}", f"tournament create Cup {terms}")
    assert "Bob does not play" in await ann.ask("tournament join Cup Bob")
    assert (await bob.ask("room den", "tournament join Cup")).count(f"iset {terms} 1") == 2
    await bob.ask(f"iset {terms} 1", "tournament join Cup")
    await ann.ask("tournament join Cup", "tournament start")
    await bob.until("Creating", "<12>")
    assert club.lobby.games.by_number[1].game.terms.variant.name == terms


async def test_a_bot_gets_only_what_it_has_said_that_it_plays(club):
    ann = await club.guest("Ann")
    old = await ScriptedBot.enter(club.bot_port, "Old", 2)
    await old.expect("setToken")
    await old.expect("waitingPlayersChanged")
    new = await ScriptedBot.enter(club.bot_port, "New", 3)
    await new.expect("setToken")
    await new.expect("getVariants", "crazyhouse\tshogi")
    await new.expect("waitingPlayersChanged")
    assert (await ann.ask("match Old crazyhouse", "match New atomic")).count("does not play") == 2
    await ann.ask("match New white crazyhouse")
    assert await new.expect("setVariant") == ["crazyhouse"]
    await new.expect("openGame")
    await new.expect("setPosition")
    for ours, theirs in (("e4", "d7d5"), ("exd5", "d8d5"), ("a3", "P@e4")):
        await ann.ask(ours)
        await new.expect("trackAndComputeMove", theirs)
        await ann.until(f"-{theirs[2:]} ")
