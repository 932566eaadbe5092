"""`knights fics`: the command, and each action of the window's online page."""

import random
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from pathlib import Path

import chess

from benchmarks.timing import Row, action_time
from tests.doubles.games import long_game


def cases(scratch: Path, large: bool) -> Iterator[Row]:
    from benchmarks.fics import reading_time, seek_line
    from protocols import system
    from tests.doubles.fics_lines import LINES

    scale, rng = 10 if large else 1, random.Random(1)
    seeks = [seek_line(index, rng) for index in range(200 * scale)]
    lines = LINES * 100 * scale
    yield "fics: read a server's lines", f"{len(lines):,} lines", reading_time(lines)
    seconds = system.run(_visit_in_text(seeks))
    yield "fics --text: start, log in, quit", f"{len(seeks):,} seeks", seconds
    yield from list(_window(seeks, 50 * scale))


async def _visit_in_text(seeks: list[str]) -> float:
    import asyncio

    from tests.doubles.fics import LOOPBACK, ScriptedServer

    async with ScriptedServer() as server:
        start = time.perf_counter()
        process = await asyncio.create_subprocess_exec(
            *(sys.executable, "-m", "ui.cli", "fics", "--text"),
            *("--host", LOOPBACK, "--port", str(server.port)),
            stdin=subprocess.DEVNULL,
            stdout=subprocess.DEVNULL,
        )
        caller = await server.call()
        await caller.admit()
        caller.say(*seeks)
        await caller.expect("$quit")
        caller.writer.close()
        assert await process.wait() == 0
        return time.perf_counter() - start


def _window(seeks: list[str], plies: int) -> Iterator[Row]:
    from PyQt6.QtCore import Qt

    from benchmarks.fics import online_page
    from tests.doubles.fics import board_line, move_list
    from tests.doubles.window import until

    board = chess.Board()
    *earlier, last = (board.san_and_push(move) for move in long_game(plies + 1))
    sans = " ".join(earlier)
    joining = [board_line(sans), *move_list(sans)]
    next_board = board_line(f"{sans} {last}")
    chats = [f"Bob(53): remark number {number}" for number in range(len(seeks))]

    with online_page() as (page, caller):
        view = page.server
        table, session = view.finder.seeks, view.client.session

        def timed(
            what: str, size: str, act: Callable[[], object], done: Callable[[], object]
        ) -> Row:
            return f"Online, FICS: {what}", size, action_time(act, done)

        def last_remark_shown() -> bool:
            channel = view.talk.conversations.get(53)
            shown = channel and channel.transcript.document().lastBlock().text()
            return shown == f"Bob: remark number {len(chats) - 1}"

        many, long = f"{len(seeks):,} seeks", f"{plies} plies"
        yield timed(
            "take in the seeks",
            many,
            lambda: caller.say(*seeks),
            lambda: len(session.lobby.seeks) == len(seeks),
        )
        until(lambda: len(table.rows.items) == len(seeks))
        yield timed(
            "sort the seeks",
            many,
            lambda: table.horizontalHeader().setSortIndicator(0, Qt.SortOrder.DescendingOrder),
            lambda: True,
        )
        yield timed(
            "show chat", f"{len(chats):,} lines", lambda: caller.say(*chats), last_remark_shown
        )
        yield timed(
            "join a game in progress", long, lambda: caller.say(*joining), lambda: view.pane
        )
        yield timed(
            "store and show a move",
            long,
            lambda: caller.say(next_board),
            lambda: len(view.pane.view.position.move_stack) == plies + 1,
        )
