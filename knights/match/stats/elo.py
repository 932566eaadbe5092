"""Elo, normalized Elo and likelihood of superiority from counts of games or of game pairs."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import erfc, log, log10, sqrt

NORMALIZED_SCALE = 800 / log(10)
_Z95 = 1.959963984540054

# Three counts are losses, draws and wins. Five count pairs that gave 0, ½, 1, 1½ and 2 points.
Counts = Sequence[float]


@dataclass(frozen=True)
class Strength:
    """Errors are half the 95% interval. A figure that the sample leaves undefined is None."""

    elo: float | None = None
    elo_error: float | None = None
    nelo: float | None = None
    nelo_error: float | None = None
    los: float | None = None


def strength(counts: Counts, z: float = _Z95) -> Strength:
    total = sum(counts)
    if not total:
        return Strength()
    mean, variance = moments(counts)
    error = sqrt(variance / total)
    low, high = elo_of(mean - z * error), elo_of(mean + z * error)
    elo_error = None if low is None or high is None else (high - low) / 2
    if not variance:
        certainty = None if mean == 0.5 else float(mean > 0.5)
        return Strength(elo_of(mean), elo_error, los=certainty)
    games = games_per_sample(counts)
    return Strength(
        elo_of(mean),
        elo_error,
        nelo=NORMALIZED_SCALE * (mean - 0.5) / sqrt(games * variance),
        nelo_error=NORMALIZED_SCALE * z / sqrt(games * total),
        los=normal_cdf((mean - 0.5) / error),
    )


def elo_of(score: float) -> float | None:
    return 400 * log10(score / (1 - score)) if 0 < score < 1 else None


def score_of(elo: float) -> float:
    return 1 / (1 + 10 ** (-elo / 400))


def normal_cdf(deviations: float) -> float:
    return erfc(-deviations / sqrt(2)) / 2


def games_per_sample(counts: Counts) -> int:
    return len(counts) // 2


def outcomes(counts: Counts) -> list[float]:
    """The score, from 0 to 1, that each count stands for."""
    return [index / (len(counts) - 1) for index in range(len(counts))]


def moments(counts: Counts) -> tuple[float, float]:
    """The mean and variance of one sample's score."""
    total = sum(counts)
    weighted = list(zip(counts, outcomes(counts), strict=True))
    mean = sum(count * score for count, score in weighted) / total
    return mean, sum(count * (score - mean) ** 2 for count, score in weighted) / total
