"""Play a friend: opening a room, joining it, and moving, in a game of 50 and of 500 plies."""

import os
import time
from collections.abc import Callable, Iterator
from pathlib import Path

from tests.doubles.games import long_game


def cases(scratch: Path, large: bool) -> Iterator[tuple[str, str, float]]:
    os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    os.environ["KNIGHTS_HOME"] = str(scratch / f"friend-{large}")
    from PyQt6.QtWidgets import QApplication

    from tests.doubles.window import running_loop, shown_window

    app = QApplication.instance() or QApplication([])
    plies = 500 if large else 50
    with running_loop(app), shown_window() as window:
        figures = list(_actions(window, plies))
    for what, seconds in figures:
        yield f"friend: {what}", f"{plies} plies", seconds


def _actions(window, plies: int) -> Iterator[tuple[str, float]]:
    from tests.doubles.window import finish, until
    from ui.qt.friend.page import FriendPage

    def timed(action: Callable[[], object], done: Callable[[], object]) -> float:
        began = time.perf_counter()
        action()
        until(done)
        return time.perf_counter() - began

    def shows(count: int) -> bool:
        return all(page.pane and len(page.pane.game.manager.game.plies) == count for page in pages)

    def join() -> None:
        friend.form.invitation.setText(host.waiting.invitation.text())
        friend.form.go.click()

    pages = host, friend = window.open_page("friend"), FriendPage(window)
    host.form.name.setText("Ann")
    host.form.port.setValue(0)
    friend.form.name.setText("Bob")
    friend.form.hosts.set_value(False)
    yield "open a room", timed(host.form.go.click, host.waiting.isVisible)
    yield "join it", timed(join, lambda: shows(0))
    for ply, move in enumerate(long_game(plies)):
        seat = pages[ply % 2].pane.game.seat
        last = timed(lambda seat=seat, move=move: seat.play(move), lambda ply=ply: shows(ply + 1))
    yield "a move, to both boards", last
    yield "close the room", timed(host.leave, host.form.isVisible)
    timed(friend.leave, lambda: not friend.pane)
    timed(host.form.go.click, host.waiting.isVisible)
    yield "resume its game", timed(join, lambda: shows(plies))
    finish(friend.shut_down())
