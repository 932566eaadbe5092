"""A director's commands, and the club's page, in a Swiss of 20 and of 200."""

import time
from collections.abc import Iterator
from pathlib import Path

from benchmarks.server_load import Client, handle, launch
from benchmarks.timing import Row, action_time, open_window
from protocols import system

FIRST = handle("Child", 0)
# Each with the text that ends its reply.
COMMANDS = {
    "start Cup": '["board"',
    "pause Cup": "paused all",
    "unpause Cup": "clocks again",
    "announce Cup Hello": "announced",
    f"mute Cup {FIRST}": "muted",
    f"result Cup 1 {FIRST} 1-0": '"1-0"',
    "log Cup": "UTC",
    "end Cup": '"finished"',
}


def cases(scratch: Path, large: bool) -> Iterator[Row]:
    players = 200 if large else 20
    system.allow_open_files(3 * players + 100)
    yield from system.run(_evening(scratch / "club", players))
    with open_window() as window:
        yield from _in_the_window(window, players)


def _in_the_window(window, players: int) -> Iterator[Row]:
    from tests.doubles.window import finish, until

    page, size = window.open_page("friend"), f"{players} players"
    page.form.name.setText("Coach")
    page.form.port.setValue(0)
    page.form.club.buttons[True].click()
    seconds = action_time(
        page.form.go.click, lambda: page.club and page.club.server.club.isVisible()
    )
    yield "Club: open", size, seconds
    pane, port = page.club.server.club, page.club.codes.home.server.port
    until(pane.new.isVisible)
    pane.new.click()
    pane.form.name.setText("Cup")
    pane.form.go.click()
    until(lambda: pane.shown)
    children = []
    seconds = action_time(
        lambda: children.extend(finish(_enter(port, players))),
        lambda: len(pane.standings.rows.items) == players,
    )
    yield "Club: all log in and join", size, seconds
    seconds = action_time(
        pane.desk.start.click, lambda: len(pane.pairings.rows.items) == players // 2
    )
    yield "Club: start a round", size, seconds
    seconds = action_time(pane.view.buttons[True].click, lambda: pane.wall.boards)
    yield "Club: show the boards", size, seconds


async def _enter(port: int, players: int) -> list[Client]:
    children = []
    for number in range(players):
        children.append(await Client.login(port, handle("Child", number)))
        await children[-1].ask("iset knights 1", "tournament join Cup", until="has joined")
    return children


async def _evening(folder: Path, players: int) -> list[Row]:
    process, (port,) = await launch(folder)
    rows, children = [], []
    try:
        coach = await Client.login(port, "Coach")
        await coach.ask("iset knights 1", "tournament create Cup swiss", until="To enter")
        children += await _enter(port, players)  # Their lines stay open while they are held.
        for command, ending in COMMANDS.items():
            started = time.perf_counter()
            await coach.ask(f"tournament {command}", until=ending)
            what = f"serve: tournament {command.split()[0]}"
            rows.append((what, f"{players} players", time.perf_counter() - started))
    finally:
        process.terminate()
        await process.wait()
    return rows
