"""Glicko-2, as in Mark Glickman's "Example of the Glicko-2 system"."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

TAU = 0.5  # How fast the volatility may change.
_SCALE = 173.7178
_MIDDLE = 1500.0
_WIDEST = 350.0
_TOLERANCE = 1e-6


@dataclass(frozen=True, slots=True)
class Glicko:
    rating: float = _MIDDLE
    deviation: float = _WIDEST
    volatility: float = 0.06

    def rested(self, periods: float) -> "Glicko":
        """Less sure, after so many rating periods without a game."""
        variance = self.deviation**2 + periods * (self.volatility * _SCALE) ** 2
        return Glicko(self.rating, min(math.sqrt(variance), _WIDEST), self.volatility)

    def after(self, games: Sequence[tuple["Glicko", float]]) -> "Glicko":
        """One rating period: at least one opponent, each with the points won against them."""
        phi = self.deviation / _SCALE
        information = surplus = 0.0
        for opponent, points in games:
            weight = 1 / math.sqrt(1 + 3 * (opponent.deviation / _SCALE / math.pi) ** 2)
            expected = 1 / (1 + math.exp(-weight * (self.rating - opponent.rating) / _SCALE))
            information += weight**2 * expected * (1 - expected)
            surplus += weight * (points - expected)
        volatility = _volatility(self.volatility, phi, 1 / information, surplus / information)
        phi = 1 / math.sqrt(1 / (phi**2 + volatility**2) + information)
        return Glicko(self.rating + _SCALE * phi**2 * surplus, _SCALE * phi, volatility)


def _volatility(sigma: float, phi: float, variance: float, delta: float) -> float:
    """The paper's step 5: a root, by the Illinois algorithm."""
    start, spread = math.log(sigma**2), phi**2 + variance

    def f(x: float) -> float:
        total = spread + math.exp(x)
        return math.exp(x) * (delta**2 - total) / (2 * total**2) - (x - start) / TAU**2

    a = start
    if delta**2 > spread:
        b = math.log(delta**2 - spread)
    else:
        b = start - TAU
        while f(b) < 0:
            b -= TAU
    at_a, at_b = f(a), f(b)
    while abs(b - a) > _TOLERANCE:
        c = a + (a - b) * at_a / (at_b - at_a)
        at_c = f(c)
        a, at_a = (b, at_b) if at_c * at_b <= 0 else (a, at_a / 2)
        b, at_b = c, at_c
    return math.exp(a / 2)
