"""`knights games`, `explore`, `review` and their pages: 1,000 and 10,000 games, 50 and 500 plies.

benchmarks/library.py has the goals for 100,000 games, and benchmarks/explorer.py for real ones.
"""

import os
from collections.abc import Iterator
from pathlib import Path

import chess

from benchmarks.library import write_games
from benchmarks.timing import Row, action_time, command_time, open_window
from knights.pgn.write import game_text
from tests.doubles.games import long_game

PLAYER = "player0042"
REVIEW = ("--engine", "builtin", "--depth", 2)


def cases(scratch: Path, large: bool) -> Iterator[Row]:
    count, plies = (10_000, 500) if large else (1_000, 50)
    games, one_game = scratch / "library.pgn", scratch / "review.pgn"
    write_games(games, count)
    board = chess.Board()
    text = game_text({"White": "Reviewed"}, map(board.san_and_push, long_game(plies)))
    one_game.write_text(text)
    many, long, tenth = f"{count:,} games", f"{plies} plies", range(1, count // 10 + 1)

    os.environ["KNIGHTS_HOME"] = str(scratch / "quick")
    yield "games import --quick", many, command_time("games", "import", "--quick", games)
    yield "games index", many, command_time("games", "index")
    os.environ["KNIGHTS_HOME"] = str(scratch / "whole")
    for what, arguments in {
        "games import": [games],
        "games import, again": [games],
        "games list": [],
        "games list --search": [PLAYER],
        "games list --opening": ["gambit", "--result", "1-0", "--since", 2010],
        "games export": [],
        "games collect, a tenth": ["Some", *tenth],
        "games collections": [],
        "games repair, nothing damaged": [],
        "explore": [],
        "explore --player": [PLAYER],
        "explore --collection": ["Some", "e4", "--games", 20],
    }.items():
        yield what, many, command_time(*what.split(",")[0].split(), *arguments)
    yield "review, builtin at depth 2", long, command_time("review", one_game, *REVIEW)
    command_time("games", "import", one_game)
    seconds = command_time("review", "--search", "Reviewed", *REVIEW)
    yield "review --search", f"{long}, {many}", seconds
    with open_window() as window:
        yield from _library_page(window, many)
        yield from _analysis_page(window, many, long, text)
    yield "games delete, a tenth", many, command_time("games", "delete", *tenth)


def _library_page(window, many: str) -> Iterator[Row]:
    from tests.doubles.window import keys, type_text

    def listed() -> int:
        return len(window.page.table.games.ids)

    yield "Library: first visit", many, action_time(lambda: window.open_page("library"), listed)
    count = listed()
    yield "Library: choose the next game", many, action_time(lambda: keys("Down"))
    yield "Library: select all games", many, action_time(lambda: keys("Ctrl+A"))
    yield "Library: search", many, action_time(lambda: type_text("7"), lambda: listed() < count)


def _analysis_page(window, many: str, long: str, text: str) -> Iterator[Row]:
    from tests.doubles.window import keys

    yield "Analysis: first visit", many, action_time(lambda: window.open_page("analysis"))
    page = window.page
    keys("Ctrl+E")
    seconds = action_time(page.view.show_explorer, lambda: page.view.explorer.moves.rowCount())
    yield "Analysis: open the explorer", many, seconds
    yield "Analysis: open a game", long, action_time(lambda: page.open_text(text))
    keys("End")
    yield "Analysis: step", long, action_time(lambda: keys("Left"))
    study = page.view.study
    move = next(move for move in study.board.legal_moves if move not in study.node)
    yield "Analysis: add a variation", long, action_time(lambda: page.view.board.play(move))
    yield "Analysis: save", long, action_time(lambda: keys("Ctrl+S"))
    seconds = action_time(lambda: keys("Ctrl+P"), lambda: page.editor.isVisible())
    yield "Analysis: open the editor", long, seconds
