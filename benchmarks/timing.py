"""How the cases time a command, and an action in the window."""

import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from statistics import median

Row = tuple[str, str, float]  # what was done, to what input, in how many seconds


def command_time(*arguments: object, runs: int = 1, **options) -> float:
    """From launch to exit. `options` are those of `subprocess.run`."""
    command, times = [sys.executable, "-m", "ui.cli", *map(str, arguments)], []
    for _ in range(runs):
        began = time.perf_counter()
        subprocess.run(
            command, check=True, stdin=subprocess.DEVNULL, stdout=subprocess.DEVNULL, **options
        )
        times.append(time.perf_counter() - began)
    return median(times)


@contextmanager
def open_window() -> Iterator:
    from PyQt6.QtWidgets import QApplication

    from tests.doubles.window import running_loop, shown_window

    app = QApplication.instance() or QApplication([])
    with running_loop(app), shown_window() as window:
        window.change_settings(animation=False)
        yield window


def action_time(action: Callable[[], object], done: Callable[[], object] = lambda: True) -> float:
    """Until `done()` holds and the window has been redrawn."""
    from PyQt6.QtWidgets import QApplication

    from tests.doubles.window import until

    QApplication.processEvents()
    began = time.perf_counter()
    action()
    until(done, seconds=120)
    QApplication.processEvents()
    return time.perf_counter() - began
