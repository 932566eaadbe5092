"""Streams that drop or fall silent, answers that are lost, and 429."""

import asyncio
import random
import time
from contextlib import suppress
from dataclasses import replace
from functools import partial

import pytest
from aiohttp import web
from chess import BLACK, WHITE, Move

from knights.offers import Action
from protocols.engines.guard import GUARD
from protocols.lichess.terms import SHARED_VARIANTS
from protocols.online.events import Status
from protocols.online.lobby import Wish
from protocols.online.web import WebTimeouts
from tests.doubles.lichess_game import Barred
from tests.doubles.lichess_player import QUICK, logged_in, stored_games, until

E4 = Move.from_uci("e2e4")


def cause_trouble(site, chance):
    if site.streams and chance.random() < 0.5:
        streams = [site.users["ann"].events, *site.games["game0001"].streams.values()]
        if stream := chance.choice(streams):
            stream.drop(unsent=chance.random() < 0.5)
    if chance.random() < 0.2:
        part = chance.choice(["/move/", "/move/", "/takeback/", "/stream/", "/resign"])
        mishaps = [503, "lost"] if part == "/stream/" else ["lost", "unanswered", "ignored", 503]
        site.mishaps.setdefault(part, []).append(chance.choice(mishaps))


@pytest.mark.parametrize("seed", range(18))
async def test_board_clocks_and_one_record_end_equal_to_the_servers(site, ann, bob, seed):
    chance, variant = random.Random(seed), SHARED_VARIANTS[seed % len(SHARED_VARIANTS)]
    site.takeback_pause = 0
    color = chance.choice([WHITE, BLACK])
    there = site.start(*((ann, bob) if color else (bob, ann)), variant=variant.lichess)
    asked, played = [], []

    def any_move(board):
        return chance.choice(sorted(board.legal_moves, key=str))

    def step(here):
        manager, roll = here.manager, chance.random()
        for offer in [each for each in manager.offers if each.asks_application]:
            offer.accept() if offer.action is Action.UNDO and roll < 0.7 else offer.decline()
            asked.append(offer)
        if roll < 0.1:
            asked.append(manager.offer(Action.UNDO))
        elif roll < 0.3:
            there.act(not color, chance.choice(["takeback/yes", "takeback/yes", "takeback/no"]))
        elif roll < 0.35:
            there.give_time(not color, 15)
        elif there.game.board.turn != color:
            there.move(not color, any_move(there.game.board).uci())
        elif manager.game.board.turn == color and not here.opponent.in_flight:
            played.append(any_move(manager.game.board))
            here.seat.play(played[-1])

    def get_past_aborting(here):
        return there.game.result or len(there.game.plies) > 1 or step(here)

    for last in (False, True):  # Knights is restarted in the middle.
        site.mishaps.clear()
        async with logged_in(site, ann, replace(QUICK, evidence=0.03)) as player:
            here = await player.board_of(there)
            for _ in range(45):
                if not there.game.result:
                    with suppress(Barred):
                        step(here)
                cause_trouble(site, chance)
                await asyncio.sleep(chance.choice([0, 0.002, 0.02]))
            if last or there.game.result:
                await until(partial(get_past_aborting, here))
                with suppress(Barred):
                    there.act(not color, "resign")
                await until(lambda here=here: here.manager.game.result)
                assert len(player.games) == 1
                assert not [words for words in player.said if "handled" in words]
                break

    game = here.manager.game
    assert (game.board.move_stack, game.result) == (there.game.board.move_stack, there.game.result)
    assert (game.board.fen(), here.manager.offers) == (there.game.board.fen(), ())
    clocks = [there.millis(WHITE) / 1000, there.millis(BLACK) / 1000]
    assert [here.manager.clock.left(WHITE), here.manager.clock.left(BLACK)] == clocks
    [stored] = stored_games()
    assert (stored.game.board.move_stack, stored.game.result) == (
        game.board.move_stack,
        game.result,
    )
    assert [stored.white_left, stored.black_left] == clocks
    assert site.count("/takeback/") <= len(asked)
    assert sum(there.moves_made[color].values()) <= len(played)
    assert all(times <= played.count(move) for move, times in there.moves_made[color].items())


@pytest.mark.parametrize(("mishap", "sent"), [("lost", 2), ("ignored", 2), ("unanswered", 1)])
async def test_a_move_is_sent_again_only_if_it_did_not_arrive(site, player, ann, bob, mishap, sent):
    there = site.start(ann, bob)
    here = await player.board_of(there)
    site.mishaps["/move/"] = [mishap]
    there.streams[WHITE].silent = True
    here.seat.play(E4)
    await until(lambda: here.manager.game.plies)
    assert (site.count("/move/"), len(there.game.plies)) == (sent, 1)


async def test_a_move_that_was_taken_back_unseen_is_not_sent_again(site, player, ann, bob):
    there = site.start(ann, bob)
    there.play("d4 d5")
    here = await player.board_of(there)
    here.manager.offer(Action.UNDO)
    await until(lambda: there.manager.offers)
    there.streams[WHITE].silent = True
    site.mishaps["/game/stream/"] = [503] * 1000
    here.seat.play(E4)
    await until(lambda: len(there.game.plies) == 3)
    there.act(BLACK, "takeback/yes")
    site.mishaps.clear()
    await until(lambda: not here.opponent.in_flight)
    assert (site.count("/move/"), len(there.game.plies)) == (1, 2)


async def test_a_challenge_that_still_stands_outlasts_a_drop(site, player, ann, bob):
    kept, gone = site.challenge(bob, ann), site.challenge(site.user("Cat"), ann)
    await until(lambda: len(player.session.challenges) == 2)
    ann.events.drop()
    del site.challenges[gone.id]
    await until(lambda: player.ended)
    assert [challenge.name for challenge in player.session.challenges] == [kept.sender.name]


async def test_a_lost_resignation_is_sent_again(site, player, ann, bob):
    there = site.start(ann, bob)
    there.play("e4 e5")
    here = await player.board_of(there)
    site.mishaps["/resign"] = ["lost"]
    here.manager.offer(Action.RESIGN)
    assert (await until(lambda: here.manager.game.result)).score == "0-1"


async def test_keep_alives_hold_a_stream_and_silence_ends_it(site, ann, bob):
    site.keep_alive = 0.02
    async with logged_in(site, ann, replace(QUICK, web=WebTimeouts(silence=1.0))) as player:
        there = site.start(bob, ann)
        here, events = await player.board_of(there), ann.events
        there.streams[BLACK].silent = True
        there.play("e4")
        await until(lambda: here.manager.game.plies)
        assert ann.events is events


async def test_a_429_pauses_its_own_endpoint_while_moves_go_on(site, ann, bob):
    async with logged_in(site, ann, replace(QUICK, web=WebTimeouts())) as player:
        here = await player.board_of(site.start(ann, bob))
        site.mishaps["/seek"] = [429]
        for told in (1, 2):
            player.session.seek(Wish(10, 0))
            await until(lambda told=told: len(player.said) == told)
        assert "pause of 60 s" in player.said[0]
        here.seat.play(E4)
        await until(lambda: here.manager.game.plies)
        assert site.count("/seek") == 1


async def test_a_move_waits_as_long_as_a_429_asks(site, player, ann, bob):
    here = await player.board_of(site.start(ann, bob))
    site.mishaps["/move/"] = [web.Response(status=429, text="<html>", headers={"Retry-After": "1"})]
    began = time.monotonic()
    here.seat.play(E4)
    await until(lambda: here.manager.game.plies)
    assert (time.monotonic() - began >= 1, site.count("/move/")) == (True, 2)


async def test_a_game_goes_on_and_engines_stay_off_without_the_event_stream(site, player, ann, bob):
    here = await player.board_of(site.start(ann, bob))
    challenge = site.challenge(bob, ann)
    await until(lambda: player.session.challenges)
    site.mishaps["/stream/event"] = [503] * 1000
    ann.events.drop()
    await until(lambda: player.client.status is Status.RECONNECTING and not ann.events)
    site.answer(challenge, "cancel")
    here.seat.play(E4)
    await until(lambda: here.manager.game.plies)
    assert GUARD.refusal
    site.mishaps.clear()
    await until(lambda: not player.session.challenges)
    assert (player.client.status, len(player.games)) == (Status.ONLINE, 1)


async def test_a_game_that_ended_while_knights_was_off_reaches_its_record(site, ann, bob):
    there = site.start(ann, bob)
    there.play("f3 e5")
    async with logged_in(site, ann) as player:
        await player.board_of(there)
    there.play("g4 Qh4#")
    async with logged_in(site, ann) as player:
        await player.board_of(there)
    [stored] = stored_games()
    assert (stored.game.result, len(stored.game.plies)) == (there.game.result, 4)


async def test_nonsense_on_the_streams_costs_no_game(site, player, ann, bob):
    there = site.start(bob, ann)
    here = await player.board_of(there)
    for stream in (ann.events, there.streams[BLACK]):
        stream.send_raw(b'{"type":"new"}\n<html>\n' + b"x" * 3_000_000 + b"\n")
    there.play("e4")
    await until(lambda: here.manager.game.plies)


@pytest.mark.parametrize("list_fails", [False, True])
async def test_a_move_that_falls_into_the_opening_of_the_stream_is_seen(
    site, player, ann, bob, list_fails
):
    site.mishaps["/playing"] = [503] * list_fails
    there = site.start(bob, ann)
    there.missed = ["e4"]
    here = await player.board_of(there)
    await until(lambda: here.manager.game.plies)
    here.seat.play(Move.from_uci("e7e5"))
    await until(lambda: len(here.manager.game.plies) == 2)
    there.missed = ["Nf3"]
    there.streams[BLACK].drop()
    await until(lambda: len(here.manager.game.plies) == 3)


async def test_an_opponent_who_thinks_costs_no_second_stream(site, player, ann, bob):
    there = site.start(bob, ann)
    here = await player.board_of(there)
    await until(lambda: site.count("/playing") == 2)
    there.play("e4")
    await until(lambda: here.manager.game.plies)
    assert site.count("/game/stream/") == 1
