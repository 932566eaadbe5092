"""The order, colours and openings of cutechess-cli's games."""

from collections.abc import Iterator
from dataclasses import dataclass
from math import inf

from knights.match.fixture import ScheduledGame
from knights.match.settings.config import MatchConfig
from knights.tournament import schedule


@dataclass(frozen=True)
class CutechessOrder:
    repeat: int  # Games for each opening.
    policy: str  # When else the next opening is due.
    swap: bool
    reverse: bool

    def __call__(self, config: MatchConfig) -> Iterator[ScheduledGame]:
        colours: dict[frozenset[int], tuple[int, int]] = {}  # By pairing, who is White next.
        repeats = self.repeat if self.policy == "default" else inf
        number, opening, uses = 0, 0, 0
        last_pairing, last_round = None, 1
        for round_number, players in _encounters(config):
            pairing = frozenset(players)
            white, black = colours.get(pairing, players)
            if pairing != last_pairing and self.reverse:
                white, black = black, white
            moves_on = (
                round_number != last_round if self.policy == "round" else pairing != last_pairing
            )
            for game in range(config.games or 1):
                if uses and (uses >= repeats or (moves_on and not game)):
                    opening, uses = opening + 1, 0
                number, uses = number + 1, uses + 1
                yield ScheduledGame(number, round_number, white, black, opening)
                if self.swap:
                    white, black = black, white
            colours[pairing] = (white, black)
            last_pairing, last_round = pairing, round_number


def _encounters(config: MatchConfig) -> Iterator[tuple[int, tuple[int, int]]]:
    players = range(len(config.entrants))
    if config.format == "gauntlet":
        cycle = [schedule.gauntlet(players, config.seeds).pairings]
    elif config.format == "pyramid":
        cycle = [[(newcomer, other) for other in range(newcomer)] for newcomer in players[1:]]
    else:
        cycle = [each.pairings for each in schedule.round_robin(players, alternate=False)]
    for index in range((config.rounds or 1) * len(cycle)):
        for pairing in cycle[index % len(cycle)]:
            yield index + 1, pairing
