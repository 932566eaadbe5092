"""`knights games index` and `knights explore`, on 1,000 and 10,000 games.

benchmarks/explorer.py has the goals, on real games.
"""

import os
import subprocess
import sys
import time
from collections.abc import Iterator
from pathlib import Path

from benchmarks.library import write_games


def cases(scratch: Path, large: bool) -> Iterator[tuple[str, str, float]]:
    count, games = 10_000 if large else 1_000, scratch / "explorer.pgn"
    write_games(games, count)
    os.environ["KNIGHTS_HOME"] = str(scratch / f"explorer-{count}")
    knights = [sys.executable, "-m", "ui.cli"]
    subprocess.run([*knights, "games", "import", "--quick", games], check=True, capture_output=True)
    for command in ("games index", "explore", "explore --player player0042"):
        began = time.perf_counter()
        subprocess.run([*knights, *command.split()], check=True, capture_output=True)
        yield command, f"{count:,} games", time.perf_counter() - began
