"""The sequential probability ratio test, generalised as in fishtest (Michel Van den Bergh)."""

from dataclasses import dataclass
from math import ceil, exp, log, log10, sqrt
from typing import Literal

from knights.match.stats.elo import NORMALIZED_SCALE, score_of
from knights.match.stats.sample import Counts, Sample, games_per_result, moments, outcomes
from knights.text.errors import UsageError
from knights.text.language import _

Model = Literal["normalized", "logistic", "bayesian", "cutechess"]

_MAX_BOUND = 200
_EMPTY_COUNT = 1e-3  # Stands in for a count of zero, as in fishtest.
# The test takes the variance from the sample, so it waits for this many results,
_FEWEST_RESULTS = 10
_FEWEST_ALIKE = 30  # and for this many while they are all the same.


@dataclass(frozen=True)
class Verdict:
    llr: float
    accepted: Literal["H0", "H1"] | None
    games_left: int | None  # An estimate; None while there is too little to go on.


@dataclass(frozen=True)
class Sprt:
    """Tests "the first engine is `elo1` stronger" (H1) against "it is `elo0` stronger" (H0)."""

    elo0: float
    elo1: float
    alpha: float = 0.05
    beta: float = 0.05
    model: Model = "normalized"

    def __post_init__(self) -> None:
        limit = 5 * _MAX_BOUND if self.model == "cutechess" else _MAX_BOUND
        if not -limit <= self.elo0 < self.elo1 <= limit:
            raise UsageError(
                _(
                    "The SPRT's first bound must be below its second, and both within "
                    "±{limit} Elo; got {first:g} and {second:g}."
                ).format(limit=limit, first=self.elo0, second=self.elo1)
            )
        if not (self.alpha > 0 and self.beta > 0 and self.alpha + self.beta < 1):
            raise UsageError(_("The SPRT's alpha and beta must be above 0 and sum to less than 1."))

    @property
    def lower(self) -> float:
        return log(self.beta / (1 - self.alpha))

    @property
    def upper(self) -> float:
        return log((1 - self.beta) / self.alpha)

    def llr(self, counts: Counts) -> float:
        if self.model == "cutechess":
            weights = [count + 0.5 for count in counts]
        elif self.model == "bayesian" and not (counts[0] and counts[-1]):
            return 0.0
        else:
            weights = [count or _EMPTY_COUNT for count in counts]
        law = _LAWS[self.model]
        shares = [weight / sum(weights) for weight in weights]
        laws = zip(weights, law(shares, self.elo0), law(shares, self.elo1), strict=True)
        return sum(weight * log(h1 / h0) for weight, h0, h1 in laws)

    def sample_llr(self, sample: Sample) -> float:
        """Pairs and single games are independent evidence, so their ratios add up."""
        return sum((self.llr(counts) for counts in sample.parts), 0.0)

    def verdict(self, sample: Sample) -> Verdict:
        llr = self.sample_llr(sample)
        fewest = 0 if self.model == "cutechess" else _FEWEST_RESULTS
        if sample.size < (fewest if sample.variety else _FEWEST_ALIKE):
            return Verdict(llr, None, None)
        if llr >= self.upper or llr <= self.lower:
            return Verdict(llr, "H1" if llr >= self.upper else "H0", 0)
        return Verdict(llr, None, self._games_left(sample, llr) if sample.variety else None)

    def _games_left(self, sample: Sample, llr: float) -> int:
        """The LLR's expected time to a bound, as a Brownian motion with the drift seen so far."""
        if self.model == "normalized":
            spread = ((self.elo1 - self.elo0) / NORMALIZED_SCALE) ** 2
        else:
            variance = sample.squares(sample.score) / sample.games
            spread = (score_of(self.elo1) - score_of(self.elo0)) ** 2 / variance
        drift = abs(llr) / sample.games
        ahead, behind = self.upper - llr, llr - self.lower
        if llr < 0:
            ahead, behind = behind, ahead
        pull = 2 * drift / spread
        if pull < 1e-6:
            return ceil(ahead * behind / spread)
        reaches_ahead = (1 - exp(-pull * behind)) / (1 - exp(-pull * (ahead + behind)))
        return ceil((reaches_ahead * (ahead + behind) - behind) / drift)


def _logistic_law(shares: list[float], elo: float) -> list[float]:
    return _tilt(shares, [outcome - score_of(elo) for outcome in outcomes(shares)])


def _normalized_law(shares: list[float], elo: float) -> list[float]:
    target = elo * sqrt(games_per_result(shares)) / NORMALIZED_SCALE
    law = [1 / len(shares)] * len(shares)
    for _step in range(10):
        mean, variance = moments(law)
        half = target * sqrt(variance) / 2
        gaps = [each - 0.5 - half * (1 + (each - mean) ** 2 / variance) for each in outcomes(law)]
        if min(gaps) * max(gaps) >= 0:
            break  # A wide bound on a sample with almost no variance: keep the last estimate.
        previous, law = law, _tilt(shares, gaps)
        if max(abs(old - new) for old, new in zip(previous, law, strict=True)) < 1e-12:
            break
    return law


def _bayes_law(shares: list[float], elo: float) -> list[float]:
    """BayesElo's law of losses, draws and wins, with the bound scaled as cutechess-cli does."""
    draw_elo = _draw_elo(shares)
    odds = 10 ** (-draw_elo / 400)
    bound = elo * (1 + odds) ** 2 / (4 * odds)
    win, loss = (max(score_of(max(each - draw_elo, -9999)), 1e-12) for each in (bound, -bound))
    return [loss, max(1 - win - loss, 1e-12), win]


def _bayes_score_law(shares: list[float], elo: float) -> list[float]:
    """fastchess's: the logistic law, at the score that BayesElo expects of the bound."""
    draw_elo = _draw_elo(shares)
    score = (1 + score_of(elo - draw_elo) - score_of(-elo - draw_elo)) / 2
    return _tilt(shares, [outcome - score for outcome in outcomes(shares)])


def _draw_elo(shares: list[float]) -> float:
    loss, win = shares[0], shares[2]
    return 200 * log10((1 - loss) * (1 - win) / (loss * win))


_LAWS = {
    "normalized": _normalized_law,
    "logistic": _logistic_law,
    "bayesian": _bayes_score_law,
    "cutechess": _bayes_law,
}


def _tilt(shares: list[float], gaps: list[float]) -> list[float]:
    """The likeliest distribution under which the mean of `gaps` is zero."""
    terms = list(zip(shares, gaps, strict=True))
    low, high = -1 / max(gaps), -1 / min(gaps)
    root = 0.0
    for _step in range(100):
        value = slope = 0.0
        for share, gap in terms:
            ratio = gap / (1 + root * gap)
            value += share * ratio
            slope += share * ratio * ratio
        step = value / slope
        if abs(step) < 1e-15 * max(1, abs(root)):
            break
        low, high = (root, high) if value > 0 else (low, root)
        # Newton's step, or bisection where that would leave the interval.
        root = root + step if low < root + step < high else (low + high) / 2
    return [share / (1 + root * gap) for share, gap in terms]
