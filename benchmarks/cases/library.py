"""`knights games`, `knights review` and their pages, on 1,000 and 10,000 games, 50 and 500 plies.

benchmarks/library.py has the goals for 100,000 games.
"""

import os
import subprocess
import sys
import time
from collections.abc import Iterator
from pathlib import Path

import chess

from benchmarks.library import write_games
from knights.pgn.write import game_text
from tests.doubles.games import long_game


def cases(scratch: Path, large: bool) -> Iterator[tuple[str, str, float]]:
    count, plies = (10_000, 500) if large else (1_000, 50)
    games, one_game = scratch / "library.pgn", scratch / "review.pgn"
    write_games(games, count)
    board = chess.Board()
    one_game.write_text(game_text({}, map(board.san_and_push, long_game(plies))))

    os.environ["KNIGHTS_HOME"] = str(scratch / f"quick-{count}")
    yield "games import --quick", f"{count:,} games", _run("games", "import", "--quick", games)
    os.environ["KNIGHTS_HOME"] = str(scratch / f"library-{count}")
    for what, arguments in {
        "games import": ("import", games),
        "games import, again": ("import", games),
        "games list": ("list",),
        "games list --search": ("list", "--search", "player0042"),
        "games export": ("export",),
    }.items():
        yield what, f"{count:,} games", _run("games", *arguments)
    review = ("review", one_game, "--engine", "builtin", "--depth", "3")
    yield "review, builtin at depth 3", f"{plies} plies", _run(*review)
    yield from _in_the_window(f"{count:,} games", f"{plies} plies", one_game.read_text())


def _run(*arguments: object) -> float:
    began = time.perf_counter()
    command = [sys.executable, "-m", "ui.cli", *map(str, arguments)]
    subprocess.run(command, check=True, capture_output=True)
    return time.perf_counter() - began


def _in_the_window(games: str, plies: str, text: str) -> list[tuple[str, str, float]]:
    os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    from PyQt6.QtWidgets import QApplication

    from tests.doubles.window import keys, running_loop, shown_window, type_text

    app, figures = QApplication.instance() or QApplication([]), []

    def timed(what: str, size: str, action) -> None:
        app.processEvents()
        began = time.perf_counter()
        action()
        app.processEvents()
        window.repaint()
        figures.append((f"window: {what}", size, time.perf_counter() - began))

    with running_loop(app), shown_window() as window:
        window.change_settings(animation=False)
        timed("open the library", games, lambda: window.open_page("library"))
        timed("choose the next game", games, lambda: keys("Down"))
        timed("select all games", games, lambda: keys("Ctrl+A"))
        timed("search the library", games, lambda: type_text("7"))
        page = window.open_page("analysis")
        keys("Ctrl+E")
        timed("open a game in analysis", plies, lambda: page.open_text(text))
        keys("End")
        timed("step in analysis", plies, lambda: keys("Left"))
        study = page.view.study
        move = next(move for move in study.board.legal_moves if move not in study.node)
        timed("add a variation", plies, lambda: page.view.board.play(move))
        timed("save an analysis", plies, lambda: keys("Ctrl+S"))
    return figures
