"""`knights train`, a player's page and the Train page, on 20,000 and 200,000 puzzles.

The player has 500 or 5,000 games.
"""

import gzip
from collections.abc import Iterator
from pathlib import Path

import chess

from benchmarks.timing import Row, action_time, command_time, open_window
from knights.pgn.write import game_text
from tests.doubles.games import long_game
from tests.doubles.training import CSV_HEADING, REPERTOIRE, REVIEWED, csv_row

PUZZLES = 3  # The deck: after the mistakes and the repertoire.


def cases(scratch: Path, large: bool) -> Iterator[Row]:
    puzzles, games, lines = (200_000, 5_000, 500) if large else (20_000, 500, 50)
    csv, pgn, repertoire = (scratch / name for name in ("puzzles.csv.gz", "own.pgn", "white.pgn"))
    rows = (csv_row(number, 600 + number % 2000) for number in range(puzzles))
    csv.write_bytes(gzip.compress((CSV_HEADING + "".join(rows)).encode(), 1))
    pgn.write_text("".join(f'[Round "{n}"]\n{REVIEWED}' for n in range(games)), "utf-8")
    repertoire.write_text("\n\n".join([REPERTOIRE, *map(_line, range(lines))]))
    command_time("games", "import", pgn)
    many, own = f"{puzzles:,} puzzles", f"{games:,} games"
    seconds = command_time("train", "import", "--repertoire", "white", repertoire)
    yield "train import --repertoire", f"{lines} lines", seconds
    yield "train me", own, command_time("train", "me", "Ann Adams")
    yield "train import", many, command_time("train", "import", csv)
    yield "train list, new reviews", own, command_time("train", "list")
    yield "train --text, first exercise", many, command_time("train", "--text")
    yield "train departures", own, command_time("train", "departures")
    with open_window() as window:
        yield "Train: first visit", many, action_time(lambda: window.open_page("train"))
        page = window.page
        seconds = action_time(
            lambda: page.tabs.setCurrentWidget(page.departures),
            page.departures.tree.topLevelItemCount,
        )
        yield "Train: departures from the repertoire", own, seconds
        for what, name in (("an opponent's page", "Müller"), ("your own page", "")):
            seconds = action_time(
                lambda name=name: window.show_player(name), lambda: page.player.profile
            )
            yield f"Train: {what}", own, seconds
    yield "train remove", many, command_time("train", "remove", PUZZLES)


def _line(seed: int) -> str:
    return game_text({}, map(chess.Board().san_and_push, long_game(20, seed)))
