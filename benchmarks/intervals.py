"""How often the 95% interval holds the true Elo, in simulated matches.

python -m benchmarks.intervals [--trials 1000] [--seed 1]
"""

import argparse
import random
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate, product
from math import inf

from knights.match.stats.elo import Strength, normal_strength, score_of, strength
from knights.match.stats.sample import Sample

GAMES = (2, 3, 4, 6, 10, 20, 50, 100, 200, 500)
ELOS = (0, 20, 50, 100, 200, 300, 400, 600)
DRAWISHNESS = (0.0, 0.5, 0.9, 0.99)
CORRELATIONS = (-0.95, -0.5, 0.0, 0.8)
PAIRED_SHARES = (0.0, 0.5, 1.0)


@dataclass(frozen=True)
class Engines:
    elo: float
    drawishness: float  # The share of draws, out of the most that this Elo leaves room for.
    correlation: float = 0.0  # Negative where an opening favours one colour.

    def game_law(self) -> list[float]:
        score = score_of(self.elo)
        draw = self.drawishness * 2 * min(score, 1 - score)
        return [1 - score - draw / 2, draw, score - draw / 2]

    def pair_law(self) -> list[float]:
        """Some pairs' games share their luck, or have opposite luck. The rest are independent."""
        game, tied = self.game_law(), abs(self.correlation)
        spans = [(end - share, end) for share, end in zip(game, accumulate(game), strict=True)]
        others = spans if self.correlation > 0 else [(1 - end, 1 - start) for start, end in spans]
        law = [0.0] * 5
        for first, second in product(range(3), repeat=2):
            starts, ends = zip(spans[first], others[second], strict=True)
            law[first + second] += tied * max(0, min(ends) - max(starts))
            law[first + second] += (1 - tied) * game[first] * game[second]
        return law


def matches(
    engines: Engines, games: int, paired: float, trials: int, chance: random.Random
) -> Iterator[Sample]:
    def counts(law: list[float], size: int) -> list[int]:
        drawn = chance.choices(range(len(law)), law, k=size)
        return list(map(drawn.count, range(len(law))))

    pairs = int(games * paired) // 2
    game_law, pair_law = engines.game_law(), engines.pair_law()
    for _ in range(trials):
        yield Sample(counts(game_law, games - 2 * pairs), counts(pair_law, pairs))


def coverage(samples: Sequence[Sample], elo: float, method: Callable[[Sample], Strength]) -> float:
    """An end that is not given counts as unbounded."""
    hits = 0
    for (singles, pairs), times in Counter(
        (tuple(s.singles), tuple(s.pairs)) for s in samples
    ).items():
        found = method(Sample(list(singles), list(pairs)))
        low = -inf if found.elo_low is None else found.elo_low
        high = inf if found.elo_high is None else found.elo_high
        hits += times * (low <= elo <= high)
    return hits / len(samples)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--trials", type=int, default=1000)
    parser.add_argument("--seed", type=int, default=1)
    arguments = parser.parse_args()
    chance = random.Random(arguments.seed)
    cases = [
        (Engines(elo, draws, correlation), paired)
        for elo, draws, paired in product(ELOS, DRAWISHNESS, PAIRED_SHARES)
        for correlation in (CORRELATIONS if paired else [0.0])
    ]
    print(f"{len(cases)} cases of {arguments.trials} matches for each length")
    print("games  lowest    mean  lowest by the normal approximation")
    worst = 1.0
    for games in GAMES:
        ours, usual = [], []
        for engines, paired in cases:
            samples = list(matches(engines, games, paired, arguments.trials, chance))
            ours.append(coverage(samples, engines.elo, strength))
            usual.append(coverage(samples, engines.elo, normal_strength))
        mean = sum(ours) / len(ours)
        print(f"{games:5}  {min(ours):6.1%}  {mean:6.1%}  {min(usual):6.1%}", flush=True)
        worst = min(worst, *ours)
    raise SystemExit(worst < 0.9)


if __name__ == "__main__":
    main()
