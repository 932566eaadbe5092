"""fastchess's counts and figures. Scripts read them with `float`, so some are `nan` or `inf`."""

from collections import defaultdict
from dataclasses import dataclass, field
from math import copysign, inf, isnan, nan

from knights.match.fixture import Played
from knights.match.stats.elo import normal_strength
from knights.match.stats.sample import Sample
from knights.match.stats.tally import identities_of


@dataclass
class Counted:
    """One engine's results, against one opponent or against all."""

    games: list[int] = field(default_factory=lambda: [0] * 3)  # Losses, draws, wins.
    pairs: list[int] = field(default_factory=lambda: [0] * 5)
    drawn_pairs: int = 0  # Those of two draws.

    @property
    def points(self) -> float:
        return self.games[2] + self.games[1] / 2

    @property
    def score(self) -> float:
        total = sum(self.games)  # Summed as fastchess does, so that halves round alike.
        return ratio(self.games[2], total) + ratio(self.games[1], total) / 2


@dataclass(frozen=True)
class EloFigures:
    elo: float = nan
    error: float = nan
    nelo: float = nan
    nelo_error: float = nan
    los: float = nan
    draws: float = nan  # The share of drawn games, or of level pairs.


class Scoreboard:
    """Unlike a `Tally`, it counts repeats. `by_pairs`, a game waits for the other of its pair."""

    def __init__(self, by_pairs: bool) -> None:
        self.by_pairs = by_pairs
        self.overall: defaultdict[int, Counted] = defaultdict(Counted)
        self.against: defaultdict[tuple[int, int], Counted] = defaultdict(Counted)
        self.distinct = Sample()  # The first engine's results, without repeats.
        self.has_repeats = False
        self._seen: set[int] = set()
        self._waiting: dict[int, Played] = {}  # By encounter.

    def add(self, played: Played) -> bool:
        """Whether anything was counted."""
        games, fixture = [played], played.fixture
        if self.by_pairs:
            if fixture.round not in self._waiting:
                self._waiting[fixture.round] = played
                return False
            games.append(self._waiting.pop(fixture.round))
        identities = identities_of(*games)
        is_new = len(identities) == len(games) and self._seen.isdisjoint(identities)
        self._seen |= identities
        self.has_repeats |= not is_new
        for player, rival in ((fixture.white, fixture.black), (fixture.black, fixture.white)):
            halves = [
                game.white_halves if game.fixture.white == player else 2 - game.white_halves
                for game in games
            ]
            if is_new and player == 0:
                (self.distinct.pairs if self.by_pairs else self.distinct.singles)[sum(halves)] += 1
            for counted in (self.overall[player], self.against[player, rival]):
                for each in halves:
                    counted.games[each] += 1
                if self.by_pairs:
                    counted.pairs[sum(halves)] += 1
                    counted.drawn_pairs += halves == [1, 1]
        return True

    def results(self, counted: Counted) -> list[int]:
        return counted.pairs if self.by_pairs else counted.games

    def figures(self, counted: Counted) -> EloFigures:
        results = self.results(counted)
        if not any(results):
            return EloFigures()
        found = normal_strength(Sample(pairs=results) if self.by_pairs else Sample(results))
        endless = ratio(counted.score - 0.5, 0)
        return EloFigures(
            endless if found.elo is None else found.elo or -0.0,  # It prints an even score so.
            nan if found.elo_error is None else found.elo_error,
            endless if found.nelo is None else found.nelo,
            nan if found.nelo_error is None else found.nelo_error,
            nan if found.los is None else found.los,
            results[len(results) // 2] / sum(results),
        )

    def ranked(self, players: int) -> list[tuple[int, Counted, EloFigures]]:
        rows = [(at, self.overall[at], self.figures(self.overall[at])) for at in range(players)]
        return sorted(rows, key=lambda row: (isnan(row[2].elo), -row[2].elo))


def ratio(part: float, whole: float) -> float:
    if whole:
        return part / whole
    return copysign(inf, part) if part else nan
