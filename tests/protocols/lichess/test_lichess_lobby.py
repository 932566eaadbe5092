"""Finding games, fair play, and the bot."""

import asyncio
import os
from dataclasses import replace

import chess
import pytest
from chess import BLACK, WHITE, Move

from knights.game.variant import ATOMIC, STANDARD
from knights.offers import State
from knights.text.errors import UsageError
from protocols.engines.analysis import analyse
from protocols.engines.engine import Engine, EngineError
from protocols.engines.guard import GUARD, HelpRefusal
from protocols.engines.spec import Limits
from protocols.lichess.bot import ChallengeFilter
from protocols.lichess.terms import speed_named
from protocols.online.errors import Refused
from protocols.online.lobby import Wish
from tests.doubles.lichess_player import QUICK, SCRIPTED, logged_in, stored_games, until

CORRESPONDENCE = {"clock": None, "days": 3}


def after(moves):
    board = chess.Board()
    for san in moves.split():
        board.push_san(san)
    return board


async def test_a_seek_lives_until_it_is_withdrawn_or_taken(site, player, bob):
    player.session.seek(Wish(8, 0))
    await until(lambda: site.seeks and player.session.lobby.seeks)
    player.session.unseek()
    await until(lambda: not (site.seeks or player.session.lobby.seeks))
    player.session.seek(Wish(5, 5, rated=True, variant=ATOMIC))
    await until(lambda: site.seeks)
    terms = (await player.board_of(site.take_seek(bob))).terms
    assert (terms.minutes, terms.increment, terms.rated, terms.variant) == (5, 5, True, ATOMIC)
    assert not (player.session.lobby.seeks or player.said)


async def test_clocks_that_the_site_bars_are_refused_with_the_reason(site, player):
    session = player.session
    for wish, reason in [(Wish(5, 3), "rapid and slower"), (Wish(days=4), "1, 2, 3, 5")]:
        with pytest.raises(UsageError, match=reason):
            session.seek(wish)
    for wish, reason in [(Wish(2, 1), "no bullet"), (Wish(10, 61), "at most 180")]:
        with pytest.raises(UsageError, match=reason):
            session.challenge("bob", wish)
    with pytest.raises(UsageError, match="colours by lot"):
        session.seek(Wish(days=3, color=WHITE))
    with pytest.raises(UsageError, match="cannot be a Lichess name"):
        session.challenge("../bot/account/upgrade", Wish())
    assert not (site.count("seek") or site.count("challenge"))


@pytest.mark.parametrize(
    ("answer", "state"),
    [("accept", State.ACCEPTED), ("decline", State.DECLINED), ("cancel", State.WITHDRAWN)],
)
@pytest.mark.parametrize("incoming", [True, False])
async def test_a_challenge_ends_once(site, player, ann, bob, incoming, answer, state):
    session = player.session
    site.challenge(bob, ann, "black") if incoming else session.challenge("Bob", Wish(color=WHITE))
    [shown] = await until(lambda: session.challenges)
    assert (shown.name, shown.incoming, shown.color) == ("Bob", incoming, WHITE)
    if incoming == (answer == "cancel"):
        site.answer(*site.challenges.values(), answer)
    else:
        getattr(session, "withdraw" if answer == "cancel" else answer)(shown)
    await until(lambda: player.ended and len(player.games) == (answer == "accept"))
    assert [ended for ended, _ in player.ended] == [state]
    assert not (site.challenges or session.challenges)


async def test_our_challenge_outlasts_its_own_silence_and_a_new_event_stream(site, ann, bob):
    site.keep_alive = 0.05
    timeouts = replace(QUICK, web=replace(QUICK.web, silence=0.4))
    async with logged_in(site, ann, timeouts) as player:
        player.session.challenge("Bob", Wish())
        await until(lambda: player.session.challenges)
        first = ann.events
        first.drop()
        await until(lambda: ann.events not in (first, None))
        await asyncio.sleep(3 * timeouts.web.silence)
        [challenge] = site.challenges.values()
        assert challenge.streams[0] in site.streams
        assert not player.ended


async def test_a_waiting_bullet_challenge_is_not_offered_at_login(site, ann, bob):
    site.challenge(bob, ann, clock=(60, 0))
    async with logged_in(site, ann) as player:
        assert "only on its website" in (await until(lambda: player.said))[0]
        assert not player.session.challenges


async def test_games_beyond_the_sites_list_are_not_taken_for_ended(site, ann, bob):
    for _ in range(50):
        site.start(ann, bob, **CORRESPONDENCE)
    async with logged_in(site, ann) as player:
        player.session.leave_game(await player.board_of(site.start(ann, bob, **CORRESPONDENCE)))
        await player.session.catch_up()
        assert len(player.session.lobby.ours) == 51


async def test_games_beyond_the_sites_list_are_listed_closed_and_settled(site, ann, bob):
    site.most_repeated = 1
    ended, beyond = (site.start(ann, bob, **CORRESPONDENCE) for _ in range(2))
    ended.play("f3 e5 g4")
    async with logged_in(site, ann) as player:
        player.session.open_game(ended.id)
        await player.board_of(ended)
    beyond.play("d4 d5 c4")
    for _ in range(50):
        site.start(ann, bob, **CORRESPONDENCE)
    ended.play("Qh4#")
    async with logged_in(site, ann) as player:
        assert player.session.lobby.ours[beyond.id].opponent == "Bob"
        assert GUARD.refusal_for(beyond.game.board)
        here = await player.board_of(ended)
        await until(lambda: here.manager.game.result)
    assert stored_games()[0].game.result.score == "0-1"


async def test_an_end_that_the_games_stream_missed_is_still_shown(site, player, ann, bob):
    there = site.start(ann, bob)
    here = await player.board_of(there)
    there.streams.clear()  # As when it ends between the site's snapshot and its subscription.
    there.act(BLACK, "abort")
    await until(lambda: here.manager.game.result and not GUARD.refusal, 5)


async def test_a_blindfold_does_not_open_a_correspondence_game_to_engines(site, ann, bob):
    there = site.start(ann, bob, **CORRESPONDENCE)
    there.play("d4 d5")
    async with logged_in(site, ann) as player:
        there.blindfold = True
        await player.session.catch_up()
        assert GUARD.refusal_for(there.game.board)


async def test_a_refused_challenge_is_explained(player):
    player.session.challenge("nobody", Wish())
    assert await until(lambda: player.said) == ["No such user"]


async def test_engines_are_off_during_a_game_even_one_on_the_website(site, player, ann, bob):
    for clock in [(600, 0), (60, 0)]:
        there = site.start(ann, bob, clock=clock)
        await until(lambda: GUARD.refusal)
        there.act(BLACK, "abort")
        await until(lambda: not GUARD.refusal)
    assert "only on its website" in player.said[0]


async def test_logging_out_does_not_open_a_running_game_to_engines(site, ann, bob):
    there = site.start(ann, bob)
    there.play("d4 d5")
    async with logged_in(site, ann) as player:
        await player.board_of(there)
    assert GUARD.refusal_for(there.game.board) is HelpRefusal.UNFINISHED_GAME


async def test_a_correspondence_game_is_closed_to_engines_until_it_ends(site, ann, bob):
    opening = "e4 e5 Nf3 Nc6 Bb5 a6 Ba4 Nf6"
    there = site.start(ann, bob, **CORRESPONDENCE)
    there.play(f"{opening} O-O Be7")
    async with logged_in(site, ann) as player:
        assert player.session.lobby.ours[there.id].our_turn
        assert GUARD.refusal_for(chess.Board(there.game.board.fen()))
        assert not (player.games or GUARD.refusal)
        player.session.open_game(there.id)
        here = await player.board_of(there)
        here.seat.play(Move.from_uci("f1e1"))
        await until(lambda: len(here.manager.game.plies) == 11)
        player.session.leave_game(here)
        await until(lambda: not there.streams)
    GUARD.reset()  # As in a new process.
    closed = [after(opening), there.game.board, after(f"{opening} O-O Be7 Re1 b5 Bb3")]
    assert all(GUARD.refusal_for(board) for board in closed)
    assert not any(GUARD.refusal_for(after(moves)) for moves in ("", "e4 e5", "d4"))
    engine = Engine(SCRIPTED)
    try:
        with pytest.raises(EngineError, match="closed"):
            await analyse(engine, there.game.board, Limits(depth=1))
    finally:
        await engine.closed()
    there.act(BLACK, "resign")
    async with logged_in(site, ann) as player:
        await player.board_of(there)
    assert not any(GUARD.refusal_for(board) for board in closed)
    assert [stored.game.result.score for stored in stored_games()] == ["1-0"]


async def test_only_an_engine_plays_on_a_bot_account_and_only_there(site, ann):
    for user, details in [(ann, {"engine": SCRIPTED}), (site.user("Rob", bot=True), {})]:
        with pytest.raises(Refused, match="BOT account"):
            async with logged_in(site, user, **details):
                pass
    assert set(site.requests) == {"GET /api/account"}


@pytest.fixture
def rob(site):
    return site.user("Rob", bot=True)


async def test_a_bot_declines_by_its_filter(site, rob, bob):
    wanted = ChallengeFilter(1, ("blitz", "rapid"), (STANDARD,), rated=False, bots=False)
    async with logged_in(site, rob, engine=SCRIPTED, wanted=wanted):
        challenges = [
            site.challenge(bob, rob, clock=(60, 0)),
            site.challenge(bob, rob, **CORRESPONDENCE),
            site.challenge(bob, rob, variant="atomic"),
            site.challenge(bob, rob, rated=True),
            site.challenge(site.user("Other", bot=True), rob),
            site.challenge(bob, rob),
            site.challenge(bob, rob),
        ]
        await until(lambda: not site.challenges)
    reasons = ["tooFast", "tooSlow", "standard", "casual", "noBot", "", "later"]
    assert [challenge.reason for challenge in challenges] == reasons
    assert len(site.games) == 1


async def test_a_bot_is_kept_from_ultrabullet(site, rob):
    with pytest.raises(UsageError, match="bullet, blitz"):
        speed_named("ultraBullet")
    async with logged_in(site, rob, engine=SCRIPTED) as bot:
        with pytest.raises(UsageError, match="no bot play ultraBullet"):
            bot.session.challenge("Bob", Wish(0.25, 0))


async def test_a_bot_takes_up_a_game_that_the_event_stream_does_not_repeat(site, rob, bob):
    site.most_repeated = 1
    games = [site.start(rob, bob) for _ in range(2)]
    async with logged_in(site, rob, engine=SCRIPTED):
        await until(lambda: all(game.game.plies for game in games))


async def test_a_bot_plays_several_games_and_answers_offers(site, rob, bob):
    async with logged_in(site, rob, engine=SCRIPTED, wanted=ChallengeFilter(3)) as bot:
        assert bot.session.variants[0] is STANDARD
        for _ in range(3):
            site.challenge(bob, rob, "black")
        await until(lambda: sum(len(game.game.plies) for game in site.games.values()) == 3)
        assert not GUARD.refusal
        games = list(site.games.values())
        for game in games:
            game.play("e5")
        await until(lambda: all(len(game.game.plies) == 3 for game in games))
        games[0].act(BLACK, "draw/yes")
        games[1].act(BLACK, "takeback/yes")
        await until(lambda: not (games[0].manager.offers or games[1].manager.offers))
        games[2].leave(BLACK, 0)
        assert (await until(lambda: games[2].game.result)).score == "1-0"
        assert [len(game.game.plies) for game in games] == [3, 3, 3]
    assert not site.count("upgrade")


async def test_a_bot_moves_again_after_its_engine_crashes(site, rob, bob, tmp_path):
    gate = tmp_path / "gate"
    engine = replace(SCRIPTED, command=(*SCRIPTED.command, "gate", str(gate)))
    async with logged_in(site, rob, engine=engine) as bot:
        there = site.start(rob, bob)
        here = await bot.board_of(there)
        assert here.manager.clock.left(WHITE) <= 30  # All that the site allows for a first move.
        await until(gate.exists)
        os.kill(here.seat.engine.pid, 15)
        await until(lambda: there.game.plies)
