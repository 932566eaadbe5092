"""`knights fastchess`, a match that is looked into, and `engines check`, from launch to exit."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path

from benchmarks.match_speed import book_lines, build_engine
from benchmarks.timing import Row, command_time


def cases(scratch: Path, large: bool) -> Iterator[Row]:
    program = build_engine(scratch)
    (scratch / "book.epd").write_text("".join(book_lines(1000)))

    timed = partial(command_time, cwd=scratch)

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
    yield "engines check", "builtin", timed("engines", "check", "builtin")
