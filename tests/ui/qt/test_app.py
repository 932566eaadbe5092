import os
import subprocess
import sys

import pytest

from knights.store import Store

PROGRAM = """
import sys

import chess
from PyQt6.QtCore import QTimer
from PyQt6.QtWidgets import QApplication

from protocols.hosting.setup import Setup
from ui.qt.app import run_window_on
from ui.qt.play.page import PlayPage

def act(page):
    {action}
    QApplication.{ending}()

run_window_on(PlayPage, lambda page: QTimer.singleShot(0, lambda: act(page)))
print(*sys.modules)
"""


def modules_after(action="", ending="quit"):
    environment = {**os.environ, "PYTHONPATH": os.pathsep.join(sys.path)}
    command = [sys.executable, "-c", PROGRAM.format(action=action, ending=ending)]
    return set(subprocess.check_output(command, text=True, env=environment, timeout=90).split())


@pytest.mark.parametrize("ending", ["quit", "exit"])
def test_a_quit_by_the_desktop_is_no_error(ending):
    modules_after('page.start(Setup()); page.view.board.play(chess.Move.from_uci("e2e4"))', ending)
    assert Store().unfinished("local") == [1]


def test_the_launch_loads_no_other_page_and_no_large_library():
    modules = modules_after(ending="exit")
    assert {name for name in modules if name.endswith(".page")} == {"ui.qt.play.page"}
    assert not modules & {"aiohttp", "click", "filelock", "msgspec", "numpy", "rich", "tomlkit"}
