"""Lines that die without a word: no FIN, no reset, and nothing more in either direction."""

import asyncio
import socket
import sys
from dataclasses import replace

import chess
import pytest

from protocols.fics import connection
from protocols.online.events import Status
from protocols.server import line_watch
from protocols.server.fics.lag import LagMeter
from protocols.system.keepalive import keep_alive, seconds_since_ack
from tests.doubles import fics_flows as flows
from tests.doubles.fics import Player
from tests.doubles.server import ScriptedBot, begin, play
from tests.doubles.system import wine_lacks
from tests.doubles.wiretap import Wiretap


@pytest.fixture
async def players(club, request):
    """Ann and Bob in Knights, with Bob behind a tap. A line may be silent for `param` seconds."""
    await club.restart(limits=replace(club.config.limits, silent_seconds_in_play=request.param))
    async with (
        Wiretap(club.port) as tap,
        Player(club.port, "Ann") as ann,
        Player(tap.port, "Bob") as bob,
    ):
        yield ann, bob, tap
        await ann.client.close()
        tap.cut()


def game_on(club):
    (server_game,) = club.lobby.games.by_number.values()
    return server_game


def black_clock(club):
    return game_on(club).manager.clock.left(chess.BLACK)


def leave_black(club, seconds):
    game_on(club).manager.add_time(chess.BLACK, seconds - black_clock(club))


@pytest.mark.parametrize("players", [2], indirect=True)
async def test_the_time_until_a_dead_line_is_found_is_given_back(club, players):
    ann, bob, tap = players
    await flows.begin(ann, bob, "e4 e5 Nf3 Nc6")
    before = black_clock(club)
    tap.die()
    ann.play("Bb5")
    await ann.until(lambda: ann.manager.paused)
    assert ann.absences == [("Bob", 600)]
    assert before - 0.5 < black_clock(club) <= before + 0.01
    assert ann.manager.clock.left(chess.BLACK) == pytest.approx(black_clock(club), abs=0.01)


@pytest.mark.parametrize("players", [2], indirect=True)
async def test_a_player_who_only_thinks_is_charged_and_stays(club, players):
    ann, bob, _ = players
    await flows.begin(ann, bob, "e4 e5")
    leave_black(club, 3.5)
    await flows.play(ann, bob, "Nf3")
    await ann.until(lambda: ann.result)
    assert (ann.result.score, ann.absences) == ("1-0", [])


@pytest.mark.parametrize("players", [8], indirect=True)
async def test_no_flag_falls_on_a_line_that_has_not_yet_been_given_up(club, players):
    ann, bob, tap = players
    await flows.begin(ann, bob, "e4 e5")
    leave_black(club, 4.0)
    tap.die()
    ann.play("Nf3")
    await ann.until(lambda: ann.manager.paused or ann.result)
    assert not ann.result and black_clock(club) > 3.5


@pytest.mark.parametrize("players", [8], indirect=True)
async def test_knights_dials_again_soon_when_a_tournament_clock_runs(club, players, monkeypatch):
    monkeypatch.setattr(connection, "SILENCE_IN_PLAY", 0.3)
    ann, bob, tap = players
    ann.session.command("tournament create Cup players 2")
    ann.session.command("tournament join")
    await ann.until(lambda: any("has joined" in line for line in ann.lines))
    bob.session.command("tournament join")
    await flows.started((ann, bob), (0, 0))
    tap.die()
    ann.play("e4")
    await bob.until(lambda: (Status.ONLINE, "") in bob.statuses[2:] and bob.sans == ["e4"], 20)
    assert "has stopped answering" in bob.statuses[2][1]


async def test_a_clean_drop_gives_no_time_back(club, game):
    ann, bob = game
    await play(ann, bob, "Nf3")
    await club.wait(30)
    bob.drop()
    await ann.until("clock paused")
    assert black_clock(club) < 271


async def test_where_a_client_answers_no_ping_the_systems_word_counts(club, monkeypatch):
    await club.restart(limits=replace(club.config.limits, silent_seconds_in_play=1))
    ann, bot = await club.guest("Ann"), await ScriptedBot.enter(club.bot_port, "Rook", version=2)
    dead = set()
    monkeypatch.setattr(line_watch, "seconds_since_ack", lambda line: 99 * (line.fileno() in dead))
    await bot.expect("setToken")
    await bot.expect("getLobbyAction", "!wait")
    watched = []
    monkeypatch.setattr(line_watch, "keep_alive", lambda line, _: watched.append(line.fileno()))
    await ann.ask("match Rook 5 0 black")
    await bot.expect("openGame")
    await bot.expect("computeMove", None)
    dead.add(watched[0])
    await ann.until("Rook has lost the connection", "clock paused")
    assert game_on(club).manager.clock.left(chess.WHITE) > 299.5
    bot.drop()


async def test_the_system_is_given_less_time_while_a_casual_clock_runs(club, monkeypatch):
    allowed = {}
    monkeypatch.setattr(
        line_watch, "keep_alive", lambda line, seconds: allowed.update({line.fileno(): seconds})
    )
    ann, bob, eve = [await club.guest(name) for name in ("Ann", "Bob", "Eve")]
    await begin(ann, bob, "Bob")
    await eve.ask("observe Ann")
    assert list(allowed.values()) == [8, 8, 60]
    await ann.ask("abort")
    assert list(allowed.values()) == [60, 60, 60]


@pytest.mark.parametrize(("since_ack", "seconds"), [(0.0, 3), (None, 2)])
async def test_a_system_that_tells_nothing_gives_a_line_up_before_the_flag(
    club, game, monkeypatch, since_ack, seconds
):
    allowed = asyncio.Queue()
    monkeypatch.setattr(line_watch, "seconds_since_ack", lambda line: since_ack)
    monkeypatch.setattr(line_watch, "keep_alive", lambda line, limit: allowed.put_nowait(limit))
    leave_black(club, 2.9)
    await play(*game, "Nf3")
    assert await allowed.get() == seconds


@wine_lacks("TCP_KEEPINTVL")
async def test_the_system_takes_the_options_and_tells_of_a_live_line(club):
    _, writer = await asyncio.open_connection("127.0.0.1", club.port)
    line = writer.get_extra_info("socket")
    keep_alive(line, 60)
    assert line.getsockopt(socket.IPPROTO_TCP, socket.TCP_KEEPINTVL) == 10
    since = seconds_since_ack(line)
    assert since < 30 if sys.platform == "linux" else since is None
    writer.close()


def test_a_ping_for_a_sign_of_life_earns_no_lag_credit():
    lag = LagMeter()
    lag.probed()
    lag.pinged(now=100.0)
    lag.probed()
    for stamp in (500, 1_000, 4_000):
        lag.answered(stamp)
    assert lag.credit(6_000, now=105.25) == 0.25
