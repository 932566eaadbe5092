"""`knights fastchess`, a match that is looked into, and `engines check`, from launch to exit."""

import shutil
import subprocess
import time
from collections.abc import Iterator
from pathlib import Path

from benchmarks.match_speed import KNIGHTS, book_lines, build_engine


def cases(scratch: Path, large: bool) -> Iterator[tuple[str, str, float]]:
    folder = scratch / f"tooling-{large}"
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir(parents=True)
    program = build_engine(folder)
    (folder / "book.epd").write_text("".join(book_lines(1000)))

    def timed(*arguments: object) -> float:
        began = time.perf_counter()
        command = [*KNIGHTS, *map(str, arguments)]
        subprocess.run(command, cwd=folder, check=True, stdout=subprocess.DEVNULL)
        return time.perf_counter() - began

    games = 1000 if large else 100
    flags = [f"-engine cmd=./{program.name} args={seed}" for seed in (0, 1)]
    flags.append(f"-each tc=10+0.1 -rounds {games // 2} -maxmoves 65")
    flags.append("-openings file=book.epd order=random -srand 1 -pgnout file=a.pgn")
    words, size = " ".join(flags).split(), f"{games:,} games"
    yield "fastchess: instant engines", size, timed("fastchess", *words)
    more = ("nodes=true", "seldepth=true", "-check-mate-pvs")
    yield "fastchess: full comments, every line checked", size, timed("fastchess", *words, *more)

    duel = ["match", f"uci:{program} 0", f"uci:{program} 1", "--max-moves", 65, "--games", games]
    duel += ["--openings", "book.epd", "--log", "a.log", "--comments", "all", "--json", "--moves"]
    yield "match: with a log, all comments and JSON moves", size, timed(*duel)
    if not large:
        yield "engines check", "builtin", timed("engines", "check", "builtin")
    shutil.rmtree(folder)
