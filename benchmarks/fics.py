"""How fast a server's lines are read, and how long a busy lobby holds up the window.

python -m benchmarks.fics
"""

import os
import random
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import pairwise

from PyQt6.QtCore import Qt, QTimer
from PyQt6.QtWidgets import QApplication

from protocols.fics.account import Account
from protocols.fics.wire.stream import Stream
from tests.doubles.fics import LOOPBACK, Caller, ScriptedServer, board_line, wire
from tests.doubles.fics_lines import LINES
from tests.doubles.window import finish, running_loop, shown_window, until
from ui.qt.online.login import LoginEntry
from ui.qt.online.page import OnlinePage

LINES_WANTED = 100_000  # a second
STALL_ALLOWED = 0.016
SEEKS = 2000
CHANGES_A_SECOND = 1000
SECONDS = 10
_READ = 4096


def seek_line(index: int, rng: random.Random) -> str:
    minutes, increment = rng.choice((1, 2, 3, 5, 10, 15, 30, 45, 60)), rng.randrange(13)
    return (
        f"<s> {index} w=Player{index} ti=00 rt={rng.randrange(700, 2700)}  t={minutes} "
        f"i={increment} r={rng.choice('ru')} tp=blitz c={rng.choice('?WB')} rr=0-9999 a=t f=f"
    )


def reading_time(lines: list[str]) -> float:
    """CPU seconds, from the bytes of a socket to messages."""
    data, stream = wire(*lines), Stream()
    start = time.process_time()
    for offset in range(0, len(data), _READ):
        stream.feed(data[offset : offset + _READ])
    return time.process_time() - start


@contextmanager
def online_page() -> Iterator[tuple[OnlinePage, Caller]]:
    """The window, logged in to a scripted server as Ann."""
    os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    app = QApplication.instance() or QApplication([])
    with running_loop(app), shown_window() as window:
        server = finish(ScriptedServer().__aenter__())
        page = window.open_page("online")
        page.log_in(LoginEntry(Account(LOOPBACK, server.port)))
        caller = finish(server.call())
        finish(caller.admit())
        until(lambda: page.server)
        finish(caller.expect("$stored"))
        yield page, caller
        finish(server.__aexit__())


def lobby_stalls() -> list[tuple[float, float]]:
    """The gaps in a 1 ms heartbeat, by the clock and in CPU time, from the first seek on."""
    rng = random.Random(1)
    first = wire(*(seek_line(index, rng) for index in range(SEEKS)))
    changes = []
    for _ in range(SECONDS * 50):
        changed = rng.sample(range(SEEKS), CHANGES_A_SECOND // 50)
        changes.append(wire(*(t for i in changed for t in (f"<sr> {i}", seek_line(i, rng)))))
    beats = []
    with online_page() as (page, caller):
        heartbeat, feeder = QTimer(), QTimer()
        heartbeat.setTimerType(Qt.TimerType.PreciseTimer)
        heartbeat.timeout.connect(lambda: beats.append((time.perf_counter(), time.thread_time())))
        feeder.timeout.connect(lambda: caller.write(changes.pop()) if changes else None)
        heartbeat.start(1)
        caller.write(first)
        feeder.start(20)
        until(lambda: not changes, seconds=10 * SECONDS)
        heartbeat.stop()
        assert abs(len(page.server.finder.seeks.rows.items) - SEEKS) <= 1
    return [(b[0] - a[0], b[1] - a[1]) for a, b in pairwise(beats)]


def main() -> int:
    rng = random.Random(1)
    samples = {
        "every kind of line": LINES * 500,
        "boards alone": [board_line("e4 c5 Nf3 d6 d4 cxd4 Nxd4 Nf6")] * 30_000,
        "seeks alone": [seek_line(index, rng) for index in range(30_000)],
    }
    rates = {}
    for name, lines in samples.items():
        rates[name] = len(lines) / min(reading_time(lines) for _ in range(5))
        print(f"Reading, {name}: {rates[name]:,.0f} lines a CPU second (best of 5)")
    with tempfile.TemporaryDirectory() as home:
        os.environ["KNIGHTS_HOME"] = home
        by_clock, by_cpu = map(sorted, zip(*lobby_stalls(), strict=True))
    print(
        f"Lobby of {SEEKS:,} seeks, {CHANGES_A_SECOND:,} replaced a second, for {SECONDS} s: "
        f"longest stall {by_clock[-1] * 1000:.1f} ms ({by_cpu[-1] * 1000:.1f} ms of CPU), "
        f"99% within {by_clock[len(by_clock) * 99 // 100] * 1000:.1f} ms"
    )
    return int(min(rates.values()) < LINES_WANTED or by_clock[-1] >= STALL_ALLOWED)


if __name__ == "__main__":
    raise SystemExit(main())
