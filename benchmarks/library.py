"""The library's goals on a 100,000-game file. Run as `python -m benchmarks.library [GAMES]`.

The file is dropped on the window. python-chess, which also replays every move but stores nothing,
is timed on the first games of the same file.
"""

import os
import random
import sys
import tempfile
import time
from pathlib import Path

import chess

from knights.pgn.write import game_text

PEER_GAMES = 3_000


def write_games(path: Path, count: int) -> None:
    """Games of up to 80 plies among 2,000 players. Every fourth has clock comments."""
    chance = random.Random(1)
    lines = []
    for _ in range(min(count, 200)):
        board, sans = chess.Board(), []
        while len(sans) < 80 and (moves := list(board.legal_moves)):
            sans.append(board.san_and_push(chance.choice(moves)))
        lines.append(sans)
    with path.open("w", encoding="utf-8") as file:
        for number in range(count):
            sans = lines[number % len(lines)]
            tags = {
                "Event": f"Open {number // 500}", "Site": "Zürich", "Round": str(number),
                "Date": f"{2000 + number % 25}.03.09",
                "Result": ("1-0", "0-1", "1/2-1/2")[number % 3],
                "White": f"Player{chance.randrange(2000):04}, Ann",
                "Black": f"Player{chance.randrange(2000):04}, Bo",
            }  # fmt: skip
            clocks = ["[%clk 0:03:00]"] * len(sans) if number % 4 == 0 else []
            file.write(game_text(tags, sans, clocks))


def peer_rate(path: Path) -> float:
    import chess.pgn

    start, games = time.perf_counter(), 0
    with path.open(encoding="utf-8") as file:
        while games < PEER_GAMES and chess.pgn.read_game(file):
            games += 1
    return games / (time.perf_counter() - start)


def measure(path: Path, count: int) -> bool:
    import psutil
    from PyQt6.QtWidgets import QApplication

    from tests.doubles.window import running_loop, shown_window, until

    app, me = QApplication([]), psutil.Process()
    memory, pauses, last = [], [], time.perf_counter()

    def imported() -> bool:
        nonlocal last
        pauses.append(time.perf_counter() - last)
        if len(pauses) % 200 == 1:
            memory.append(sum(part.memory_info().rss for part in [me, *me.children()]) / 2**20)
        last = time.perf_counter()
        return not page.strip.busy

    with running_loop(app), shown_window() as window:
        start = time.perf_counter()
        page = window.open_page("library")
        page.open_files([path])
        until(lambda: page.table.games.ids)
        window.repaint()
        first, last = time.perf_counter() - start, time.perf_counter()
        until(imported, seconds=3600)
        total = time.perf_counter() - start
        until(lambda: len(page.table.games.ids) == count)
        searches = []
        for text in ("p", "player", "player0042", "player1999 bo", "nobody"):
            start = time.perf_counter()
            page.search.setText(text)
            window.repaint()
            searches.append(time.perf_counter() - start)
            print(f"search {text!r}: {searches[-1] * 1000:.0f} ms, {page.count.text()}")
    print(f"first games shown: {first:.2f} s (goal 1 s)")
    print(f"import: {total:.1f} s, {count / total:,.0f} games/s", end=", ")
    print(f"{count / total / peer_rate(path):.1f} times python-chess's reading")
    half = len(memory) // 2 or 1
    print(f"MiB with workers: {max(memory[:half]):.0f} by halfway, {max(memory):.0f} at most")
    print(f"longest pause of the window: {max(pauses) * 1000:.0f} ms")
    return first <= 1 and max(searches) <= 0.1


def main() -> None:
    count = int(sys.argv[1]) if len(sys.argv) > 1 else 100_000
    os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["KNIGHTS_HOME"] = scratch
        path = Path(scratch, "games.pgn")
        write_games(path, count)
        sys.exit(not measure(path, count))


if __name__ == "__main__":
    main()
