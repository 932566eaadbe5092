"""Who meets whom, round by round. Players are any hashable values, given best seed first."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import zip_longest
from math import ceil, log2
from typing import Generic

from knights.tournament.standings import Meeting, Player, points_of

# Pairing without a rematch is a search that can blow up. Past this many tries, rematches happen.
_SWISS_TRIES = 20_000


@dataclass(frozen=True)
class Round(Generic[Player]):
    pairings: list[tuple[Player, Player]]  # White first.
    byes: list[Player]


def round_robin(players: Sequence[Player], *, alternate: bool = True) -> list[Round[Player]]:
    """Everyone meets everyone once, by the circle method.

    With `alternate`, each player's colours alternate as far as they can. Without it, the top
    half of the circle has White.
    """
    circle: list[Player | None] = list(players)
    if len(circle) % 2:
        # The seat that does not rotate has lopsided colours, so the bye takes it.
        circle.insert(0 if alternate else len(circle), None)
    rounds = []
    for number in range(len(circle) - 1):
        boards = []
        for board in range(len(circle) // 2):
            white, black = circle[board], circle[-1 - board]
            swapped = alternate and (board or number) % 2
            boards.append((black, white) if swapped else (white, black))
        rounds.append(_round_of(boards))
        circle.insert(1, circle.pop())
    return rounds


def gauntlet(players: Sequence[Player], seeds: int = 1) -> Round[Player]:
    """Each of the first `seeds` players meets each of the others."""
    return Round([(seed, other) for seed in players[:seeds] for other in players[seeds:]], [])


def knockout_bracket(players: Sequence[Player]) -> list[Player | None]:
    """Seats in bracket order: neighbours meet, and the best seeds meet last. None is a bye."""
    ranks = [0]
    while len(ranks) < len(players):
        last = 2 * len(ranks) - 1
        ranks = [each for rank in ranks for each in (rank, last - rank)]
    return [players[rank] if rank < len(players) else None for rank in ranks]


def swiss_rounds(players: int) -> int:
    """As many as will find a winner."""
    return ceil(log2(players))


def swiss_round(
    players: Sequence[Player],
    meetings: Sequence[Meeting[Player]],
    byes: Iterable[Player] = (),
    bye_points: float = 1.0,
) -> Round[Player]:
    """The next Swiss round among `players`, given all earlier meetings and byes.

    Within a score group the top half meets the bottom half. Nobody meets the same opponent twice
    while that can be avoided, and the bye goes to the lowest player among those with the fewest.
    The history may name players who have since left.
    """
    bye_count = Counter(byes)
    points = points_of(meetings, bye_count.elements(), bye_points)
    met: set[frozenset[Player]] = set()
    colours: defaultdict[Player, list[int]] = defaultdict(list)
    for meeting in meetings:
        colours[meeting.white].append(1)
        colours[meeting.black].append(-1)
        met.add(frozenset((meeting.white, meeting.black)))

    def due_white(player: Player) -> tuple[int, list[int]]:
        return sum(colours[player]), colours[player][-1:]

    ranked = sorted(players, key=lambda player: -points[player])
    pairs, resting = _pair_swiss(ranked, points, met, bye_count)
    pairings = []
    for board, (higher, lower) in enumerate(pairs):
        swapped = due_white(lower) < due_white(higher) if colours[higher] else board % 2
        pairings.append((lower, higher) if swapped else (higher, lower))
    return Round(pairings, resting)


def _pair_swiss(
    ranked: list[Player],
    points: dict[Player, float],
    met: set[frozenset[Player]],
    bye_count: Counter[Player],
) -> tuple[list[tuple[Player, Player]], list[Player]]:
    tries = iter(range(_SWISS_TRIES))
    rest_choices: list[list[Player]] = [[]]
    if len(ranked) % 2:
        fewest = min(bye_count[player] for player in ranked)
        rest_choices = [[player] for player in reversed(ranked) if bye_count[player] == fewest]
    for resting in rest_choices:
        playing = [player for player in ranked if player not in resting]
        pairs = _pair_without_rematch(playing, points, met, tries)
        if pairs is not None:
            return pairs, resting

    waiting = [player for player in ranked if player not in rest_choices[0]]
    pairs = []
    while waiting:
        top = waiting[0]
        rival = min(_rivals(waiting, points), key=lambda other: frozenset((top, other)) in met)
        pairs.append((top, rival))
        waiting = [player for player in waiting[1:] if player != rival]
    return pairs, rest_choices[0]


def _pair_without_rematch(
    waiting: list[Player],
    points: dict[Player, float],
    met: set[frozenset[Player]],
    tries: Iterator[int],
) -> list[tuple[Player, Player]] | None:
    if not waiting:
        return []
    top = waiting[0]
    fresh = (rival for rival in _rivals(waiting, points) if frozenset((top, rival)) not in met)
    for rival, _ in zip(fresh, tries, strict=False):
        others = [player for player in waiting[1:] if player != rival]
        pairs = _pair_without_rematch(others, points, met, tries)
        if pairs is not None:
            return [(top, rival), *pairs]
    return None


def _rivals(waiting: list[Player], points: dict[Player, float]) -> list[Player]:
    """Opponents for the first waiting player, the most fitting first."""
    group = [player for player in waiting if points[player] == points[waiting[0]]]
    half = max(1, len(group) // 2)
    return group[half:] + group[half - 1 : 0 : -1] + waiting[len(group) :]


def knockout_round(bracket: Sequence[Player | None]) -> Round[Player]:
    """Neighbours in the bracket meet."""
    return _round_of(zip_longest(bracket[::2], bracket[1::2]))


def _round_of(boards: Iterable[tuple[Player | None, Player | None]]) -> Round[Player]:
    result: Round[Player] = Round([], [])
    for white, black in boards:
        if white is not None and black is not None:
            result.pairings.append((white, black))
        else:
            result.byes.extend(player for player in (white, black) if player is not None)
    return result
