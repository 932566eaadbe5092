"""Offers, with `pendinfo` and with prose alone."""

import pytest

from knights.game.variant import STANDARD
from knights.offers import Action, State
from knights.text.errors import UsageError
from protocols.fics.pending import EXPLANATION_WAIT
from protocols.fics.seat import CONFIRMATION_WAIT
from protocols.local import LocalProtocol
from tests.doubles.fics import Desk, board_line

DRAWN = "{Game 7 (Ann vs. Bob) Game drawn by mutual agreement} 1/2-1/2"
SEEK = "<s> {} w={} ti=00 rt=1500  t=3 i=0 r=r tp={} c=? rr=0-9999 a=t f=f"


def playing(sans="e4 e5", **options):
    desk = Desk(**options)
    desk.begin()
    moves = sans.split()
    desk.hear(*(board_line(" ".join(moves[: n + 1])) for n in range(len(moves))))
    return desk


@pytest.fixture
def desk():
    return playing()


def test_prose_and_pendinfo_are_one_offer_accepted_by_number(desk):
    desk.hear("Bob offers you a draw.", "<pf> 14 w=Bob t=draw p=#")
    (offer,) = desk.offers
    offer.accept()
    offer.accept()
    assert (desk.sent, offer.state) == (["$accept 14"], State.PENDING)
    desk.hear("<pr> 14", "You accept the draw request from Bob.", DRAWN)
    assert offer.state is State.ACCEPTED


def test_without_pendinfo_an_offer_is_answered_by_its_kind():
    desk = playing(pendinfo=False)
    desk.hear("Bob offers you a draw.", "Bob offers you a draw.", "Bob requests to pause the game.")
    draw, pause = desk.offers
    draw.decline()
    pause.accept()
    assert desk.sent == ["$decline draw", "$accept pause"]


@pytest.mark.parametrize(
    "answer", [lambda o: o.accept(), lambda o: o.sender.manager.offer(Action.ABORT)]
)
def test_accepting_an_offer_that_has_just_gone_makes_no_new_one(desk, answer):
    desk.hear("<pf> 14 w=Bob t=abort p=#", "<pr> 14")
    answer(desk.offers[0])
    desk.timers.advance(EXPLANATION_WAIT)
    assert (desk.sent, desk.offers[0].state) == ([], State.LAPSED)


def test_crossing_offers_put_one_command_on_the_wire(desk):
    ours = desk.manager.offer(Action.DRAW)
    desk.hear("<pf> 14 w=Bob t=draw p=#", "<pr> 14", DRAWN)
    assert (desk.sent, desk.offers, ours.state) == (["$draw"], [ours], State.ACCEPTED)


@pytest.mark.parametrize("order", [1, -1])
def test_a_refusal_is_understood_before_or_after_its_removal(desk, order):
    ours = desk.manager.offer(Action.DRAW)
    desk.hear("<pt> 3 w=Bob t=draw p=#", *["<pr> 3", "Bob declines the draw request."][::order])
    assert ours.state is State.DECLINED


def test_only_the_board_takes_plies_back_and_it_decides_how_many(desk):
    ours = desk.manager.offer(Action.UNDO, plies=1)
    desk.hear("<pt> 3 w=Bob t=takeback p=1", board_line("e4 e5 d4"))
    desk.hear("Bob accepts the takeback request.", "<pr> 3")
    assert (ours.state, len(desk.sans)) == (State.PENDING, 3)
    desk.hear(board_line("e4"))
    assert (ours.state, desk.sans) == (State.ACCEPTED, ["e4"])
    again = desk.manager.offer(Action.UNDO)
    desk.timers.advance(EXPLANATION_WAIT)
    assert again.state is State.PENDING


def test_an_offer_outlives_a_takeback_until_the_server_removes_it(desk):
    desk.hear("<pf> 14 w=Bob t=draw p=#", board_line("e4"))
    desk.offers[0].accept()
    assert desk.sent == ["$accept 14"]


def test_a_takeback_that_crosses_a_different_one_stands():
    desk = playing(pendinfo=False)
    desk.manager.offer(Action.UNDO, plies=2)
    desk.hear("Bob would like to take back 1 half move(s).", "Alternate takeback request sent.")
    (standing,) = desk.manager.offers
    assert (standing.sender, standing.plies, desk.sent) == (desk.game.seat, 2, ["$takeback 2"])


def test_an_offer_typed_into_the_console_is_tracked_and_not_sent_twice(desk):
    desk.session.command("abort")
    desk.hear("<pt> 5 w=Bob t=abort p=#")
    desk.offers[0].withdraw()
    assert desk.sent == ["abort", "$withdraw 5"]


def test_an_offer_that_the_server_refuses_or_ignores_ends(desk):
    adjourn = desk.manager.offer(Action.ADJOURN)
    desk.hear('All players must be registered to adjourn a game.  Use "abort".')
    assert adjourn.state is State.DECLINED
    assert "must be registered" in adjourn.reason
    pause = desk.manager.offer(Action.PAUSE)
    desk.timers.advance(CONFIRMATION_WAIT)
    assert pause.state is State.LAPSED


def test_another_commands_error_does_not_decline_an_offer(desk):
    resignation = desk.manager.offer(Action.RESIGN)
    desk.hear("e9: Command not found.", "Cat is not logged in.")
    assert resignation.state is State.PENDING


def test_there_is_no_redo_and_no_switching_of_sides(desk):
    assert "no redo" in desk.manager.why_not(Action.REDO)
    desk.hear("<pf> 6 w=Bob t=switch p=#")
    assert desk.sent == ["$decline 6"]


def test_a_seat_that_claims_draws_claims_with_draw():
    class Claimant(LocalProtocol):
        claims_draws = True

    desk = playing("Nf3 Nf6 Ng1 Ng8 Nf3 Nf6 Ng1 Ng8", seat=Claimant)
    assert (desk.sent, desk.result) == (["$draw"], None)


def test_a_rematch_falls_back_on_a_challenge(desk):
    desk.hear(DRAWN)
    desk.manager.offer(Action.REMATCH)
    desk.hear("rematch: Command not found.")
    assert desk.sent == ["$rematch", "$match Bob 5 0 rated black"]


def test_a_rematch_on_terms_that_cannot_be_asked_for_says_so():
    desk = Desk()
    desk.hear(board_line(minutes=5000), DRAWN, "rematch: Command not found.")
    assert desk.notices == ["No rematch: minutes and increment must be between 0 and 999."]


def test_challenges_from_two_players_are_told_apart():
    desk = Desk(pendinfo=False)
    desk.hear(*(f"Challenge: {name} (1600) Ann (1500) rated blitz 5 0." for name in ("Bob", "Cat")))
    desk.hear("Bob withdraws the match offer.")
    (left,) = desk.session.challenges
    desk.session.accept(left)
    assert (desk.sent, desk.challenges_ended) == (["$accept Cat"], [("Bob", State.WITHDRAWN)])


def test_fischer_random_is_declined_for_an_engine_that_lacks_it():
    desk = Desk(playable=[STANDARD])
    desk.session.accept_all = True
    desk.hear("<pf> 4 w=Bob t=match p=Bob (1) Ann (2) rated wild 3 0 Loaded from wild/fr")
    desk.hear("<pf> 5 w=Cat t=match p=Cat (1) Ann (2) rated blitz 3 0")
    sorry = "$tell Bob Sorry, this engine does not play Chess960."
    assert desk.sent == ["$decline 4", sorry, "$accept 5"]


def test_a_seek_is_not_answered_once_its_number_is_somebody_elses():
    desk = Desk()
    desk.hear(SEEK.format(1, "Bob", "blitz"), SEEK.format(2, "Cat", "suicide"))
    bobs, cats = desk.session.lobby.seeks.values()
    desk.hear("<sr> 1", SEEK.format(1, "Dan", "blitz"))
    for seek, reason in ((bobs, "has gone"), (cats, "does not play suicide")):
        with pytest.raises(UsageError, match=reason):
            desk.session.play(seek)
    assert desk.sent == []


def test_only_our_own_stored_games_are_offered_for_resuming():
    desk = Desk()
    row = " 1: W {:<15} Y [ br  5   0] 39-39 W2   C20 Thu Sep 17, 10:35 EDT 2026"
    desk.hear(
        "Stored games for Ann:", row.format("Bob"), "Stored games for Cat:", row.format("Dan")
    )
    assert (desk.session.lobby.stored, desk.resumable, desk.lines) == (["Bob"], ["Bob"], [])
    desk.session.command("stored")
    desk.hear("Ann has no adjourned games.")
    assert (desk.session.lobby.stored, desk.lines) == ([], ["Ann has no adjourned games."])


@pytest.mark.parametrize(
    "refusal",
    [
        "Bob is playing a game.",
        "Bob is examining a game.",
        "You can only have 3 active seeks.",
        "Bob is censoring you.",
        'Player "Bob" is censoring you.',
        'Player "Bob" is involved in another game.',
        "You are on Bob's noplay list.",
        "Match request does not fit formula for Bob:",
        "Ambiguous name bo:",
        "You are already offering an identical match to Bob.",
    ],
)
def test_a_refused_seek_or_challenge_is_shown_as_a_refusal(refusal):
    desk = Desk()
    desk.hear(refusal)
    assert desk.errors == [refusal]


@pytest.mark.parametrize("plays_it", [True, False])
def test_fischer_random_is_switched_on_for_a_player_who_has_it(plays_it):
    desk = Desk()
    if not plays_it:
        desk.session.variants = [STANDARD]
    desk.session.start()
    assert ("$iset fr 1" in desk.sent) == plays_it
