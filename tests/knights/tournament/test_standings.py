from knights.tournament.standings import Meeting, buchholz, standings


def test_buchholz_favours_the_one_who_met_stronger_opponents():
    meetings = [Meeting(*pair, 1, 0) for pair in ("ab", "cd", "ca", "bd")]
    rows = standings("badc", meetings, tiebreak=buchholz)
    assert [(row.player, row.tiebreak) for row in rows] == [("c", 1), ("a", 3), ("b", 1), ("d", 3)]


def test_players_whom_nothing_separates_share_a_place_in_the_order_of_seeding():
    rows = standings("bac", [Meeting("a", "b", 0.5, 0.5)], byes="c")
    assert [(row.place, row.player) for row in rows] == [(1, "c"), (2, "b"), (2, "a")]


def test_a_game_to_which_neither_came_is_lost_by_both():
    rows = standings("ab", [Meeting("a", "b", 0, 0)])
    assert [(row.wins, row.draws, row.losses) for row in rows] == [(0, 0, 1)] * 2


def test_by_share_more_games_are_no_advantage():
    meetings = [Meeting("a", "c", 6, 4), Meeting("b", "c", 2, 0)]
    assert [row.player for row in standings("abc", meetings, by_share=True)] == list("bac")
