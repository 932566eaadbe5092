"""The time of one frame while a piece is dragged: from the mouse event to the finished paint.

python -m benchmarks.frame
QT_SCALE_FACTOR=2 python -m benchmarks.frame
"""

import os
import statistics
import tempfile
import time
from collections.abc import Callable
from itertools import pairwise

from PyQt6.QtCore import QPoint
from PyQt6.QtTest import QTest
from PyQt6.QtWidgets import QApplication

from tests.doubles.window import LEFT, NO_KEY, RIGHT, drag, point, running_loop, shown_window

GOAL_MS = 4


def frames(app: QApplication, board, clock: Callable[[], float]) -> list[float]:
    """A queen goes round the board in steps of a fast hand, over its targets and an arrow."""
    QTest.mousePress(board, LEFT, NO_KEY, point(board, "d1"))
    corners = [point(board, square) for square in ("d1", "h5", "h8", "a8", "a1", "d1") * 3]
    times = []
    for start, end in pairwise(corners):
        for step in range(40):
            place: QPoint = start + (end - start) * (step / 40)
            began = clock()
            QTest.mouseMove(board, place)
            app.processEvents()
            times.append(1000 * (clock() - began))
    assert board.state.dragged_to is not None
    QTest.mouseRelease(board, LEFT, NO_KEY, point(board, "d1"))
    return times


def main() -> None:
    os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    app = QApplication([])
    with tempfile.TemporaryDirectory() as home:
        os.environ["KNIGHTS_HOME"] = home
        with running_loop(app), shown_window() as window:
            window.change_settings(players="people")
            board = window.open_page("play").view.board
            drag(board, "e2", "e4")
            drag(board, "e7", "e5")
            drag(board, "b1", "c3", RIGHT)
            QTest.qWait(500)
            # Processor time leaves out the waits for a core on a busy machine.
            clocks = {"elapsed": time.perf_counter, "processor": time.thread_time}
            measured = {name: frames(app, board, clock) for name, clock in clocks.items()}
            pixels = round(board.width() * board.devicePixelRatioF())
    print(f"A board of {pixels} pixels; the goal is {GOAL_MS} ms a frame.")
    for name, times in measured.items():
        median, slow = statistics.median(times), statistics.quantiles(times, n=100)[-1]
        print(f"{name} time: median {median:.2f} ms, 99th percentile {slow:.2f} ms")


if __name__ == "__main__":
    main()
