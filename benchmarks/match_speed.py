"""Times `knights match` beside cutechess-cli and fastchess, on the same games.

    python -m benchmarks.match_speed --cutechess PATH --fastchess PATH [--stockfish PATH]
    python -m benchmarks.match_speed --memory

Each figure is the median of alternating runs, from launch to the last finished game.
"""

import argparse
import os
import random
import re
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import median

import chess
import psutil

KNIGHTS = [sys.executable, "-m", "ui.cli"]
CLOCK = "10+0.1"
DEPTH = 5

_FINISHED = re.compile(rb"Finished game \d|Game \d+ of")


def build_engine(scratch: Path) -> Path:
    program = scratch / ("instant.exe" if sys.platform == "win32" else "instant")
    source = Path(__file__).with_name("instant_engine.c")
    subprocess.run(["cc", "-O2", "-o", program, source], check=True)
    return program


def book_lines(count: int) -> list[str]:
    """Different positions after four random plies."""
    chance = random.Random(1)
    positions: dict[str, None] = {}
    while len(positions) < count:
        board = chess.Board()
        while board.ply() < 4 and (moves := list(board.legal_moves)):
            board.push(chance.choice(moves))
        if not board.is_game_over():
            positions[board.fen()] = None
    return [f"{fen}\n" for fen in positions]


class Race:
    """One match, as each program is asked for it."""

    def __init__(self, scratch, program, protocol, games, concurrency, depth=None):
        self.scratch = scratch
        self.program = str(program)
        self.protocol = protocol
        self.games = games
        self.concurrency = str(concurrency)
        self.depth = depth
        self.book = scratch / "book.epd"
        self.pgn = scratch / "games.pgn"

    def knights(self):
        engines = [f"{self.protocol}:{self.program} {'' if self.depth else seed}" for seed in "12"]
        limit = ["--depth", str(self.depth)] if self.depth else []
        return [
            *KNIGHTS, "match", *engines, "--tc", CLOCK, *limit, "--games", str(self.games),
            "--openings", self.book, "--concurrency", self.concurrency, "--pgn", self.pgn,
        ]  # fmt: skip

    def cutechess(self, path):
        return [path, *self._peer_flags("arg"), "-pgnout", self.pgn]

    def fastchess(self, path):
        return [path, *self._peer_flags("args"), "-pgnout", f"file={self.pgn}"]

    def _peer_flags(self, argument_key):
        flags = []
        for seed in "12":
            flags += ["-engine", f"cmd={self.program}", f"name=engine{seed}"]
            flags += [f"depth={self.depth}" if self.depth else f"{argument_key}={seed}"]
        return [
            *flags, "-each", f"proto={self.protocol}", f"tc={CLOCK}",
            "-games", "2", "-rounds", str(self.games // 2), "-repeat",
            "-openings", f"file={self.book}", "format=epd", "-concurrency", self.concurrency,
        ]  # fmt: skip

    def run(self, command, at_last_game=None):
        """Seconds to the last finished game, and the plies in the PGN."""
        self.pgn.unlink(missing_ok=True)
        finished, seconds = 0, None
        began = time.perf_counter()
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
        with subprocess.Popen(command, cwd=self.scratch, **pipes) as runner:
            for line in runner.stdout:
                if _FINISHED.match(line):
                    finished += 1
                    seconds = time.perf_counter() - began
                    if at_last_game and finished == self.games - 10:
                        at_last_game(runner.pid)
        if finished != self.games:
            sys.exit(f"{command[0]} finished {finished} of {self.games} games: {line.decode()}")
        return seconds, sum(map(int, re.findall(r'PlyCount "(\d+)"', self.pgn.read_text())))


def compare(title, race, options):
    """Each peer is set against Knights run the same way: both by default, or both pinned."""
    commands = {("knights", "default"): race.knights()}
    if options.cutechess:
        commands["cutechess-cli", "default"] = race.cutechess(options.cutechess)
    if options.fastchess and race.protocol == "uci":
        commands["fastchess", "default"] = race.fastchess(options.fastchess)
        commands["knights", "pinned"] = [*race.knights(), "--pin"]
        commands["fastchess", "pinned"] = [*race.fastchess(options.fastchess), "-use-affinity"]
    runs = {key: [] for key in commands if key[1] in options.ways}
    for _ in range(options.runs):
        for key, results in runs.items():
            results.append(race.run(commands[key]))
    times = {key: median(seconds for seconds, _ in results) for key, results in runs.items()}
    print(f"{title}, concurrency {race.concurrency}, {race.games} games")
    for (name, way), seconds in times.items():
        plies = runs[name, way][0][1]
        ratio = "" if name == "knights" else f"  knights is {seconds / times['knights', way]:.2f}x"
        print(
            f"  {name:14}{way:8}{race.games / seconds:7.1f} games/s"
            f" {seconds / plies * 1e6:7.1f} µs/ply {plies:8} plies{ratio}",
            flush=True,
        )


def show_memory(scratch, program):
    def measure(pid):
        coordinator = psutil.Process(pid)
        sizes = [each.memory_info().rss / 2**20 for each in (coordinator, *coordinator.children())]
        print(f"{games} games: coordinator {sizes[0]:.1f} MiB, worker {max(sizes[1:]):.1f} MiB")

    for games in (1000, 10_000):
        race = Race(scratch, program, "uci", games, concurrency=2)
        race.run(race.knights(), measure)


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    for program in ("cutechess", "fastchess", "stockfish"):
        parser.add_argument(f"--{program}", type=os.path.abspath, metavar="PATH")
    parser.add_argument("--games", type=int, default=1000, help="Stockfish plays a fifth of these")
    parser.add_argument("--runs", type=int, default=3)
    parser.add_argument("--concurrency", type=int, nargs="+", default=[1, 2])
    parser.add_argument("--protocols", nargs="*", default=["uci", "xboard"])
    parser.add_argument("--ways", nargs="+", default=["default", "pinned"])
    parser.add_argument("--memory", action="store_true", help="measure memory instead")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        scratch = Path(folder)
        os.environ["KNIGHTS_HOME"] = folder
        # As when installed, Knights is not compiled again at each launch.
        os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
        os.environ["PYTHONPYCACHEPREFIX"] = str(scratch / "bytecode")
        instant = build_engine(scratch)
        (scratch / "book.epd").write_text("".join(book_lines(max(500, options.games // 2))))
        warm_up = Race(scratch, instant, "uci", games=2, concurrency=1)
        warm_up.run(warm_up.knights())
        if options.memory:
            show_memory(scratch, instant)
            return
        for concurrency in options.concurrency:
            for protocol in options.protocols:
                race = Race(scratch, instant, protocol, options.games, concurrency)
                compare(f"Instant engine over {protocol}", race, options)
            if options.stockfish:
                games = options.games // 10 * 2
                race = Race(scratch, options.stockfish, "uci", games, concurrency, DEPTH)
                compare(f"Stockfish at depth {DEPTH}", race, options)


if __name__ == "__main__":
    main()
