"""The goals of import and the position index, on real games and beside Scid.

    python -m benchmarks.explorer all HOME FILE...    import, ask and window, then at twice the size
    python -m benchmarks.explorer import HOME FILE... both stages, and Scid; again adds a copy
    python -m benchmarks.explorer ask HOME            positions, in both
    python -m benchmarks.explorer window HOME         the window's longest pause
    python -m benchmarks.explorer verify HOME         counts against python-chess

HOME is a scratch folder, and keeps the store.
Scid is Debian's `scid`, whose `tkscid` needs no display.
"""

import argparse
import gc
import io
import os
import random
import resource
import shutil
import sqlite3
import statistics
import subprocess
import sys
import time
from collections import Counter, defaultdict, deque
from contextlib import closing, suppress
from functools import partial
from itertools import pairwise
from pathlib import Path

import chess
import chess.pgn
import psutil

from knights.library.library import Library
from knights.library.training.repertoire import import_repertoire
from knights.store import Store, listing
from knights.store.store import games_file
from knights.store.training import TrainingStore

LINES = {
    "start": "",
    "Sicilian": "e4 c5",
    "Queen's Indian": "d4 Nf6 c4 e6 Nf3 b6",
    "Najdorf": "e4 c5 Nf3 d6 d4 cxd4 Nxd4 Nf6 Nc3 a6",
    "Berlin ending": "e4 e5 Nf3 Nc6 Bb5 Nf6 O-O Nxe4 d4 Nd6 Bxc6 dxc6 dxe5 Nf5 Qxd8+ Kxd8",
}
PLAYER, OWN_NAME = "Leko", "Anand"
IMPORTED_IN_WINDOW = 5_000
ROUNDS = 9
INDEX_TABLES = ("recent", "segments", "buckets", "totals", "indexed_names")


def after(line: str) -> chess.Board:
    board = chess.Board()
    for san in line.split():
        board.push_san(san)
    return board


def run(*command: object) -> tuple[float, float, float]:
    """Seconds, CPU seconds, and the most megabytes resident with its workers."""
    before, began, most = resource.getrusage(resource.RUSAGE_CHILDREN), time.perf_counter(), 0
    process = psutil.Popen(list(map(str, command)), stdout=subprocess.DEVNULL)
    while process.poll() is None:
        with suppress(psutil.Error):
            most = max(most, sum(p.memory_info().rss for p in [process, *process.children()]))
        with suppress(psutil.TimeoutExpired):
            process.wait(0.5)
    if process.returncode:
        print(f"status {process.returncode}")
    used = resource.getrusage(resource.RUSAGE_CHILDREN)
    return time.perf_counter() - began, sum(used[:2]) - sum(before[:2]), most / 1e6


def report(what: str, games: int, seconds: float, cpu: float, megabytes: float) -> None:
    print(
        f"{what}: {games:,} games, {games / seconds:,.0f} a second, "
        f"{cpu / games * 1e6:.0f} µs of CPU each, {megabytes:.0f} MB",
        flush=True,
    )


def stored_games() -> int:
    with closing(Store()) as store:
        return listing.count(store)


def joined(home: Path, files: list[Path]) -> Path:
    """If the store has games, a further tag makes each of these a new one."""
    tag = f'[Copy "{count}"]\n'.encode() if (count := stored_games()) else b""
    with (home / "games.pgn").open("wb") as whole:
        for file in files:
            whole.write(file.read_bytes().replace(b"[Site ", tag + b"[Site ") + b"\n\n")
    return home / "games.pgn"


def import_into_both(home: Path, files: list[Path]) -> None:
    path, before = joined(home, files), stored_games()
    knights = (sys.executable, "-m", "ui.cli", "games")
    listed = run(*knights, "import", "--quick", "--encoding", "windows-1252", path)
    games = stored_games()
    report("listed (goal 12,000, 300 MB)", games - before, *listed)
    indexed = run(*knights, "index")
    report("checked and indexed (goal 3,000, 300 MB)", games - before, *indexed)
    with closing(sqlite3.connect(games_file())) as database:
        select = "SELECT sum(pgsize) FROM dbstat WHERE name = ?"
        size = sum(database.execute(select, (name,)).fetchone()[0] for name in INDEX_TABLES)
    whole = games_file().stat().st_size
    print(f"bytes a game: index {size / games:.0f} (goal 800), whole file {whole / games:.0f}")
    seconds, peer_size = import_into_scid(home, path)
    print(
        f"times Scid's: listing {listed[0] / seconds:.1f}, "
        f"both stages {(listed[0] + indexed[0]) / seconds:.1f}, space {whole / peer_size:.1f}"
    )
    path.unlink()


def scid(home: Path, script: str) -> tuple[str, str]:
    (home / "script.tcl").write_text(f"{script}\nexit\n")
    return shutil.which("tkscid") or "/usr/games/tkscid", str(home / "script.tcl")


def import_into_scid(home: Path, path: Path) -> tuple[float, int]:
    """Its seconds, and the bytes of its database."""
    count = home / "scid.count"
    before = int(count.read_text()) if count.exists() else 0
    script = f"""set base [sc_base {"open" if before else "create"} {{{home / "scid"}}}]
        sc_base import $base {{{path}}}
        set file [open {{{count}}} w]
        puts $file [sc_base numGames $base]
        close $file
        sc_base close $base"""
    figures = run(*scid(home, script))
    games, size = int(count.read_text()), sum(f.stat().st_size for f in home.glob("scid.s*"))
    report("Scid", games - before, *figures)
    print(f"bytes a game: {size / games:.0f}")
    return figures[0], size


def scid_times(home: Path) -> list[float]:
    if not (home / "scid.count").exists():
        return [float("nan")] * len(LINES)
    script = [f"set base [sc_base open {{{home / 'scid'}}}]"]
    ask = "sc_filter search $base tree board nocache; sc_tree stats $base tree"
    for line in LINES.values():
        script += ["sc_game new", *(f"sc_move addSan {san}" for san in line.split())]
        script += [f"puts [lindex [time {{{ask}}}] 0]"] * ROUNDS
    output = subprocess.check_output(scid(home, "\n".join(script)), text=True)
    times = [float(word) / 1000 for word in output.split()]
    return [statistics.median(times[n : n + ROUNDS]) for n in range(0, len(times), ROUNDS)]


def ask(home: Path) -> None:
    from knights.library.explorer import Explorer, Scope

    explorer = Explorer(Library(Store()))

    def timed(board: chess.Board, scope: Scope) -> float:
        began = time.perf_counter()
        explorer.explore(board, scope, 200)
        return (time.perf_counter() - began) * 1000

    print(f"first answer: {timed(chess.Board(), Scope()):.1f} ms")
    print("ms, median       games  Knights     Scid  ratio (goal 0.5)  a new player (goal 50)")
    for (name, line), peer in zip(LINES.items(), scid_times(home), strict=True):
        board = after(line)
        ours = statistics.median(timed(board, Scope()) for _ in range(ROUNDS))
        # Another spelling each time, so that the name is looked up anew.
        spellings = (PLAYER + " " * count for count in range(ROUNDS))
        player = statistics.median(timed(board, Scope(player=each)) for each in spellings)
        games = explorer.explore(board, Scope(), 0).games
        print(f"{name:14}{games:8}{ours:9.1f}{peer:9.1f}{ours / peer:7.2f}{player:20.1f}")


def verify() -> None:
    """1,000 positions, half of them from the first ten moves, where games meet."""
    from knights.library.explorer import Explorer, Scope

    library, chance = Library(Store()), random.Random(1)
    ids = library.find()

    def read(game_id: int) -> chess.pgn.Game:
        return chess.pgn.read_game(io.StringIO(library.text(game_id)))

    boards: dict[str, chess.Board] = {}
    while len(boards) < 1000:
        game = read(chance.choice(ids))
        board = chance.choice([game, *game.mainline()][: chance.choice([20, 999])]).board()
        boards[board.epd()] = board
    shapes = {board.occupied for board in boards.values()}
    expected: dict[str, Counter] = defaultdict(Counter)
    for game in map(read, ids):
        board, seen = game.board(), set()
        for move in [*game.mainline_moves(), None]:
            if board.occupied in shapes and (epd := board.epd()) not in seen:
                seen.add(epd)
                expected[epd].update([(move, game.headers["Result"]), (move, "all"), "games"])
            if move is not None:
                board.push(move)
    explorer, wrong = Explorer(library), 0
    for epd, board in boards.items():
        found, tally = explorer.explore(board, Scope(), 0), expected[epd]
        moves = {key[0] for key in tally if key != "games"} - {None}
        results = ("all", "1-0", "1/2-1/2", "0-1")
        counts = {move: tuple(tally[move, result] for result in results) for move in moves}
        wrong += (found.games, {m.move: m[2:6] for m in found.moves}) != (tally["games"], counts)
    print(f"{len(boards)} positions in {len(ids):,} games: {wrong} differ")
    sys.exit(bool(wrong))


def window(home: Path) -> None:
    os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    from PyQt6.QtCore import QTimer
    from PyQt6.QtWidgets import QApplication

    from tests.doubles.window import keys, running_loop, shown_window, until

    app, ticks, timer = QApplication([]), [], QTimer()
    timer.timeout.connect(lambda: ticks.append(time.perf_counter()))
    timer.start(2)

    def step(what: str, action, done) -> None:
        ticks[:] = [time.perf_counter()]
        action()
        until(lambda: len(ticks) > 20 and done(), seconds=120)
        answered = len(ticks)
        until(lambda: len(ticks) > answered + 5)  # The answer is shown and painted.
        pause = max(later - tick for tick, later in pairwise(ticks))
        print(f"{what}: longest pause {pause * 1000:.0f} ms (goal 100)", end=", ")
        print(f"done after {ticks[-1] - ticks[0]:.2f} s")

    with closing(Store()) as store, closing(TrainingStore()) as training:
        games = "".join(map(Library(store).text, listing.find(store, limit=IMPORTED_IN_WINDOW)))
        (home / "more.pgn").write_text(
            games.replace("[Site ", f'[Again "{time.time()}"]\n[Site '), "utf-8"
        )
        training.claim(listing.player_names(store, OWN_NAME)[0])
        (home / "repertoire.pgn").write_text(f"{LINES['Berlin ending']} *")
        deque(import_repertoire(training, home / "repertoire.pgn", chess.WHITE))

    with running_loop(app), shown_window() as shell:
        shell.open_page("play")  # As at a launch.
        until(lambda: len(ticks) > 200)
        gc.freeze()
        step(
            "open the library",
            lambda: shell.open_page("library"),
            lambda: shell.page.table.games.ids,
        )
        page = shell.page
        for what, action in {
            "search": lambda: page.search.setText("leko sicilian"),
            "clear it": page.search.clear,
            "select all": lambda: keys("Ctrl+A"),
            "sort by White": lambda: page.table.horizontalHeader().setSortIndicator(
                0, page.table.horizontalHeader().sortIndicatorOrder()
            ),
            "filter by player": lambda: page.filters.player.setText(PLAYER),
        }.items():
            step(what, action, lambda: not page.reader.busy)
        step("open Analysis", lambda: shell.open_page("analysis"), lambda: True)
        view = shell.page.view
        for what, action in {
            "open the explorer": view.show_explorer,
            "explore": lambda: view.explorer.show_position(after("e4 c5")),
            "explore a player": lambda: view.explorer.set_player(PLAYER, None),
        }.items():
            step(what, action, lambda: not view.explorer.reader.busy)
        step("open Train", lambda: shell.open_page("train"), lambda: True)
        train = shell.page
        step("own page", lambda: train.show_player(""), lambda: train.player.profile)
        step("an opponent's page", lambda: train.show_player(PLAYER), lambda: train.player.profile)
        show_departures = partial(train.tabs.setCurrentWidget, train.departures)
        step("departures", show_departures, train.departures.tree.topLevelItemCount)
        step(
            f"import {IMPORTED_IN_WINDOW:,} games",
            lambda: shell.open_page("library").open_files([home / "more.pgn"]),
            lambda: not (page.strip.busy or page.indexer.busy or page.reader.busy),
        )


def everything(home: Path, files: list[Path]) -> None:
    """Each step in a new process, so that it pays for its own imports."""
    if stored_games():
        sys.exit(f"{home} has games already")
    for size in ("The games", "The same games again, into the same stores"):
        print(f"\n{size}", flush=True)
        for step in (("import", home, *files), ("ask", home), ("window", home)):
            subprocess.run([sys.executable, "-u", "-m", "benchmarks.explorer", *step], check=True)


def main() -> None:
    parser = argparse.ArgumentParser()
    parser.add_argument("step", choices=["all", "import", "ask", "window", "verify"])
    parser.add_argument("home", type=Path)
    parser.add_argument("files", type=Path, nargs="*")
    given = parser.parse_args()
    home = given.home.resolve()
    home.mkdir(parents=True, exist_ok=True)
    os.environ["KNIGHTS_HOME"] = str(home)
    steps = {
        "all": lambda: everything(home, given.files),
        "import": lambda: import_into_both(home, given.files),
        "ask": lambda: ask(home),
        "window": lambda: window(home),
        "verify": verify,
    }
    steps[given.step]()


if __name__ == "__main__":
    main()
