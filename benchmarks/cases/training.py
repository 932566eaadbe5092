"""`knights train`, a player's page and the Train page, on 20,000 and 200,000 puzzles.

The player has 500 or 5,000 games.
"""

import gzip
import os
import subprocess
import sys
import time
from collections.abc import Iterator
from pathlib import Path

from tests.doubles.training import CSV_HEADING, REPERTOIRE, REVIEWED, csv_row


def cases(scratch: Path, large: bool) -> Iterator[tuple[str, str, float]]:
    puzzles, games = (200_000, 5_000) if large else (20_000, 500)
    os.environ["KNIGHTS_HOME"] = str(scratch / f"training-{games}")
    csv, pgn, lines = (scratch / name for name in ("puzzles.csv.gz", "own.pgn", "white.pgn"))
    rows = (csv_row(number, 600 + number % 2000) for number in range(puzzles))
    csv.write_bytes(gzip.compress((CSV_HEADING + "".join(rows)).encode(), 1))
    pgn.write_text("".join(f'[Round "{n}"]\n{REVIEWED}' for n in range(games)), "utf-8")
    lines.write_text(REPERTOIRE)
    _run("games", "import", pgn)
    _run("train", "import", "--repertoire", "white", lines)
    _run("train", "me", "Ann Adams")
    yield "train import", f"{puzzles:,} puzzles", _run("train", "import", csv)
    yield "train list, new reviews", f"{games:,} games", _run("train", "list")
    yield "train --text, first exercise", f"{puzzles:,} puzzles", _run("train", "--text")
    yield "train departures", f"{games:,} games", _run("train", "departures")
    yield from _in_the_window(f"{puzzles:,} puzzles", f"{games:,} games")


def _run(*arguments: object) -> float:
    began = time.perf_counter()
    command = [sys.executable, "-m", "ui.cli", *map(str, arguments)]
    subprocess.run(command, check=True, capture_output=True, input=b"")
    return time.perf_counter() - began


def _in_the_window(puzzles: str, games: str) -> list[tuple[str, str, float]]:
    os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    from PyQt6.QtWidgets import QApplication

    from tests.doubles.window import running_loop, shown_window, until

    app, figures = QApplication.instance() or QApplication([]), []
    with running_loop(app), shown_window() as window:
        began = time.perf_counter()
        page = window.open_page("train")
        window.repaint()
        figures.append(("window: open Train", puzzles, time.perf_counter() - began))
        for what, name in (("an opponent's page", "Müller"), ("your own page", "")):
            began = time.perf_counter()
            window.show_player(name)
            until(lambda: page.player.profile)
            figures.append((f"window: {what}", games, time.perf_counter() - began))
    return figures
