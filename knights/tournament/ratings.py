"""Fits all players' ratings at once, with White's advantage. docs/statistics.md has the method."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from math import log

import numpy as np
from numpy.typing import NDArray

from knights.tournament.estimates import Estimate, Evidence, Ratings
from knights.tournament.groups import score_groups

Floats = NDArray[np.float64]

_ELO = 400 / log(10)  # In one unit of the logistic function.
_Z95 = 1.959963984540054
_TAIL = 0.025
_ADVANTAGE_PRIOR = (_ELO / 400) ** 2  # So faint that it only keeps White's advantage finite.
_OWN_SPREAD_AFTER = (
    30  # With this many results, a player's own spread counts as much as the pool's.
)
_IMAGINED = 2  # Decisive results that are added to the spread, so that all draws prove nothing.
_MOST_STEPS = 200


def fit_ratings(
    players: int, evidence: Mapping[Evidence, int], anchor: tuple[int, float] | None = None
) -> Ratings:
    """Each group averages 0, but for the group of `anchor`: a player, and the rating to give it."""
    points: defaultdict[tuple[int, int], int] = defaultdict(int)
    for white, black, halves, count in _games(evidence):
        points[white, black] += halves * count
        points[black, white] += (2 - halves) * count
    ranked = score_groups(players, points)
    rated = sorted((group for group in ranked if len(group) > 1), key=len, reverse=True)
    groups: list[int | None] = [None] * players
    for number, group in enumerate(rated, 1):
        for player in group:
            groups[player] = number
    within = {
        each: count
        for each, count in evidence.items()
        if groups[each.white] and groups[each.white] == groups[each.black]
    }
    *estimates, advantage = _Fit(players, within, rated).estimates(anchor)
    order = [
        player
        for group in ranked
        for player in sorted(group, key=lambda player: -round(estimates[player].elo or 0, 6))
    ]
    met: defaultdict[int, list[int]] = defaultdict(list)
    for player, opponent in points:
        met[player].append(opponent)
    for player in (group[0] for group in ranked if len(group) == 1):
        theirs = {
            groups[other] if estimates[other].elo is not None else None for other in met[player]
        }
        won = {points[player, other] > 0 for other in met[player]}
        if len(theirs) == len(won) == 1 and None not in theirs:
            opponents = [
                (estimates[other].elo or 0.0, (points[player, other] + points[other, player]) / 2)
                for other in met[player]
            ]
            estimates[player], groups[player] = _bound(opponents, won.pop()), theirs.pop()
    return Ratings(estimates, groups, order, advantage)


def _games(evidence: Mapping[Evidence, int]) -> Iterator[tuple[int, int, int, int]]:
    for (white, black, halves, return_halves), count in evidence.items():
        yield white, black, halves, count
        if return_halves is not None:
            yield black, white, return_halves, count


def _bound(opponents: list[tuple[float, float]], won: bool) -> Estimate:
    """The rating at which a perfect score against these, in so many games each, is just likely."""
    sign = 1 if won else -1
    ratings, games = np.array(opponents).T
    weak, strong = -10_000.0, 10_000.0
    while strong - weak > 0.01:
        middle = (weak + strong) / 2
        chance = -games @ np.logaddexp(0, (sign * ratings - middle) / _ELO)
        weak, strong = (middle, strong) if chance < log(_TAIL) else (weak, middle)
    return Estimate(low=weak) if won else Estimate(high=-weak)


class _Fit:
    """Finds the ratings at which everybody's expected points, and White's, are the real ones.

    The unknowns are each player's rating and, last, White's advantage, in logistic units.
    """

    def __init__(
        self, players: int, evidence: Mapping[Evidence, int], groups: list[list[int]]
    ) -> None:
        self._size = players + 1
        self._groups = groups
        rows = [
            (*each[:3], each.return_halves or 0, each.return_halves is not None)
            for each in evidence
        ]
        columns = np.array(rows, dtype=int).reshape(-1, 5).T
        self._white, self._black, self._paired = columns[0], columns[1], columns[4]
        self._scores = columns[2] / 2, columns[3] / 2
        self._counts = np.array(list(evidence.values()), dtype=float)
        # Only differences within a group matter. This holds each group's sum, and the rest, at 0.
        self._pinned = np.eye(self._size)
        self._pinned[-1, -1] = _ADVANTAGE_PRIOR
        for group in groups:
            self._pinned[np.ix_(group, group)] = 1

    def estimates(self, anchor: tuple[int, float] | None) -> list[Estimate]:
        if not self._groups:
            return [Estimate()] * self._size
        values = self._solve()
        contrasts, offsets = np.eye(self._size), np.zeros(self._size)
        for group in self._groups:
            if anchor and anchor[0] in group:
                contrasts[group, anchor[0]] -= 1
                offsets[group] = anchor[1]
            else:
                contrasts[np.ix_(group, group)] -= 1 / len(group)
        elos = _ELO * contrasts @ values + offsets
        margins = _ELO * _Z95 * np.sqrt(self._variances(values, contrasts))
        known = {self._size - 1}.union(*self._groups)
        return [
            Estimate(elo, elo - margin, elo + margin) if index in known else Estimate()
            for index, (elo, margin) in enumerate(zip(elos.tolist(), margins.tolist(), strict=True))
        ]

    def _solve(self) -> Floats:
        values = np.zeros(self._size)
        for _step in range(_MOST_STEPS):
            (surplus, returned), information = self._surpluses(values)
            gradient = np.zeros(self._size)
            np.add.at(gradient, self._white, self._counts * (surplus - returned))
            np.add.at(gradient, self._black, self._counts * (returned - surplus))
            gradient[-1] = self._counts @ (surplus + returned)
            step = np.linalg.solve(information + self._pinned, gradient - self._pinned @ values)
            longest = np.abs(step).max()
            values += step / max(longest, 1)  # Newton's method overshoots on lopsided results.
            if longest < 1e-8:
                break
        return values

    def _expected(self, values: Floats) -> tuple[Floats, Floats]:
        """White's expected score in each first game, and in each return game."""
        lead = values[self._white] - values[self._black]
        return 1 / (1 + np.exp(-lead - values[-1])), 1 / (1 + np.exp(lead - values[-1]))

    def _surpluses(self, values: Floats) -> tuple[tuple[Floats, Floats], Floats]:
        """What White scored above expectation in those games, and the information matrix."""
        first, second = self._expected(values)
        spread, returned = first * (1 - first), self._paired * second * (1 - second)
        information = self._matrix(spread + returned, spread - returned, spread + returned)
        return (self._scores[0] - first, self._paired * (self._scores[1] - second)), information

    def _matrix(self, lead: Floats, mixed: Floats, advantage: Floats) -> Floats:
        """Sums each result's second moments, of the players' gap and of White's advantage."""
        matrix, last = np.zeros((self._size, self._size)), np.full_like(self._white, -1)
        signed = ((self._white, 1), (self._black, -1))
        for rows, sign in signed:
            for columns, other_sign in signed:
                np.add.at(matrix, (rows, columns), sign * other_sign * self._counts * lead)
            np.add.at(matrix, (rows, last), sign * self._counts * mixed)
        matrix[-1, :-1] = matrix[:-1, -1]
        matrix[-1, -1] = self._counts @ advantage
        return matrix

    def _variances(self, values: Floats, contrasts: Floats) -> Floats:
        """From the spread that the results show: draws and paired openings both narrow it."""
        (surplus, returned), information = self._surpluses(values)
        weights = contrasts @ np.linalg.inv(information + self._pinned)
        lead, advantage = surplus - returned, surplus + returned
        seen = self._matrix(lead**2, lead * advantage, advantage**2)
        total = self._counts.sum()
        free = max(total - sum(len(group) - 1 for group in self._groups) - 1, 0)
        own = (weights @ seen * weights).sum(axis=1) * total / max(free, 1)
        ratios = np.full(self._size, np.trace(seen[:-1, :-1]) / np.trace(information[:-1, :-1]))
        ratios[-1] = seen[-1, -1] / information[-1, -1]
        ratios = (ratios * total + _IMAGINED) / (free + _IMAGINED)
        pooled = (weights * contrasts).sum(axis=1) * ratios
        results = np.bincount(self._white, self._counts, self._size)
        results += np.bincount(self._black, self._counts, self._size)
        results[-1] = total
        trust = results / (results + _OWN_SPREAD_AFTER)
        variances: Floats = np.maximum(trust * own + (1 - trust) * pooled, 0)
        return variances
