import random
from collections import Counter

import pytest

from knights.tournament.schedule import (
    gauntlet,
    knockout_bracket,
    knockout_round,
    round_robin,
    swiss_round,
)
from knights.tournament.standings import Meeting


@pytest.mark.parametrize("count", range(2, 12))
def test_round_robin_has_everyone_meet_once_with_fair_colours(count):
    rounds = round_robin(range(count))
    pairings = [pairing for each in rounds for pairing in each.pairings]
    assert len({frozenset(pairing) for pairing in pairings}) == count * (count - 1) // 2
    assert len(pairings) == count * (count - 1) // 2
    for each in rounds:
        assert sorted([*sum(each.pairings, ()), *each.byes]) == list(range(count))
    for player in range(count):
        colours = "".join("WB"[pair.index(player)] for pair in pairings if player in pair)
        assert abs(colours.count("W") - colours.count("B")) <= 1
        assert "WWW" not in colours and "BBB" not in colours


def test_gauntlet_seeds_meet_only_the_others():
    assert gauntlet("abcd", seeds=2).pairings == [("a", "c"), ("a", "d"), ("b", "c"), ("b", "d")]


def test_knockout_gives_byes_to_the_best_seeds():
    first = knockout_round(knockout_bracket("abcdef"))
    assert first.byes == ["a", "b"]
    assert first.pairings == [("d", "e"), ("c", "f")]


def test_first_swiss_round_pairs_the_top_half_with_the_bottom_half():
    first = swiss_round("abcde", [])
    assert first.pairings == [("a", "c"), ("d", "b")]
    assert first.byes == ["e"]


@pytest.mark.parametrize(("count", "rounds"), [(4, 3), (5, 3), (8, 4), (9, 5), (64, 9)])
def test_swiss_repeats_neither_a_pairing_nor_a_bye(count, rounds):
    chance = random.Random(count)
    meetings, byes = [], []
    for _ in range(rounds):
        this = swiss_round(range(count), meetings, byes)
        assert sorted([*sum(this.pairings, ()), *this.byes]) == list(range(count))
        byes += this.byes
        for white, black in this.pairings:
            points = chance.choice([0, 0.5, 1])
            meetings.append(Meeting(white, black, points, 1 - points))
    assert max(Counter(frozenset((m.white, m.black)) for m in meetings).values()) == 1
    assert len(byes) == len(set(byes))


def test_swiss_winners_meet():
    meetings = [Meeting("a", "c", 0, 1), Meeting("d", "b", 1, 0)]
    assert swiss_round("abcd", meetings).pairings == [("c", "d"), ("b", "a")]


def test_swiss_allows_a_rematch_when_nothing_else_is_left():
    assert swiss_round("ab", [Meeting("a", "b", 1, 0)]).pairings == [("b", "a")]
