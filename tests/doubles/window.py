"""A window on a running loop, and a person's hands."""

import asyncio
import time
from contextlib import contextmanager

import chess
from PyQt6.QtCore import QEvent, QEventLoop, QPoint, Qt, QTimer
from PyQt6.QtGui import QKeySequence
from PyQt6.QtTest import QTest
from PyQt6.QtWidgets import QApplication, QFileDialog, QLineEdit

from ui.qt.board.pockets import SLOT_OF
from ui.qt.loop import QtLoop
from ui.qt.window import MainWindow

LEFT, RIGHT = Qt.MouseButton.LeftButton, Qt.MouseButton.RightButton
NO_KEY = Qt.KeyboardModifier.NoModifier


@contextmanager
def running_loop(app):
    loop = QtLoop(app, already_running=True)
    asyncio.set_event_loop(loop)
    try:
        yield loop
    finally:
        loop._QEventLoop__is_running = False  # `stop` would quit the application, for all tests.
        asyncio.events._set_running_loop(None)
        asyncio.set_event_loop(None)
        loop.close()


@contextmanager
def shown_window():
    window = MainWindow()
    window.sounds.asked = True  # Silence, and no audio device to wait for.
    window.show()
    window.activateWindow()
    QTest.qWaitForWindowActive(window)
    try:
        yield window
    finally:
        window.quit()
        finish(window.shut_down())
        window.deleteLater()
        QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)


def until(condition, seconds=30):
    """Runs Qt and asyncio until `condition()` holds."""
    deadline = time.monotonic() + seconds
    wake = QTimer()
    wake.start(20)
    while not condition():
        assert time.monotonic() < deadline, "it did not happen in time"
        QApplication.processEvents(QEventLoop.ProcessEventsFlag.WaitForMoreEvents)


def finish(coroutine):
    task = asyncio.ensure_future(coroutine)
    until(task.done)
    return task.result()


def point(board, square):
    """`square` is a name such as "e4", or the letter of a piece in its pocket."""
    if len(square) == 1:
        return board.grid.center(SLOT_OF[chess.Piece.from_symbol(square)]).toPoint()
    return board.grid.center(chess.parse_square(square)).toPoint()


def click(board, square, button=LEFT):
    QTest.mouseClick(board, button, NO_KEY, point(board, square))


def drag(board, origin, target, button=LEFT, keys=NO_KEY):
    QTest.mousePress(board, button, keys, point(board, origin))
    QTest.mouseMove(board, point(board, target))
    QTest.mouseRelease(board, button, keys, point(board, target))


def press(button):
    assert button.isVisible() and button.isEnabled()
    QTest.mouseClick(button, LEFT)


def keys(*sequences):
    """Presses keys such as "Ctrl+Z" or "Return", wherever the focus is."""
    for sequence in sequences:
        QTest.keySequence(QApplication.focusWidget(), QKeySequence(sequence))


def type_text(text):
    for letter in text:
        QTest.keyClicks(QApplication.focusWidget(), letter)


def choose(box, value):
    """Picks the entry of a combo box that has this key."""
    index = box.findData(value)
    assert box.isVisible() and index >= 0
    box.setCurrentIndex(index)
    box.activated.emit(index)


def pick(menu, text):
    """Opens the menu and clicks the entry."""
    menu.popup(QPoint(200, 200))
    shown = {each.text().split("\t")[0]: each for each in menu.actions() if each.isVisible()}
    QTest.mouseClick(menu, LEFT, pos=menu.actionGeometry(shown[text]).center())
    menu.parent().activateWindow()
    QTest.qWaitForWindowActive(menu.parent().window())


def browse_to(window, path):
    """Answers the file dialog that is open."""
    (dialog,) = (each for each in window.findChildren(QFileDialog) if each.isVisible())
    dialog.findChild(QLineEdit, "fileNameEdit").setText(str(path))
    dialog.accept()
    window.activateWindow()
    QTest.qWaitForWindowActive(window)
