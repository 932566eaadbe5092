"""`knights match`, `stats` and `cutechess`, each from launch to exit."""

import re
from collections.abc import Iterator
from functools import partial
from itertools import cycle, islice
from pathlib import Path

from benchmarks.match_speed import book_lines, build_engine
from benchmarks.timing import Row, command_time


def cases(scratch: Path, large: bool) -> Iterator[Row]:
    program = build_engine(scratch)
    engines = [f"uci:{program} {seed}" for seed in range(40 if large else 4)]
    duel = ["match", *engines[:2], "--max-moves", 65]  # As long as real engines' games.

    timed = partial(command_time, cwd=scratch)

    lines = 100_000 if large else 10_000
    (scratch / "book.epd").write_text("".join(book_lines(1000)))
    (scratch / "big.epd").write_text("".join(book_lines(1000)) * (lines // 1000))
    seconds = timed(*duel, "--openings", "big.epd", "--seed", 1)
    yield "match: two games from a shuffled EPD book", f"{lines:,} lines", seconds

    games = 1000 if large else 100
    match = [*duel, "--games", games, "--openings", "book.epd", "--pgn", "games.pgn"]
    yield "match: instant engines", f"{games:,} games", timed(*match)
    yield "match: resume a finished match", f"{games:,} games", timed(*match, "--resume")
    seconds = timed("match", "--pgn", "games.pgn", "--resume", "--games", games + 2)
    yield "match: lengthen by two games", f"{games:,} games", seconds

    flags = [f"-engine cmd=./{program.name} arg={seed} name=e{seed}" for seed in (0, 1)]
    flags.append(f"-each proto=uci tc=10+0.1 -games {games} -repeat -maxmoves 65")
    flags.append("-openings file=book.epd format=epd -pgnout cutechess.pgn")
    yield (
        "cutechess: instant engines",
        f"{games:,} games",
        timed("cutechess", *" ".join(flags).split()),
    )

    for kind in ("swiss", "knockout"):
        seconds = timed("match", *engines, "--format", kind, "--openings", "book.epd")
        yield f"match: {kind}", f"{len(engines)} engines", seconds

    count = 20_000 if large else 2000
    played = re.split(r"(?=\[Event )", (scratch / "cutechess.pgn").read_text())[1:]
    with (scratch / "many.pgn").open("w") as file:
        file.writelines(islice(cycle(played), count))
    size = f"{count:,} games, {(scratch / 'many.pgn').stat().st_size / 1e6:.0f} MB"
    yield "stats", size, timed("stats", "many.pgn")
    yield "stats: with a report", size, timed("stats", "many.pgn", "--report", "report.html")

    line = '[Event "?"]\n[White "?"]\n\n1. e4 e5 2. Nf3 Nc6 3. Bb5 a6 4. Ba4 Nf6 5. O-O Be7 *\n\n'
    (scratch / "book.pgn").write_text(line * count)
    seconds = timed(*duel, "--openings", "book.pgn", "--seed", 1)
    yield "match: two games from a shuffled PGN book", f"{count:,} lines", seconds
