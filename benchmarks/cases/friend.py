"""Play a friend: opening a room, joining it, and moving, in a game of 50 and of 500 plies."""

from collections.abc import Iterator
from pathlib import Path

from benchmarks.timing import Row, action_time, open_window
from tests.doubles.games import long_game


def cases(scratch: Path, large: bool) -> Iterator[Row]:
    plies = 500 if large else 50
    with open_window() as window:
        for what, seconds in _actions(window, plies):
            yield f"Friend: {what}", f"{plies} plies", seconds


def _actions(window, plies: int) -> Iterator[tuple[str, float]]:
    yield "first visit", action_time(lambda: window.open_page("friend"))
    from tests.doubles.window import finish
    from ui.qt.friend.page import FriendPage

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
    yield "open a room", action_time(host.form.go.click, host.waiting.isVisible)
    yield "join it", action_time(join, lambda: shows(0))
    for ply, move in enumerate(long_game(plies)):
        seat = pages[ply % 2].pane.game.seat
        last = action_time(
            lambda seat=seat, move=move: seat.play(move), lambda ply=ply: shows(ply + 1)
        )
    yield "a move, to both boards", last
    yield "close the room", action_time(host.leave, host.form.isVisible)
    action_time(friend.leave, lambda: not friend.pane)
    action_time(host.form.go.click, host.waiting.isVisible)
    yield "resume its game", action_time(join, lambda: shows(plies))
    finish(friend.shut_down())
