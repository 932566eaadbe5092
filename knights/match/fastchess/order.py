"""The order, colours and openings of fastchess's games."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import combinations, count

from knights.match.fixture import ScheduledGame
from knights.match.settings.config import MatchConfig


@dataclass(frozen=True)
class FastchessOrder:
    """A game's `round` is the number of its encounter, whose games share an opening."""

    swap: bool
    reverse: bool

    def __call__(self, config: MatchConfig) -> Iterator[ScheduledGame]:
        numbers, encounters = count(1), count(1)
        for _round in range(config.rounds or 1):
            for pairing, encounter in zip(pairings(config), encounters, strict=False):
                pair = encounter if config.games == 2 and self.swap else None
                for _game, number in zip(range(config.games or 1), numbers, strict=False):
                    swapped = (self.swap and number % 2 == 0) != self.reverse
                    white, black = reversed(pairing) if swapped else pairing
                    yield ScheduledGame(number, encounter, white, black, encounter - 1, pair)


def total_games(config: MatchConfig) -> int:
    return (config.rounds or 1) * (config.games or 1) * len(pairings(config))


def pairings(config: MatchConfig) -> list[tuple[int, int]]:
    """A gauntlet's seeds meet each other too."""
    everyone = combinations(range(len(config.entrants)), 2)
    return [each for each in everyone if config.format != "gauntlet" or each[0] < config.seeds]
