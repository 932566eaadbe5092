"""Engines, books and launchers for tests of matches."""

import shutil
import subprocess
import sys
import tempfile
import time
from functools import cache
from itertools import islice
from pathlib import Path

import pytest

from benchmarks.match_speed import KNIGHTS, book_lines, build_engine
from knights.match.options import read_settings
from knights.pgn.replay import mainline
from knights.pgn.split import read_games
from protocols.hosting.match.runner import Display, Match
from tests.doubles.live import FAULTY, processes_with, survivors
from tests.doubles.system import EXE, KILLED

SCRIPTED = Path(__file__).with_name("scripted_engine.py")
INSTANT = f"instant{EXE}"
_BUILD = tempfile.TemporaryDirectory()


@cache
def _instant_engine():
    if not shutil.which("cc"):
        pytest.skip("there is no C compiler")
    return build_engine(Path(_BUILD.name))


def instant(folder, seed, dialect="uci"):
    """A deterministic engine, run from `folder` so that its processes can be found."""
    program = folder / INSTANT
    if not program.exists():
        shutil.copy(_instant_engine(), program)
    return f"{dialect}:{program} {seed}"


def faulty(dialect, *arguments):
    return " ".join([f"{dialect}:{sys.executable}", FAULTY, dialect, *map(str, arguments)])


def scripted(*arguments):
    return " ".join([f"uci:{sys.executable}", str(SCRIPTED), *map(str, arguments)])


def write_book(folder, count=50):
    book = folder / "book.epd"
    book.write_text("".join(book_lines(count)))
    return book


def settings_for(*engines, **settings):
    """Engines are commands or tables of settings, and are named a, b, c."""
    tables = [{"command": each} if isinstance(each, str) else each for each in engines]
    named = [{"name": chr(ord("a") + place), **table} for place, table in enumerate(tables)]
    flags = {key.replace("_", "-"): value for key, value in settings.items()}
    paths = {key: str(value) for key, value in flags.items() if isinstance(value, Path)}
    return {"engine": named, **flags, **paths}


def setup_for(engines=2, **settings):
    return read_settings(settings_for(*["engine"] * engines, **settings))[0]


class Spectator(Display):
    def __init__(self, after_game=lambda spectator: None):
        self.outcomes, self.notices = [], []
        self._after_game = after_game

    def on_game(self, outcome):
        self.outcomes.append(outcome)
        self._after_game(self)

    def on_notice(self, text):
        self.notices.append(text)


def play(*engines, display=None, resume=False, **settings):
    return Match(*read_settings(settings_for(*engines, **settings), resume), display).run()


def knights(*arguments, **options):
    command = [*KNIGHTS, *map(str, arguments)]
    return subprocess.run(command, capture_output=True, text=True, timeout=150, **options)


def launch(*arguments, **options):
    command = [*KNIGHTS, *map(str, arguments)]
    return subprocess.Popen(command, stdout=subprocess.PIPE, text=True, **options)


def games_in(pgn):
    """Every game, replayed, in the order of their numbers."""
    games = []
    for game in read_games(pgn):
        tags = [game.tags.get(tag) for tag in ("White", "Black", "Result", "FEN", "Round")]
        games.append((int(game.tags["GameNumber"]), *tags, mainline(game).move_stack))
    return sorted(games, key=lambda game: game[0])


def nothing_runs_from(folder):
    return not survivors(processes_with(str(folder)))


def kill_at_random(arguments, pgn, chance, most_games=4):
    """Kill one run with SIGKILL, and check that every game that it announced is in the file."""
    with launch(*arguments, "--pgn", pgn, "--resume") as runner:
        lines = []
        if chance.random() < 0.3:
            time.sleep(chance.uniform(0, 0.8))  # Perhaps before its first game.
        else:
            announced = (line for line in runner.stdout if line.startswith("Game "))
            lines += islice(announced, chance.randint(1, most_games))
            time.sleep(chance.uniform(0, 0.05))
        runner.kill()
        lines += runner.stdout.readlines()
    text = pgn.read_text() if pgn.exists() else ""
    for line in lines:
        if line.startswith("Game "):
            assert f'[GameNumber "{line.split()[1]}"]' in text
    assert nothing_runs_from(pgn.parent)
    return runner.returncode == KILLED
