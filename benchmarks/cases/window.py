"""Window actions, each timed until the window has been redrawn, after 50 and after 500 plies."""

import statistics
from collections.abc import Callable, Iterator
from pathlib import Path

import chess

from benchmarks.timing import Row, action_time, open_window
from tests.doubles.games import long_game

REPEATS = 9


def cases(scratch: Path, large: bool) -> Iterator[Row]:
    plies = 500 if large else 50
    with open_window() as window:
        window.change_settings(players="people")
        for what, seconds in _actions(window, plies):
            yield f"Play: {what}", f"{plies} plies", seconds


def _actions(window, plies: int) -> Iterator[tuple[str, float]]:
    from protocols.hosting.setup import Setup
    from tests.doubles.window import drag, keys

    def there_and_back(there: Callable[[], object], back: Callable[[], object]) -> list[float]:
        rounds = [(action_time(there), action_time(back)) for _ in range(REPEATS)]
        return [statistics.median(each) for each in zip(*rounds, strict=True)]

    def key(name: str) -> Callable[[], None]:
        return lambda: keys(name)

    *opening, last = long_game(plies)
    page = window.open_page("play")
    page.start(Setup(opening=tuple(opening)))
    board = page.view.board
    squares = [chess.square_name(square) for square in (last.from_square, last.to_square)]

    move, undo = there_and_back(lambda: drag(board, *squares), key("Ctrl+Z"))
    assert len(page.view.manager.game.undone) == 1
    yield "a move, stored", move
    yield "undo", undo
    yield "redo", there_and_back(key("Ctrl+Y"), key("Ctrl+Z"))[0]
    yield "step back", there_and_back(key("Left"), key("Right"))[0]
    yield "jump to the start", there_and_back(key("Home"), key("End"))[0]
    yield "flip", there_and_back(key("Ctrl+F"), key("Ctrl+F"))[0]
    yield "pause", there_and_back(key("Ctrl+P"), key("Ctrl+P"))[0]
    yield "copy PGN", there_and_back(key("Ctrl+C"), window.toast.hide)[0]
    yield "new-game panel", there_and_back(key("Ctrl+N"), key("Escape"))[0]
    stored = page.table.id
    start, resume = there_and_back(lambda: page.start(Setup()), lambda: page.resume(stored))
    yield "start a game", start
    yield "resume", resume
    dark, light = (
        lambda name=name: window.change_settings(theme=name) for name in ("dark", "light")
    )
    yield "change theme", there_and_back(dark, light)[0]
    grow, shrink = (lambda size=size: window.resize(*size) for size in ((1920, 1080), (1280, 720)))
    yield "maximize, with larger text", there_and_back(grow, shrink)[0]
    yield "help", action_time(key("F1"))
