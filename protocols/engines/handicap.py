"""Weakening any engine in one way, whatever options it has."""

import random
from contextlib import suppress
from dataclasses import dataclass

import chess

from knights.strength import FULL_STRENGTH

_DEEPEST = 12  # Plies, just short of full strength.
_MOST_LAPSES = 0.95
_LEAST_ERROR, _MOST_ERROR = 50, 600  # Centipawns.
_GLANCE_NODES = 500  # A glance runs on the event loop, so it must be short.


@dataclass(frozen=True, slots=True)
class Handicap:
    """The engine searches less deeply, and now and then its move gives way to a careless one."""

    size: float  # From 0, which is full strength, to 1.

    @classmethod
    def of_level(cls, level: float) -> "Handicap":
        return cls((FULL_STRENGTH - level) / (FULL_STRENGTH - 1))

    @property
    def depth(self) -> int:
        """The limit on each search; 0 is none."""
        return round(_DEEPEST ** ((1 - self.size) ** 2)) if self.size else 0

    def lapse(self, board: chess.Board, chance: random.Random) -> chess.Move | None:
        """The move to play in place of the engine's, if this is one of its careless moments.

        It is the best at a glance: one ply and the captures after it, each misjudged at random.
        """
        if chance.random() >= _MOST_LAPSES * self.size**2:
            return None
        from knights.builtin.levels import Level
        from knights.builtin.search import Stopped
        from knights.builtin.variants import search_for

        def look_up() -> None:
            if search.nodes > _GLANCE_NODES:
                raise Stopped

        error = round(_LEAST_ERROR + (_MOST_ERROR - _LEAST_ERROR) * self.size**4)
        search = search_for(board, Level(depth=1, error=error), chance, look_up)
        with suppress(Stopped):
            next(search.deepen(1))
        return search.best.moves[0]


def reach(name: str) -> int | None:
    """About the highest rating that the engine typed as `name` attains, where that is known."""
    return {"builtin": 1900, "maia": 1450}.get(name)
