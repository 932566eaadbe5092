"""Elo, normalized Elo and likelihood of superiority. docs/statistics.md gives the method."""

from dataclasses import dataclass, replace
from math import erfc, log, log10, sqrt

from knights.match.stats.sample import Sample

NORMALIZED_SCALE = 800 / log(10)
_Z95 = 1.959963984540054
_TAIL = 0.025
_ENOUGH_VARIETY = 30  # From here on, a sample's own variance can be trusted.


@dataclass(frozen=True)
class Strength:
    """Intervals are of 95%. A figure that is undefined, or an end that is unbounded, is None."""

    elo: float | None = None
    elo_low: float | None = None
    elo_high: float | None = None
    elo_error: float | None = None
    nelo: float | None = None
    nelo_error: float | None = None
    los: float | None = None
    few_results: bool = True  # The interval is widened, and need not be centred on `elo`.


def strength(sample: Sample) -> Strength:
    """The normal approximation, widened for as long as results are few or nearly all alike."""
    usual = normal_strength(sample)
    doubt = 1 - sample.variety / _ENOUGH_VARIETY
    if doubt <= 0 or not sample.size:
        return usual
    # Agresti and Coull's remedy: as many more results, half of them won and half lost outright.
    extra = doubt * _Z95**2
    length = 2 if any(sample.pairs) else 1  # In games, of each of those.
    score, games = sample.score, sample.games
    padded = games + extra * length
    centre = (score * games + extra * length / 2) / padded
    extra_squares = extra * length**2 * (centre**2 + (1 - centre) ** 2) / 2
    margin = _Z95 * sqrt(sample.squares(centre) + extra_squares) / padded
    margin += doubt * 0.25 / games  # Scores come in steps of half a point.
    # Markov's inequality bounds the interval on each side on which a point was scored.
    low = elo_of(max(centre - margin, _TAIL * score)) if score > 0 else None
    high = elo_of(min(centre + margin, 1 - _TAIL * (1 - score))) if score < 1 else None
    elo = usual.elo
    error = None if elo is None or low is None or high is None else max(elo - low, high - elo)
    # One-sided results hide their spread, so LOS measures it from an even score instead.
    spread = sample.squares(score + doubt * (0.5 - score)) + extra * length**2 / 4
    los = normal_cdf((score - 0.5) * games / sqrt(spread))
    return Strength(elo, low, high, error, usual.nelo, None, los)


def normal_strength(sample: Sample) -> Strength:
    """The figures of fastchess and fishtest, which claim too much for few or alike results."""
    if not sample.size:
        return Strength()
    score, games = sample.score, sample.games
    error = sqrt(sample.squares(score)) / games
    low, high = elo_of(score - _Z95 * error), elo_of(score + _Z95 * error)
    elo_error = None if low is None or high is None else (high - low) / 2
    figures = Strength(elo_of(score), low, high, elo_error, few_results=False)
    if not error:
        return replace(figures, los=None if score == 0.5 else float(score > 0.5))
    deviations = (score - 0.5) / error
    return replace(
        figures,
        nelo=NORMALIZED_SCALE * deviations / sqrt(games),
        nelo_error=NORMALIZED_SCALE * _Z95 / sqrt(games),
        los=normal_cdf(deviations),
    )


def elo_of(score: float) -> float | None:
    return 400 * log10(score / (1 - score)) if 0 < score < 1 else None


def score_of(elo: float) -> float:
    return 1 / (1 + 10 ** (-elo / 400))


def normal_cdf(deviations: float) -> float:
    return erfc(-deviations / sqrt(2)) / 2
