import random
from collections import Counter

import pytest

from knights.tournament.tournament import Entrant, Fixture, System, Tournament, TournamentConfig


def tournament(system, count, rounds=0):
    entrants = [Entrant(name, name, None, False) for name in "ABCDEFGHI"[:count]]
    return Tournament("Cup", TournamentConfig("", system, "5+3", rounds), entrants=entrants)


def play_out(event):
    chance = random.Random(1)
    while fixtures := event.next_round():
        for fixture in fixtures:
            fixture.score = fixture.score or chance.choice(["1-0", "0-1", "1/2-1/2"])
        event.fixtures += fixtures
    return Counter(frozenset((each.white, each.black)) for each in event.fixtures if each.black)


@pytest.mark.parametrize("count", range(2, 10))
def test_in_a_round_robin_everyone_meets_once_and_a_bye_earns_nothing(count):
    event = tournament(System.ROUND_ROBIN, count)
    meetings = play_out(event)
    assert list(meetings.values()) == [1] * (count * (count - 1) // 2)
    assert sum(row.points for row in event.standings()) == len(meetings)


@pytest.mark.parametrize(("count", "asked", "rounds"), [(9, 0, 4), (8, 0, 3), (9, 5, 5), (2, 5, 1)])
def test_a_swiss_has_no_rematch_and_a_bye_earns_a_point(count, asked, rounds):
    event = tournament(System.SWISS, count, asked)
    assert set(play_out(event).values()) == {1}
    assert event.round == rounds
    assert sum(row.points for row in event.standings()) == rounds * ((count + 1) // 2)


def test_ties_are_broken_by_the_points_of_the_beaten():
    event = tournament(System.ROUND_ROBIN, 4)
    for white, black in ("AB", "BC", "CA", "AD", "BD", "DC"):
        event.fixtures.append(Fixture("Cup", 1, white, black, score="1-0"))
    rows = [(row.place, row.player, row.points, row.tiebreak) for row in event.standings()]
    assert rows == [(1, "A", 2, 3), (2, "B", 2, 2), (3, "C", 1, 2), (4, "D", 1, 1)]
