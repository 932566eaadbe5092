"""Maia as an XBoard engine. Its networks are the files maia-RATING.pb.gz in the working folder."""

from collections.abc import Callable
from functools import lru_cache
from pathlib import Path

import chess

from knights.builtin.levels import Level
from knights.builtin.maia.choice import human_move, temperature_for
from knights.builtin.maia.network import Network
from knights.builtin.search import Search
from knights.builtin.xboard import XBoardSession
from knights.game.variant import STANDARD
from knights.strength import MOST_RATING

_FINISHING = Level(depth=5, error=0)


class MaiaSession(XBoardSession):
    name = "Maia"
    variants = (STANDARD,)
    # Each of them at 0 follows Rating, which at 0 is full strength.
    spins = (("Rating", 0, 0, MOST_RATING), ("Network", 0, 0, 1900), ("Temperature %", 0, 0, 500))

    def new_search(self, board: chess.Board, look_up: Callable[[], None]) -> Search:
        rating = self.options["Rating"] or MOST_RATING
        temperature = self.options["Temperature %"] / 100 or temperature_for(rating)
        network = _nearest(self.options["Network"] or rating)
        search = Search(board, _FINISHING, self.chance, look_up)
        if move := human_move(network, board, temperature, self.chance):
            search.consider_only(move)  # The search then gives it a score.
        return search


@lru_cache(maxsize=1)
def _nearest(rating: int) -> Network:
    paths = sorted(Path().glob("maia-1[1-9]00.pb.gz"))
    if not paths:
        raise SystemExit(f"There is no network such as maia-1500.pb.gz in {Path.cwd()}")
    path = min(paths, key=lambda path: abs(int(path.name[5:9]) - rating))
    try:
        return Network(path)
    except ValueError as error:
        message = f"Cannot read {path.absolute()}: {error}. `knights engines add maia` renews it."
        raise SystemExit(message) from error
