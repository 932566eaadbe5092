"""The independent results that every estimate and test rests on."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

# Three counts are losses, draws and wins. Five count pairs that gave 0, ½, 1, 1½ and 2 points.
Counts = Sequence[float]


@dataclass
class Sample:
    """A pair is one result, because its two games share an opening. Other games stand alone."""

    singles: list[int] = field(default_factory=lambda: [0] * 3)
    pairs: list[int] = field(default_factory=lambda: [0] * 5)

    @property
    def size(self) -> int:
        return sum(self.singles) + sum(self.pairs)

    @property
    def games(self) -> int:
        return sum(self.singles) + 2 * sum(self.pairs)

    @property
    def variety(self) -> int:
        """How many results differ from the commonest. Only these show the spread."""
        return self.size - max(self.singles) - max(self.pairs)

    @property
    def parts(self) -> list[list[int]]:
        return [counts for counts in (self.singles, self.pairs) if any(counts)]

    @property
    def score(self) -> float:
        return sum(count * points for count, _, points in self._results()) / self.games

    def squares(self, score: float) -> float:
        """The sum of each result's squared distance, in points, from this score per game."""
        return sum(
            count * (points - games * score) ** 2 for count, games, points in self._results()
        )

    def copy(self) -> "Sample":
        return Sample(list(self.singles), list(self.pairs))

    def _results(self) -> Iterator[tuple[int, int, float]]:
        """For each kind of result, how often it came, its games and its points."""
        for counts in self.parts:
            for halves, count in enumerate(counts):
                yield count, games_per_result(counts), halves / 2


def games_per_result(counts: Counts) -> int:
    return len(counts) // 2


def outcomes(counts: Counts) -> list[float]:
    """The score, from 0 to 1, that each count stands for."""
    return [index / (len(counts) - 1) for index in range(len(counts))]


def moments(counts: Counts) -> tuple[float, float]:
    """The mean and variance of one result's score."""
    total = sum(counts)
    weighted = list(zip(counts, outcomes(counts), strict=True))
    mean = sum(count * score for count, score in weighted) / total
    return mean, sum(count * (score - mean) ** 2 for count, score in weighted) / total
