"""What a fit of ratings is given, and what it gives. The fit itself needs NumPy; these do not."""

from dataclasses import dataclass
from typing import NamedTuple


class Evidence(NamedTuple):
    """One game, or a pair with one opening. Scores are White's, in half points."""

    white: int
    black: int
    halves: int
    return_halves: int | None = None  # Of the game with colours swapped.


@dataclass(frozen=True)
class Estimate:
    """With its 95% interval. What is undefined or unbounded is None."""

    elo: float | None = None
    low: float | None = None
    high: float | None = None


@dataclass(frozen=True)
class Ratings:
    players: list[Estimate]
    groups: list[int | None]  # Ratings compare only within one. From 1, the largest first.
    order: list[int]  # The best player first.
    white_advantage: Estimate
