"""A match's ratings: one scale for all its engines."""

from typing import NamedTuple

from knights.match.stats.elo import strength
from knights.match.stats.tally import Tally
from knights.tournament.estimates import Estimate, Ratings


class Anchor(NamedTuple):
    name: str
    elo: float


def rate(tally: Tally, anchor: Anchor | None = None) -> Ratings:
    fixed = (tally.names.index(anchor.name), anchor.elo) if anchor else None
    if len(tally.names) == 2:
        return _duel(tally, fixed)
    from knights.tournament.ratings import fit_ratings  # NumPy is slow to import.

    # In a fixed order, or the last digits would depend on which game happened to end first.
    order = sorted(tally.evidence, key=lambda each: (*each[:3], str(each.return_halves)))
    return fit_ratings(len(tally.names), {each: tally.evidence[each] for each in order}, fixed)


def _duel(tally: Tally, anchor: tuple[int, float] | None) -> Ratings:
    """Two engines are as far apart as their Elo says, whose interval also suits few results."""
    base, share = (anchor[1], 1.0) if anchor else (0.0, 0.5)
    estimates = []
    for player, score in enumerate(tally.overall):
        lead = strength(score.sample)
        figures = (
            (0, 0, 0) if anchor and player == anchor[0] else (lead.elo, lead.elo_low, lead.elo_high)
        )
        estimates.append(
            Estimate(*(None if elo is None else base + share * elo for elo in figures))
        )
    order = sorted((0, 1), key=lambda player: -tally.overall[player].points)
    return Ratings(estimates, [1, 1], order, Estimate())
