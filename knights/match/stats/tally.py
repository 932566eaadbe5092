"""Counts a match's results as they come in."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field

from knights.match.fixture import Played
from knights.match.reasons import kind_of, overrun_in

_TREND_POINTS = 400


@dataclass
class Score:
    """One player's results, against one opponent or against all."""

    games: list[int] = field(default_factory=lambda: [0, 0, 0])  # Losses, draws, wins.
    pairs: list[int] = field(default_factory=lambda: [0] * 5)
    paired: bool = False

    @property
    def sample(self) -> list[int]:
        """What Elo is estimated from. A pair's two games are not independent, so pairs count."""
        return self.pairs if self.paired else self.games

    @property
    def points(self) -> float:
        return self.games[2] + self.games[1] / 2


@dataclass
class Lateness:
    losses: int = 0
    measured: int = 0
    total_ms: int = 0
    worst_ms: int = 0


class Tally:
    def __init__(self, names: Sequence[str]) -> None:
        self.names = list(names)
        self.games = 0
        self.plies = 0
        self.duplicates = 0
        self.white = Score()
        self.overall = [Score() for _ in names]
        self.against: defaultdict[tuple[int, int], Score] = defaultdict(Score)
        self.endings: Counter[str] = Counter()
        self.forfeits: Counter[tuple[int, str]] = Counter()  # By loser and kind.
        self.lateness: defaultdict[int, Lateness] = defaultdict(Lateness)
        self.trend: list[tuple[int, list[int]]] = []  # Games so far, and the first player's sample.
        self._stride = 1
        self._seen: set[int] = set()
        self._half_pairs: dict[tuple[int, int, int], int] = {}

    def add(self, played: Played) -> None:
        fixture, halves = played.fixture, played.white_halves
        white, black = fixture.white, fixture.black
        self.games += 1
        self.plies += played.plies
        self.white.games[halves] += 1
        self._count_scores(played)
        identity = hash((white, black, played.digest))
        self.duplicates += identity in self._seen
        self._seen.add(identity)
        self._count_ending(played)
        self._follow_trend()

    def _count_scores(self, played: Played) -> None:
        white, black = played.fixture.white, played.fixture.black
        halves, pair_halves = played.white_halves, self._pair_up(played)
        for player, opponent in ((white, black), (black, white)):
            for score in (self.overall[player], self.against[player, opponent]):
                score.games[halves if player == white else 2 - halves] += 1
                score.paired |= played.fixture.pair is not None
                if pair_halves is not None:
                    score.pairs[pair_halves if player == white else 4 - pair_halves] += 1

    def _pair_up(self, played: Played) -> int | None:
        """White's half points over the pair, if this game completes one."""
        fixture = played.fixture
        if fixture.pair is None:
            return None
        other = self._half_pairs.pop((fixture.pair, fixture.black, fixture.white), None)
        if other is None:
            self._half_pairs[fixture.pair, fixture.white, fixture.black] = played.white_halves
            return None
        return played.white_halves + 2 - other

    def _count_ending(self, played: Played) -> None:
        kind = kind_of(played.reason)
        self.endings[kind] += 1
        if played.white_halves == 1:
            return
        loser = played.fixture.black if played.white_halves else played.fixture.white
        if kind in ("crash", "stall", "illegal move", "false claim"):
            self.forfeits[loser, kind] += 1
        elif kind == "time loss":
            late = self.lateness[loser]
            late.losses += 1
            if (overrun := overrun_in(played.reason)) is not None:
                late.measured += 1
                late.total_ms += overrun
                late.worst_ms = max(late.worst_ms, overrun)

    def _follow_trend(self) -> None:
        if self.games % self._stride == 0:
            self.trend.append((self.games, list(self.overall[0].sample)))
            if len(self.trend) == _TREND_POINTS:
                self.trend = self.trend[1::2]
                self._stride *= 2
