"""The order, colours and openings of cutechess-cli's games."""

from collections.abc import Iterator
from math import inf

from knights.match.fixture import ScheduledGame
from knights.match.settings.config import Cutechess, MatchConfig
from knights.tournament import schedule


def cutechess_order(setup: MatchConfig, ways: Cutechess) -> Iterator[ScheduledGame]:
    colours: dict[frozenset[int], tuple[int, int]] = {}  # A pairing remembers who is White next.
    repeats = ways.repeat if ways.policy == "default" else inf
    number, opening, uses = 0, 0, 0
    last_pairing, last_round = None, 1
    for round_number, players in _encounters(setup):
        pairing = frozenset(players)
        white, black = colours.get(pairing, players)
        if pairing != last_pairing and ways.reverse:
            white, black = black, white
        moves_on = round_number != last_round if ways.policy == "round" else pairing != last_pairing
        for game in range(setup.games or 1):
            if uses and (uses >= repeats or (moves_on and not game)):
                opening, uses = opening + 1, 0
            number, uses = number + 1, uses + 1
            yield ScheduledGame(number, round_number, white, black, opening)
            if ways.swap:
                white, black = black, white
        colours[pairing] = (white, black)
        last_pairing, last_round = pairing, round_number


def _encounters(setup: MatchConfig) -> Iterator[tuple[int, tuple[int, int]]]:
    players = range(len(setup.entrants))
    if setup.format == "gauntlet":
        cycle = [schedule.gauntlet(players, setup.seeds).pairings]
    elif setup.format == "pyramid":
        cycle = [[(newcomer, other) for other in range(newcomer)] for newcomer in players[1:]]
    else:
        cycle = [each.pairings for each in schedule.round_robin(players, alternate=False)]
    for index in range((setup.rounds or 1) * len(cycle)):
        for pairing in cycle[index % len(cycle)]:
            yield index + 1, pairing
