import asyncio
import sys
from contextlib import closing
from datetime import UTC, datetime

import pytest
from chess import BLACK

from knights.library.library import Library
from knights.store import Store
from knights.text.errors import KnightsError
from protocols.fetching.fetch import FetchOrder, fetch_games
from protocols.online.web import WebTimeouts
from tests.doubles.lichess import LichessSite
from tests.doubles.lichess_player import logged_in, until


@pytest.fixture
async def site():
    async with LichessSite() as site:
        site.user("Ann")
        yield site


def add_games(site, count, finished=True, **terms):
    for _ in range(count):
        game = site.start(site.user("Ann"), site.user("Bob"), **terms)
        game.created = 1_700_000_000_000 + len(site.games) // 2  # Two in each millisecond.
        game.play("e4 e5")
        if finished:
            game.act(BLACK, "resign")
    return game


async def fetch(site, source="lichess", name="Ann", token="", **details):
    order = FetchOrder(source, name, site.url, **details)
    return await asyncio.to_thread(lambda: [*fetch_games(order, token, WebTimeouts(pause=0.1))][-1])


def in_library():
    with closing(Store()) as store:
        return len(Library(store).find())


async def test_only_new_games_come_next_time_and_an_old_one_when_it_ends(site):
    add_games(site, 2)
    slow = add_games(site, 1, finished=False, clock=None, days=3)
    add_games(site, 3, variant="atomic")
    assert (await fetch(site)).added == 5
    add_games(site, 1)
    slow.act(BLACK, "resign")
    for added in (2, 0):
        counts = await fetch(site, name="ann")
        assert (counts.added, counts.duplicates) == (added, 0)
    assert "since=1700000000003" in site.requests[-1]
    assert ((await fetch(site, again=True)).duplicates, in_library()) == (7, 7)


async def test_an_aborted_game_is_not_fetched(site):
    add_games(site, 1)
    aborted = site.start(site.user("Ann"), site.user("Bob"))
    aborted.play("e4")
    aborted.act(BLACK, "abort")
    counts = await fetch(site)
    assert (counts.added, counts.unreadable, counts.left_out, in_library()) == (1, 0, 0, 1)


async def test_a_broken_stream_and_a_429_are_got_over(site):
    add_games(site, 9)
    site.export_breaks_after, site.mishaps["/api/games"] = [4], [429]
    counts = await fetch(site, token="expired")
    assert (counts.added, counts.duplicates, in_library()) == (9, 0, 9)


async def test_a_fetch_that_was_stopped_is_completed_by_the_next(site):
    add_games(site, 210)

    def stop_early():
        with closing(fetch_games(FetchOrder("lichess", "Ann", site.url))) as tallies:
            return next(counts.added for counts in tallies if counts.added)

    first = await asyncio.to_thread(stop_early)
    assert first < 210
    assert ((await fetch(site)).added, in_library()) == (210 - first, 210)


async def test_a_game_played_in_knights_stays_one_record(site):
    there = add_games(site, 1, finished=False)
    async with logged_in(site, site.user("Ann")) as player:
        here = await player.board_of(there)
        there.act(BLACK, "resign")
        await until(lambda: here.manager.game.result)
    assert ((await fetch(site)).added, in_library()) == (0, 1)


@pytest.mark.parametrize("source", ["lichess", "chess.com"])
async def test_an_unknown_player_is_named(site, source):
    with pytest.raises(KnightsError, match="no player named Nobody"):
        await fetch(site, source, "Nobody")


async def test_chess_com_is_asked_only_about_months_that_may_change(site):
    def game(number, **more):
        return {"url": f"game/{number}", "pgn": f'[Round "{number}"]\n\n1. e4 1-0\n', **more}

    now = f"{datetime.now(UTC):%Y/%m}"
    site.months = {"2020/01": [game(1), game(2, rules="bughouse"), {"url": "3"}], now: [game(4)]}
    counts = await fetch(site, "chess.com", token="for_lichess")
    assert (counts.added, counts.left_out) == (2, 2)
    assert (await fetch(site, "chess.com")).added == 0
    site.months[now].append(game(5))
    counts = await fetch(site, "chess.com")
    assert (counts.added, counts.duplicates, site.count("2020/01")) == (1, 0, 1)
    assert site.tokens_seen == {None}


async def test_the_command_says_what_it_added(site):
    add_games(site, 2)
    process = await asyncio.create_subprocess_exec(
        *(sys.executable, "-m", "ui.cli", "games", "fetch", "lichess", "Ann", "--url", site.url),
        stdout=asyncio.subprocess.PIPE,
    )
    said, _ = await process.communicate()
    assert (process.returncode, said.decode().strip()) == (0, "Ann on lichess: 2 new games.")
