"""`knights lichess`, `knights games fetch`, and the window's Online page on Lichess."""

import asyncio
import os
import subprocess
import sys
import time
from collections.abc import Iterator
from pathlib import Path

import chess

from benchmarks.timing import Row, action_time, open_window
from knights.pgn.write import game_text
from tests.doubles.games import long_game
from tests.doubles.lichess import LichessSite


def cases(scratch: Path, large: bool) -> Iterator[Row]:
    os.environ["PYTHON_KEYRING_BACKEND"] = "keyring.backends.null.Keyring"
    scale = 10 if large else 1
    yield from asyncio.run(_commands(scale))
    yield from list(_window(scale))


def _game(site: LichessSite, plies: int):
    game = site.start(site.user("Ann"), site.user("Bob"), clock=None, days=3)
    for move in long_game(plies):
        game.move(game.game.board.turn, move.uci())
    return game


def _month(year: int) -> list[dict[str, str]]:
    sans = list(map(chess.Board().san_and_push, long_game(40)))
    names = (f"{year}.{number}" for number in range(50))
    return [{"url": name, "pgn": game_text({"Round": name}, sans)} for name in names]


async def _commands(scale: int) -> list[Row]:
    async def timed(*arguments: str) -> float:
        start = time.perf_counter()
        process = await asyncio.create_subprocess_exec(
            *(sys.executable, "-m", "ui.cli", *arguments, "--url", site.url),
            stdin=subprocess.DEVNULL,
            stdout=subprocess.DEVNULL,
            env={**os.environ, "KNIGHTS_LICHESS_TOKEN": site.user("Ann").token},
        )
        assert await process.wait() == 0
        return time.perf_counter() - start

    async with LichessSite(recording=False) as site:
        for _ in range(50 * scale):
            _game(site, 40).act(chess.BLACK, "resign")
        many, fetch = f"{50 * scale} games", ("games", "fetch", "lichess", "Ann")
        site.months = {f"{2000 + year}/01": _month(year) for year in range(scale)}
        rows = [
            ("games fetch chess.com", many, await timed("games", "fetch", "chess.com", "Ann")),
            ("games fetch", many, await timed(*fetch)),
            ("games fetch: nothing new", many, await timed(*fetch)),
        ]
        _game(site, 20 * scale)
        seconds = await timed("lichess", "--text")
        return [
            *rows,
            ("lichess --text: log in, open a game, quit", f"{20 * scale} plies", seconds),
        ]


def _window(scale: int) -> Iterator[Row]:
    from protocols.lichess.account import LichessAccount
    from tests.doubles.window import finish

    with open_window() as window:
        site = finish(LichessSite(recording=False).__aenter__())
        games = [_game(site, 20 * scale) for _ in range(5 * scale)]
        many = f"{len(games)} games"
        yield "Online: first visit", many, action_time(lambda: window.open_page("online"))
        from ui.qt.online.lichess_form import LichessEntry

        page = window.page
        entry = LichessEntry(LichessAccount(site.url, site.user("Ann").token), remember=False)
        seconds = action_time(
            lambda: page.log_in_to_lichess(entry),
            lambda: page.server and page.server.own_games.games.rows.items,
        )
        yield "Online, Lichess: log in", many, seconds
        seconds = action_time(
            lambda: page.server.client.session.open_game(games[0].id),
            lambda: page.server.pane and page.server.pane.game.id == games[0].id,
        )
        yield "Online, Lichess: open a game", f"{20 * scale} plies", seconds
        finish(page.shut_down())
        finish(site.__aexit__())
