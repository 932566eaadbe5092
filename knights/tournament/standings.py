"""Points, tie-breaks and places. Players are any hashable values, given best seed first."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Generic, TypeVar

Player = TypeVar("Player", bound=Hashable)

# What one meeting adds to a tie-break, from the points won in it and the opponent's total.
Tiebreak = Callable[[float, float], float]


@dataclass(frozen=True)
class Meeting(Generic[Player]):
    """A finished game, or a run of games between the same two players."""

    white: Player
    black: Player
    white_points: float
    black_points: float

    def sides(self) -> Iterator[tuple[Player, Player, float, float]]:
        """Each player with the opponent, and their points in that order."""
        yield self.white, self.black, self.white_points, self.black_points
        yield self.black, self.white, self.black_points, self.white_points


@dataclass
class Standing(Generic[Player]):
    """Wins, draws and losses count meetings."""

    player: Player
    points: float
    place: int = 0  # Shared by players whom nothing separates.
    tiebreak: float = 0.0
    conceded: float = 0.0
    wins: int = 0
    draws: int = 0
    losses: int = 0

    @property
    def share(self) -> float:
        return self.points / (self.points + self.conceded) if self.points else 0.0


def sonneborn_berger(won: float, opponent_total: float) -> float:
    return won * opponent_total


def buchholz(won: float, opponent_total: float) -> float:
    return opponent_total


def points_of(
    meetings: Iterable[Meeting[Player]], byes: Iterable[Player] = (), bye_points: float = 1.0
) -> defaultdict[Player, float]:
    points: defaultdict[Player, float] = defaultdict(float)
    for player in byes:
        points[player] += bye_points
    for meeting in meetings:
        points[meeting.white] += meeting.white_points
        points[meeting.black] += meeting.black_points
    return points


def standings(
    players: Iterable[Player],
    meetings: Sequence[Meeting[Player]],
    byes: Iterable[Player] = (),
    bye_points: float = 1.0,
    *,
    tiebreak: Tiebreak = sonneborn_berger,
    by_share: bool = False,
) -> list[Standing[Player]]:
    """By points, then tie-break, then seed. `by_share` suits unequal numbers of games."""
    points = points_of(meetings, byes, bye_points)
    rows = {player: Standing(player, points[player]) for player in players}
    for meeting in meetings:
        for player, opponent, won, conceded in meeting.sides():
            row = rows[player]
            row.tiebreak += tiebreak(won, points[opponent])
            row.conceded += conceded
            row.wins += won > conceded
            row.draws += won == conceded != 0
            row.losses += won < conceded or not won  # Both lose if neither came.

    def merit(row: Standing[Player]) -> tuple[float, float]:
        return row.share if by_share else row.points, row.tiebreak

    ranked = sorted(rows.values(), key=merit, reverse=True)
    places: dict[tuple[float, float], int] = {}
    for place, row in enumerate(ranked, 1):
        row.place = places.setdefault(merit(row), place)
    return ranked
