"""A board is a state: repeats, takebacks, gaps, and joining in the middle."""

import math

import chess
import pytest

from knights.game.result import Ending
from protocols.fics.follower import LIST_WAIT
from tests.doubles.fics import Desk, board_line, move_list

FISCHER = "rknnbbqr/pppppppp/8/8/8/8/PPPPPPPP/RKNNBBQR w KQkq - 0 1"
CAT_AND_DAN = {"game": 9, "names": "Cat Dan"}


@pytest.fixture
def desk():
    desk = Desk()
    desk.begin()
    return desk


def show(desk, sans, **options):
    moves = sans.split()
    desk.hear(*(board_line(" ".join(moves[: n + 1]), **options) for n in range(len(moves))))


def watch(desk, sans="e4 e5", **game):
    game = {**CAT_AND_DAN, **game}
    desk.hear(f"You are now observing game {game['game']}.", board_line(sans, relation=0, **game))
    desk.hear(*move_list(sans, **game))
    return desk.game


def test_a_move_is_played_only_when_the_server_shows_it(desk):
    desk.play("e4")
    desk.play("d4")
    assert (desk.sent, desk.sans) == (["e2e4"], [])
    assert desk.refusals == ["your last move is still on its way"]
    desk.hear(board_line("e4"))
    assert desk.sans == ["e4"]


def test_a_refused_move_can_be_made_again(desk):
    desk.play("e4")
    desk.hear("Illegal move (e2e4).", board_line())
    desk.play("d4")
    assert (desk.sent, desk.refusals) == (["e2e4", "d2d4"], ["Illegal move (e2e4)."])


def test_a_repeated_board_only_sets_the_clocks(desk):
    show(desk, "e4 e5")
    desk.hear(board_line("e4 e5", clocks=(100, 200)))
    desk.timers.advance(3)
    assert desk.sans == ["e4", "e5"]
    assert [desk.manager.clock.left(color) for color in chess.COLORS] == [97, 200]


def test_an_earlier_board_is_a_takeback_and_play_goes_on(desk):
    show(desk, "e4 e5 Nf3 Nc6")
    desk.hear(board_line("e4 e5"), board_line("e4 e5 d4"))
    assert (desk.sans, len(desk.games)) == (["e4", "e5", "d4"], 1)


def test_a_gap_is_filled_from_the_move_list(desk):
    desk.hear(board_line("e4 e5 Nf3"))
    assert desk.sent == ["$moves 7"]
    desk.hear(board_line("e4 e5 Nf3 Nc6"), *move_list("e4 e5 Nf3 Nc6"))
    assert desk.sans == ["e4", "e5", "Nf3", "Nc6"]
    assert desk.games[0].manager.closed


def test_an_offer_made_while_joining_is_shown_afterwards():
    desk = Desk()
    desk.hear("{Game 7 (Ann vs. Bob) Continuing rated blitz match.}", board_line("e4 e5"))
    desk.hear("<pf> 3 w=Bob t=draw p=#", *move_list("e4 e5"))
    assert [offer.action for offer in desk.asked()] == ["draw"]


def test_without_a_move_list_the_game_goes_on_from_the_board():
    desk = Desk()
    desk.hear(board_line("e4 e5"))
    desk.timers.advance(LIST_WAIT)
    desk.hear(board_line("e4 e5 Nf3"))
    assert desk.sans == ["Nf3"]
    assert desk.manager.game.board.ply() == 3


def test_a_move_list_that_comes_late_still_makes_the_game_whole():
    desk = Desk()
    desk.hear(board_line("e4 e5"))
    desk.timers.advance(LIST_WAIT)
    desk.hear(*move_list("e4 e5"))
    assert desk.sans == ["e4", "e5"]


def test_fischer_random_takes_its_start_from_the_list_and_castles_by_name():
    desk = Desk()
    sans = "Ne3 Ne6 Nb3 Nb6"
    desk.hear(board_line(sans, start=FISCHER))
    desk.hear(*move_list(sans, category="wild/fr", start_line=board_line(start=FISCHER)))
    assert desk.sans == sans.split()
    assert desk.manager.game.terms.fen == FISCHER
    desk.play("O-O-O")
    desk.hear(board_line(f"{sans} O-O-O", start=FISCHER))
    assert (desk.sent[-1], desk.sans[-1]) == ("o-o-o", "O-O-O")


def test_a_board_of_another_game_inside_a_list_is_not_its_start(desk):
    show(desk, "e4")
    desk.hear("You are now observing game 9.", board_line("d4", relation=0, **CAT_AND_DAN))
    lines = move_list("d4", **CAT_AND_DAN)
    desk.hear(*lines[:3], board_line("e4 e5"), *lines[3:])
    assert [len(game.manager.game.plies) for game in desk.games] == [2, 1]


def test_several_games_are_watched_at_once():
    desk = Desk()
    first, second = watch(desk), watch(desk, "d4", game=10, names="Eve Fay")
    desk.hear(board_line("e4 e5 f4", relation=0, **CAT_AND_DAN), "Game 10: Game clock paused.")
    assert (len(first.manager.game.plies), first.manager.paused) == (3, False)
    assert (len(second.manager.game.plies), second.manager.paused) == (1, True)
    desk.hear("Removing game 9 from observation list.")
    assert desk.left == [first]


def test_a_reused_number_and_other_peoples_games_end_nothing(desk):
    desk.hear("{Game 8 (Cat vs. Dan) Cat resigns} 0-1", "{Game 7 (Cat vs. Dan) Cat resigns} 0-1")
    assert desk.game.live
    desk.hear("{Game 7 (Ann vs. Bob) Bob resigns} 1-0")
    desk.hear(board_line("d4", names="Cat Dan", relation=0))
    assert (len(desk.games), desk.sent) == (1, [])


def test_only_the_server_drops_a_flag_and_we_ask_it_to_look(desk):
    show(desk, "e4 e5 Nf3", clocks=(5, 5))
    desk.timers.advance(7)
    assert (desk.result, desk.sent) == (None, ["$flag"])
    desk.hear("{Game 7 (Ann vs. Bob) Bob forfeits on time} 1-0")
    desk.timers.advance(60)
    assert (desk.result.ending, desk.sent) == (Ending.FLAG, ["$flag"])


def test_our_own_clock_running_out_ends_nothing(desk):
    show(desk, "e4 e5", clocks=(5, 5))
    desk.timers.advance(60)
    assert (desk.result, desk.sent) == (None, [])


def test_an_untimed_game_has_no_clocks():
    desk = Desk()
    desk.hear("{Game 7 (Ann vs. Bob) Creating unrated untimed match.}", board_line(minutes=0))
    show(desk, "e4 e5 d4", minutes=0, clocks=(0, 0))
    desk.timers.advance(60)
    assert (desk.manager.clock.left(chess.BLACK), desk.sent) == (math.inf, [])


def test_other_variants_are_declined_left_or_aborted_with_the_reason():
    desk = Desk()
    desk.hear("<pf> 4 w=Bob t=match p=Bob (1600) Ann (1500) rated bughouse 3 0")
    assert desk.sent[0] == "$decline 4"
    assert desk.sent[1].startswith("$tell Bob Sorry")
    desk.hear("You are now observing game 9.", "Game 9: Cat (1) Dan (2) rated losers 5 0")
    desk.hear(board_line(relation=0, **CAT_AND_DAN))
    desk.begin("suicide")
    desk.hear(board_line("e4"))
    assert (desk.games, desk.challenged, desk.sent[2:]) == ([], [], ["$unobserve 9", "$abort"])
    assert all("Knights does not play" in notice for notice in desk.notices)
    assert len(desk.notices) == 3


def test_the_board_inside_a_list_has_relation_minus_four():
    desk = Desk()
    desk.hear("{Game 7 (Ann vs. Bob) Continuing rated wild/fr match.}")
    desk.hear(board_line("Ne3 Ne6", start=FISCHER))
    start = board_line(start=FISCHER, relation=-4)
    desk.hear(*move_list("Ne3 Ne6", category="wild/fr", start_line=start))
    assert (desk.manager.game.terms.fen, desk.sans) == (FISCHER, ["Ne3", "Ne6"])


@pytest.mark.parametrize("relation", [-4, -3])
def test_a_board_that_is_of_no_game_changes_none(desk, relation):
    show(desk, "e4 e5")
    desk.hear(board_line(relation=relation), board_line(relation=relation, names="Cat Dan"))
    assert desk.game.live and desk.sans == ["e4", "e5"]


@pytest.mark.parametrize("gap", ["...     (0:00.000)", "..."], ids=["freechess", "capablanca"])
def test_a_move_list_may_start_with_black(gap):
    desk, start = Desk(), "4k3/4p3/8/8/8/8/4P3/4K3 b - - 0 1"
    desk.hear(board_line("e5 e4", start=start))
    *heading, end = move_list("", start_line=board_line(start=start, relation=-4))
    desk.hear(*heading, f"  1.  {gap}      e5      (0:00.000)", "  2.  e4      (0:00.000)", end)
    assert desk.sans == ["e5", "e4"]


def test_an_examined_game_goes_on_when_its_players_are_renamed():
    desk = Desk()
    desk.hear("You are now observing game 9.", "Game 9: Cat (0) Cat (0) unrated untimed 0 0")
    for sans, names in (("", "Cat Cat"), ("e4", "Cat Cat"), ("e4 e5", "Tal Petrosian")):
        desk.hear(board_line(sans, game=9, names=names, relation=-2))
    assert [seat.name for seat in desk.manager.seats] == ["Petrosian", "Tal"]
    assert (desk.sans, desk.game.id, desk.left, desk.sent) == (["e4", "e5"], 9, [], [])


@pytest.mark.parametrize("category", ["untimed", "/"], ids=["freechess", "capablanca"])
def test_a_game_that_we_examine_is_shown_until_we_stop(category):
    desk = Desk()
    ours = {"game": 77, "names": "Ann Ann"}
    desk.hear(board_line(relation=2, **ours), *move_list("", category=category, **ours))
    desk.hear(board_line("e4", relation=2, **ours), board_line("e4 e5", relation=2, **ours))
    assert (desk.sans, desk.game.examining, desk.game.seat) == (["e4", "e5"], True, None)
    desk.session.unobserve(77)
    desk.hear("You are no longer examining game 77.")
    assert (desk.sent[-1], desk.left) == ("$unexamine", [desk.game])
