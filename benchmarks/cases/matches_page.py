"""What the Matches page waits for when it follows a file."""

import shutil
import subprocess
import time
from collections.abc import Iterator
from pathlib import Path

from benchmarks.match_speed import KNIGHTS, book_lines, build_engine
from knights.match.follow import MatchFollower


def cases(scratch: Path, large: bool) -> Iterator[tuple[str, str, float]]:
    folder, games = scratch / f"matches-page-{large}", 2000 if large else 200
    folder.mkdir(parents=True, exist_ok=True)
    engines = [f"uci:{build_engine(folder)} {seed}" for seed in (0, 1)]
    (folder / "book.epd").write_text("".join(book_lines(games // 2)))
    flags = f"--games {games} --max-moves 65 --openings book.epd --pgn games.pgn".split()
    command = [*KNIGHTS, "match", *engines, *flags]
    subprocess.run(command, cwd=folder, check=True, stdout=subprocess.DEVNULL)
    pgn = folder / "games.pgn"
    whole, follower = pgn.read_bytes(), MatchFollower(pgn)
    earlier = whole.rpartition(b"[Event ")[0]
    for name, text in (("open a match", earlier), ("a further game", whole)):
        pgn.write_bytes(text)
        began = time.perf_counter()
        follower.look()
        yield f"Matches page: {name}", f"{games:,} games", time.perf_counter() - began
    shutil.rmtree(folder)
