"""The time of one frame while a piece is dragged: from the mouse event to the finished paint.

python -m benchmarks.frame
QT_SCALE_FACTOR=2 python -m benchmarks.frame
"""

import os
import statistics
import tempfile
import time
from itertools import pairwise

from PyQt6.QtCore import QPoint
from PyQt6.QtTest import QTest
from PyQt6.QtWidgets import QApplication

from tests.doubles.window import LEFT, NO_KEY, RIGHT, drag, point, running_loop, shown_window

GOAL_MS = 4


def frames(app: QApplication, board) -> list[float]:
    """A queen goes round the board in steps of a fast hand, over its targets and an arrow."""
    drag(board, "b1", "c3", RIGHT)
    QTest.mousePress(board, LEFT, NO_KEY, point(board, "d1"))
    corners = [point(board, square) for square in ("d1", "h5", "h8", "a8", "a1", "d1") * 3]
    times = []
    for start, end in pairwise(corners):
        for step in range(40):
            place: QPoint = start + (end - start) * (step / 40)
            began = time.perf_counter()
            QTest.mouseMove(board, place)
            app.processEvents()
            times.append(1000 * (time.perf_counter() - began))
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
            QTest.qWait(500)
            times = frames(app, board)
            pixels = round(board.width() * board.devicePixelRatioF())
    print(
        f"{len(times)} frames, {pixels}-pixel board: median {statistics.median(times):.2f} ms, "
        f"99th percentile {statistics.quantiles(times, n=100)[-1]:.2f} ms (goal {GOAL_MS} ms)"
    )


if __name__ == "__main__":
    main()
