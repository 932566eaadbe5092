"""Weakening any engine to a rating, whatever options it has.

`python -m benchmarks.ladder` measures what these tables give.
"""

import random
from dataclasses import dataclass

import chess

from knights.game.thought import Thought
from knights.strength import LEAST_RATING, MOST_RATING
from knights.text.language import _
from protocols.engines.glance import glance
from protocols.engines.spec import BUILTIN, MAIA, EngineSpec, title_of

# Raise LEVELS in knights/match/manifest.py when a release changes these.
# Each row runs from LEAST_RATING to MOST_RATING in equal steps: the levels 1 to 9.
_ERRORS = (450, 300, 225, 175, 130, 100, 75, 60, 50)  # Centipawns.
_LAPSES = (0.92, 0.77, 0.63, 0.52, 0.38, 0.26, 0.15, 0.08, 0.03)
# A ply is worth more to one engine than to another. One that is not listed gets GNU Chess's.
_DEPTHS = {
    BUILTIN: (1, 1, 1, 2, 2, 3, 4, 4, 4),
    "gnuchess": (1, 1, 1, 1, 2, 2, 3, 4, 6),
    "stockfish": (1, 1, 1, 1, 2, 4, 5, 6, 7),
}
_REACH = {BUILTIN: 1900, MAIA: 1450}


@dataclass(frozen=True, slots=True)
class Handicap:
    """The engine searches less deeply, and now and then a careless move is played in its place."""

    depth: int  # The limit on each search; 0 is none.
    lapses: float  # The share of careless moves.
    error: int  # How far each move is then misjudged: a standard deviation, in centipawns.

    @classmethod
    def of(cls, spec: EngineSpec) -> "Handicap | None":
        """None at full strength, and for Maia, which sets its own."""
        if spec.aim is None or spec.program == MAIA or shortfall(spec):
            return None
        step = (spec.aim - LEAST_RATING) / (MOST_RATING - LEAST_RATING) * (len(_ERRORS) - 1)
        step = min(max(step, 0), len(_ERRORS) - 1)
        family = next((name for name in _DEPTHS if name in spec.program.lower()), "gnuchess")
        error = round(_between(_ERRORS, step))
        return cls(_DEPTHS[family][round(step)], _between(_LAPSES, step), error)

    def lapse(self, board: chess.Board, chance: random.Random) -> tuple[chess.Move, Thought] | None:
        """The move to play in place of the engine's, if this is one of its careless moments."""
        # Against a bare king they are rarer, or only the strongest would ever mate.
        defended = board.occupied_co[not board.turn] & ~board.kings
        if chance.random() >= (self.lapses if defended else self.lapses**5):
            return None
        return glance(board, error=self.error, chance=chance)


def reach(name: str) -> int | None:
    """About the highest rating that the engine typed as `name` attains, where that is known."""
    return _REACH.get(name)


def shortfall(spec: EngineSpec) -> str | None:
    """A sentence, if the engine is known to be weaker than the rating asked of it."""
    most = reach(spec.program)
    if not (most and spec.aim and spec.aim > most):
        return None
    words = _("{name} reaches about {most}, not {rating}.")
    return words.format(name=title_of(spec.program), most=most, rating=spec.aim)


def _between(row: tuple[float, ...], step: float) -> float:
    below = min(int(step), len(row) - 2)
    return row[below] + (row[below + 1] - row[below]) * (step - below)
