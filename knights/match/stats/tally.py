"""Counts a match's results as they come in."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from math import isnan

from knights.match.fixture import CUT_SHORT, EndKind, Played
from knights.match.stats.sample import Sample
from knights.tournament.estimates import Evidence

_TREND_POINTS = 400
_FORFEITS = (EndKind.CRASH, EndKind.STALL, EndKind.ILLEGAL_MOVE, EndKind.FALSE_CLAIM)


@dataclass
class Score:
    """One player's results, against one opponent or against all."""

    games: list[int] = field(default_factory=lambda: [0, 0, 0])  # Losses, draws, wins.
    pairs: list[int] = field(default_factory=lambda: [0] * 5)
    paired: bool = False
    sample: Sample = field(default_factory=Sample)  # Without repeats and unfinished pairs.

    @property
    def points(self) -> float:
        return self.games[2] + self.games[1] / 2


@dataclass
class Lateness:
    losses: int = 0
    measured: int = 0
    total_ms: int = 0
    worst_ms: int = 0
    cut_short: bool = False  # We stopped waiting for a move, so these are lower bounds.


class Tally:
    def __init__(self, names: Sequence[str]) -> None:
        self.names = list(names)
        self.games = 0
        self.plies = 0
        self.duplicates = 0
        self.counted = 0  # Games in the players' samples.
        self.stale_games = 0  # Those left out as repeats since the last that counted.
        self.white = Score()
        self.overall = [Score() for _ in names]
        self.against: defaultdict[tuple[int, int], Score] = defaultdict(Score)
        self.evidence: Counter[Evidence] = Counter()  # The samples again, with their colours.
        self.endings: Counter[EndKind] = Counter()
        self.forfeits: Counter[tuple[int, EndKind]] = Counter()  # By loser and kind.
        self.lateness: defaultdict[int, Lateness] = defaultdict(Lateness)
        self.trend: list[tuple[int, Sample]] = []  # Games so far, and the first player's sample.
        self._stride = 1
        self._seen: set[int] = set()
        self._sampled: set[int] = set()
        self._half_pairs: dict[tuple[int, int, int], Played] = {}

    def add(self, played: Played) -> None:
        self.games += 1
        self.plies += played.plies
        self.white.games[played.white_halves] += 1
        for score, halves in self._scores(played):
            score.games[halves] += 1
            score.paired |= played.fixture.pair is not None
        identity = identities_of(played)
        self.duplicates += not self._seen.isdisjoint(identity)
        self._seen |= identity
        self._pair_up(played)
        self._count_ending(played)
        self._follow_trend()

    def stop_waiting(self) -> None:
        """Count singly the games whose pairs were never finished."""
        for played in self._half_pairs.values():
            self._count_single(played)
        self._half_pairs.clear()

    def _scores(self, *games: Played) -> Iterator[tuple[Score, int]]:
        """Each score that a game or a pair belongs in, with its half points there."""
        white, black = games[0].fixture.white, games[0].fixture.black
        halves = games[0].white_halves + sum(2 - other.white_halves for other in games[1:])
        for player, opponent in ((white, black), (black, white)):
            yield self.overall[player], halves
            yield self.against[player, opponent], halves
            halves = 2 * len(games) - halves

    def _pair_up(self, played: Played) -> None:
        pair, white, black = played.fixture.pair, played.fixture.white, played.fixture.black
        if pair is None:
            self._count_single(played)
        elif other := self._half_pairs.pop((pair, black, white), None):
            is_new = self._admit(*((played, other) if white < black else (other, played)))
            for score, halves in self._scores(played, other):
                score.pairs[halves] += 1
                score.sample.pairs[halves] += is_new
        else:
            if earlier := self._half_pairs.get((pair, white, black)):  # In joined files.
                self._count_single(earlier)
            self._half_pairs[pair, white, black] = played

    def _count_single(self, played: Played) -> None:
        if self._admit(played):
            for score, halves in self._scores(played):
                score.sample.singles[halves] += 1

    def _admit(self, *games: Played) -> bool:
        """Whether a game or pair is new evidence.

        One repeated game rules out its pair. Keeping the pair would count that game twice, and
        keeping the other game alone would favour one colour.
        """
        identities = identities_of(*games)
        if not self._sampled.isdisjoint(identities):
            self.stale_games += len(games)
            return False
        self._sampled |= identities
        first = games[0].fixture
        self.evidence[
            Evidence(first.white, first.black, *(each.white_halves for each in games))
        ] += 1
        self.counted += len(games)
        self.stale_games = 0
        return True

    def _count_ending(self, played: Played) -> None:
        kind = played.kind
        self.endings[kind] += 1
        if played.white_halves == 1:
            return
        loser = played.fixture.black if played.white_halves else played.fixture.white
        if kind in _FORFEITS:
            self.forfeits[loser, kind] += 1
        elif kind is EndKind.TIME_LOSS:
            late = self.lateness[loser]
            late.losses += 1
            if played.end and not isnan(played.end.overrun):
                overrun = round(played.end.overrun * 1000)
                late.measured += 1
                late.cut_short |= played.end.detail == CUT_SHORT
                late.total_ms += overrun
                late.worst_ms = max(late.worst_ms, overrun)

    def _follow_trend(self) -> None:
        if self.games % self._stride == 0:
            self.trend.append((self.games, self.overall[0].sample.copy()))
            if len(self.trend) == _TREND_POINTS:
                self.trend = self.trend[1::2]
                self._stride *= 2


def identities_of(*games: Played) -> set[int]:
    """A game of which a file gives only the result has none, and so repeats no other."""
    return {
        hash((game.fixture.white, game.fixture.black, game.digest, game.white_halves))
        for game in games
        if game.plies or game.end
    }
