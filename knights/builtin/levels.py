"""How a search is weakened, and the steps of the `Level` option that other interfaces see."""

from typing import NamedTuple

MAX_DEPTH = 40


class Level(NamedTuple):
    depth: int
    error: int  # Each move is misjudged by a random amount: its standard deviation, in centipawns.
    sees_recaptures: bool = True


LEVELS = {
    1: Level(depth=1, error=400, sees_recaptures=False),
    2: Level(depth=1, error=80, sees_recaptures=False),
    3: Level(depth=1, error=200),
    4: Level(depth=1, error=110),
    5: Level(depth=2, error=75),
    6: Level(depth=2, error=45),
    7: Level(depth=3, error=30),
    8: Level(depth=3, error=15),
    9: Level(depth=4, error=8),
    10: Level(depth=MAX_DEPTH, error=0),
}
