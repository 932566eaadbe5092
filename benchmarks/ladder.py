"""Do the ratings hold? `python -m benchmarks.ladder FOLDER [GAMES [LEVEL...]]`.

Each engine at each level plays itself a level lower and the other engines at the same level, GAMES
games a pairing. The games are kept in FOLDER, so a run can be stopped, continued and made longer.
"""

import random
import sys
from itertools import combinations
from pathlib import Path

import chess
import chess.pgn

from knights.match.options import read_settings
from knights.strength import rating_of_level
from protocols.engines.handicap import reach
from protocols.engines.openings import usual_move
from protocols.hosting.match.runner import Match

ENGINES = ("builtin", "stockfish", "gnuchess")
# At this setting Stockfish 15.1 picks its move at depth 1, however long it goes on searching.
ANCHOR = {
    "command": "stockfish",
    "name": "anchor",
    "depth": 1,
    "options": {"UCI_LimitStrength": True, "UCI_Elo": 1350},
}


def entrant(engine, level):
    # The depth only stands in for a clock: each level has a lower limit of its own.
    name = f"{engine}-{rating_of_level(level)}"
    return {"command": engine, "name": name, "level": level, "depth": 30}


def pairings(level):
    engines = [each for each in ENGINES if rating_of_level(level) <= (reach(each) or 9999)]
    yield from combinations([entrant(engine, level) for engine in engines], 2)
    for engine in engines:
        if level > 1:
            yield entrant(engine, level), entrant(engine, level - 1)
        if level in (5, 6):
            yield entrant(engine, level), ANCHOR


def write_openings(path, count=200):
    chance = random.Random(1)
    with path.open("w") as file:
        for _ in range(count):
            board = chess.Board()
            while board.ply() < 6 and (move := usual_move([*map(str, board.move_stack)], chance)):
                board.push(move)
            print(chess.pgn.Game.from_board(board), end="\n\n", file=file)


def play(folder, first, second, games):
    pgn = folder / f"{first['name']}_{second['name']}.pgn"
    settings = {
        "engine": [first, second],
        "games": games,
        "openings": str(folder / "openings.txt"),
        "order": "random",
        "seed": sum(pgn.name.encode()),
        "pgn": str(pgn),
    }
    summary = Match(*read_settings(settings, resume=pgn.exists())).run()
    if not summary.complete:
        sys.exit("Stopped.")
    points = {engine.name: engine.points for engine in summary.engines}
    print(f"{first['name']} against {second['name']}: {points[first['name']]}/{games}", flush=True)


def main(folder, games="20", *levels):
    folder = Path(folder)
    folder.mkdir(parents=True, exist_ok=True)
    write_openings(folder / "openings.txt")
    for level in map(int, levels or range(1, 10)):
        for first, second in pairings(level):
            play(folder, first, second, int(games))
    print(f"For the ratings: knights stats {folder}/*.pgn --anchor anchor=1350")


if __name__ == "__main__":
    main(*sys.argv[1:])
