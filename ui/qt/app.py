"""Starts Qt with asyncio's loop inside it, and runs the window until it closes."""

import asyncio
import gc
import sys
from collections.abc import Callable
from typing import TYPE_CHECKING, TypeVar

from PyQt6.QtCore import QEventLoop
from PyQt6.QtWidgets import QApplication

from protocols import system
from ui.qt.loop import QtLoop
from ui.qt.theme import application

if TYPE_CHECKING:
    from protocols.hosting.setup import Setup
    from ui.qt.pages import Page
    from ui.qt.window import MainWindow


P = TypeVar("P", bound="Page")


def run_window(setup: "Setup | None" = None, resume: int | None = None) -> int:
    """Opens a game on `setup`, or the stored game `resume`, or else the unfinished or usual one."""
    gc.disable()  # As below.
    from ui.qt.play.page import PlayPage

    def begin(page: PlayPage) -> None:
        if setup:
            page.start(setup)
        elif resume is not None:
            page.resume(resume)

    return run_window_on(PlayPage, begin)


def run_window_on(kind: type[P], prepare: Callable[[P], object]) -> int:
    """Opens on the page of this class, which `prepare` is handed before it comes into view."""
    gc.disable()  # Starting makes many objects and little garbage, so collecting only delays it.
    from ui.qt.window import MainWindow

    # `setStyle` would do, but it makes Python enums of QStyle's 400 constants.
    app = QApplication(["knights", "-style", "Fusion"])
    app.setApplicationDisplayName("Knights")
    app.setDesktopFileName("knights-chess")
    app.setQuitOnLastWindowClosed(False)  # Games are stored and engines ended first.

    async def run() -> None:
        window = MainWindow()
        try:
            prepare(window.open(kind))
            gc.freeze()
            gc.enable()
            await _until_closed(window)
        finally:
            await window.shut_down()

    with asyncio.Runner(loop_factory=lambda: QtLoop(app)) as runner:
        runner.run(run())
    return 0


async def _until_closed(window: "MainWindow") -> None:
    closed, running = asyncio.Event(), asyncio.current_task()

    def finish_first() -> None:
        """Qt leaves its loop unasked at a logout, at Cmd+Q, and when the display goes."""
        closed.set()
        while running and not running.done():
            QApplication.processEvents(QEventLoop.ProcessEventsFlag.WaitForMoreEvents)

    application().aboutToQuit.connect(finish_first)
    window.closed.connect(closed.set)
    system.on_interrupt(window.quit)
    # Without a hook of our own, PyQt aborts the program at an exception in a slot.
    sys.excepthook = lambda kind, error, trace: window.report(error)
    asyncio.get_running_loop().set_exception_handler(
        lambda loop, context: window.report(
            context.get("exception") or RuntimeError(context["message"])
        )
    )
    window.show()
    await closed.wait()
