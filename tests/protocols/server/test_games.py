import re
import sqlite3
from contextlib import closing

import chess
import pytest

from knights.lobby.scoresheets import server_pgn
from protocols.fics import timeseal
from protocols.server.fics import lag
from protocols.server.server import DATABASE
from tests.doubles.server import begin, boards, play


async def test_a_game_starts_with_exactly_the_lines_that_pychess_needs(club):
    ann, bob = await club.guest("Ann"), await club.guest("Bob")
    await ann.ask("match bob 5 3 white")
    assert (
        "<pf> 1 w=Ann t=match p=Ann (----) [white] Bob (----) unrated blitz 5 3" in await bob.ask()
    )
    assert (
        "Creating: Ann (----) Bob (----) unrated blitz 5 3\n\r"
        "{Game 1 (Ann vs. Bob) Creating unrated blitz match.}\n\r\n\r"
        "<12> rnbqkbnr pppppppp -------- -------- -------- -------- PPPPPPPP RNBQKBNR"
        " W -1 1 1 1 1 0 1 Ann Bob -1 5 3 39 39 300000 300000 1 none (0:00.000) none 1 0 0\n\r"
    ) in await bob.ask("accept 1")


async def test_a_board_is_in_seconds_until_milliseconds_are_asked_for(club):
    ann, bob = await club.guest("Ann", setup=()), await club.guest("Bob")
    await begin(ann, bob, "Bob")
    assert " B 4 1 1 1 1 0 1 Ann Bob -1 5 0 39 39 300 300 1 P/e2-e4 (0:00) e4 0 0 0" in (
        await ann.ask("e2e4")
    )


async def test_mate_ends_the_game_and_is_stored(club, game):
    ann, bob = game
    await play(ann, bob, "Bc4 nc6 qh5 g8-f6 Qxf7#")
    assert "{Game 1 (Ann vs. Bob) Bob checkmated} 1-0" in await bob.ask()
    assert club.lobby.records.store.load(1).game.result.score == "1-0"


@pytest.mark.parametrize(
    ("typed", "san"),
    [("b7a8=n", "bxa8=N"), ("b7a8r", "bxa8=R"), ("b7a8", "bxa8=Q"), ("bxa8", "bxa8=Q"),
     ("bxa8=B", "bxa8=B"), ("o-o", "O-O"), ("0-0", "O-O"), ("e1g1", "O-O"), ("P/a2-a3", "a3")],
)  # fmt: skip
async def test_moves_are_read_as_clients_and_people_write_them(game, typed, san):
    ann, bob = game
    await play(ann, bob, "Nf3 d5 exd5 c6 dxc6 h6 cxb7 h5 Be2 h4")
    assert boards(await ann.ask(typed))[-1][29] == san


@pytest.mark.parametrize("move", ["e4e6", "Qh8", "e1e1", "o-o", "a2a3=q", "move --", "move 0000"])
async def test_an_illegal_move_is_refused_and_the_board_sent_again(game, move):
    ann, bob = game
    await bob.ask()
    reply = await ann.ask(move)
    assert "Illegal move (" in reply and boards(reply)[0][29] == "e5"
    assert not boards(await bob.ask())


async def test_nobody_acts_for_another_player(club, game):
    ann, bob = game
    eve = await club.guest("Eve")
    await ann.ask("draw")
    await eve.ask("observe 1")
    assert "It is not your move." in await bob.ask("g1f3")
    assert "no offers to accept" in await ann.ask("accept 2")
    for line in ("Nf3", "resign", "resign Ann", "draw", "abort", "takeback"):
        assert "You are not playing a game." in await eve.ask(line)
    for line in ("accept 1", "accept 2", "decline t draw", "withdraw 2"):
        assert "You have no offers" in await eve.ask(line)
    server_game = club.lobby.games.by_number[1]
    assert len(server_game.game.plies) == 2 and len(server_game.manager.offers) == 1


async def test_a_message_for_an_unknown_game_gets_an_error(game):
    ann, _ = game
    for line in ("moves 9", "refresh 9", "observe 9", "xkibitz 9 hello"):
        assert "There is no such game." in await ann.ask(line)


@pytest.mark.parametrize(
    ("offer", "told", "outcome"),
    [
        ("draw", "Ann offers you a draw.", "Game drawn by mutual agreement} 1/2-1/2"),
        ("abort", "Ann would like to abort the game;", "Game aborted by mutual agreement} *"),
        ("pause", "Ann requests to pause the game.", "Game 1: Game clock paused."),
        ("takeback 2", "Ann would like to take back 2 half move(s).", " 1 none (0:00.000) none"),
    ],
)
@pytest.mark.parametrize("answer", ["accept", "accept 2", "accept Ann", "the same"])
async def test_an_accepted_offer_takes_effect(game, offer, told, outcome, answer):
    ann, bob = game
    kind = offer.split()[0]
    assert f"<pt> 2 w=Bob t={kind}" in await ann.ask(offer)
    heard = await bob.ask()
    assert told in heard and f"<pf> 2 w=Ann t={kind}" in heard
    assert outcome in await bob.ask(offer if answer == "the same" else answer)
    heard = await ann.ask()
    assert f"Bob accepts the {kind} request.\n\r<pr> 2" in heard and outcome in heard


async def test_an_offer_is_declined_by_word_or_by_moving(game):
    ann, bob = game
    await bob.ask("draw")
    await ann.ask("decline t draw")
    assert "Ann declines the draw request.\n\r<pr> 2" in await bob.ask("abort")
    await ann.ask("Nf3")
    assert "Ann declines the abort request.\n\r<pr> 3" in await bob.ask()


async def test_any_offer_but_a_draw_can_be_withdrawn(game):
    ann, bob = game
    assert "cannot withdraw a draw" in await ann.ask("draw", "withdraw t draw")
    await ann.ask("pause", "withdraw t pause")
    assert "Ann withdraws the pause request.\n\r<pr> 3" in await bob.ask()


async def test_another_number_of_plies_is_a_counter_offer(game):
    ann, bob = game
    await ann.ask("takeback 2")
    await bob.ask("takeback 1")
    heard = await ann.ask()
    assert "<pr> 2" in heard and "<pf> 3 w=Bob t=takeback p=1" in heard
    assert "There are only 2 half moves" in await ann.ask("takeback 3")


async def test_no_move_is_taken_while_paused(game):
    ann, bob = game
    assert "The clock is not paused." in await ann.ask("unpause")
    await ann.ask("pause")
    await bob.ask("pause")
    assert 'The clock is paused, use "unpause"' in await ann.ask("Nf3", "unpause")
    assert "Game 1: Game clock resumed." in await bob.ask("unpause")
    await play(ann, bob, "Nf3")


async def test_a_repetition_is_claimed_with_the_move_that_makes_it(game):
    ann, bob = game
    await play(ann, bob, "Nf3 Nf6 Ng1 Ng8 Nf3 Nf6 Ng1")
    assert "Game drawn by repetition} 1/2-1/2" in await bob.ask("draw Ng8")


async def test_a_game_is_aborted_unasked_until_both_have_moved(club):
    ann, bob = await club.guest("Ann"), await club.guest("Bob")
    await begin(ann, bob, "Bob")
    assert "Game aborted on move 1} *" in await ann.ask("e4", "abort")


async def test_the_server_calls_the_flag(club, game):
    ann, bob = game
    assert "Opponent is not out of time." in await bob.ask("flag")
    club.lobby.games.by_number[1].manager.add_time(chess.WHITE, -299.99)
    await bob.until("{Game 1 (Ann vs. Bob) Ann forfeits on time} 0-1")
    assert "You are not playing a game." in await ann.ask("Nf3")


async def test_moretime_goes_to_the_opponent(club, game):
    ann, bob = game
    await ann.ask("moretime 60")
    assert "has added 60 seconds" in await bob.ask()
    assert club.lobby.games.by_number[1].manager.clock.left(chess.BLACK) == 360


async def test_an_adjourned_game_resumes_with_its_moves_and_clocks(club):
    ann, bob = await club.member("Ann"), await club.member("Bob")
    await begin(ann, bob, "Bob")
    await play(ann, bob, "e4 e5 Nf3")
    await ann.ask("moretime 100", "adjourn")
    assert "Game adjourned by mutual agreement} *" in await bob.ask("accept")
    await club.restart()
    ann, bob = await club.member("Ann"), await club.member("Bob")
    assert re.search(r" 1: B Ann +Y \[ bu +5 +0\] 39-39 B2 ", await bob.ask("stored"))
    assert "2.  Nf3" in await bob.ask("smoves Ann")
    assert "unrated blitz 5 0 (adjourned)" in await bob.ask("resume")
    reply = await ann.ask("match Bob")
    assert "Continuing unrated blitz match." in reply
    assert boards(reply)[0][29] == "Nf3" and 340_000 < int(boards(reply)[0][25]) <= 400_000
    assert "Ann has no adjourned games." in await ann.ask("stored")


async def test_an_observer_sees_the_game_but_players_do_not_hear_whispers(club, game):
    ann, bob = game
    eve = await club.guest("Eve")
    assert (
        "You are now observing game 1.\n\r"
        "Game 1: Ann (----) Bob (----) unrated blitz 5 0\n\r\n\r<12>"
    ) in await eve.ask("observe bob")
    assert re.search(
        r"Movelist for game 1:.*  1\.  e4 +\(0:00\.000\) +e5 ", await eve.ask("moves"), re.S
    )
    assert re.search(r"1 ---- Ann +---- Bob +\[ bu  5   0\]", await eve.ask("games"))
    assert "----^Ann(U)" in await eve.ask("who", "whisper psst", "kibitz hello")
    heard = await ann.ask("Nf3", "draw", "allob")
    assert "Observing 1 [Ann vs. Bob]: Eve(U) (1 users)" in heard
    assert "Eve(U)(----)[1] kibitzes: hello" in heard and "psst" not in heard
    await bob.ask("accept")
    heard = await eve.ask()
    assert boards(heard)[0][19] == "0"
    assert "Game 1: Ann offers a draw." in heard and "Game 1: Bob accepts the draw" in heard
    assert "1/2-1/2\n\rRemoving game 1 from observation list." in heard


async def test_fischer_random_lists_its_starting_board(club):
    ann, bob = await club.guest("Ann"), await club.guest("Bob")
    await begin(ann, bob, "Bob", "3 0 wild fr")
    start = club.lobby.games.by_number[1].game.board.board_fen().split("/")[0]
    listed = await ann.ask("a3", "moves")
    assert "Unrated wild/fr match" in listed and boards(listed)[-1][1] == start
    assert boards(listed)[-1][19] == "-4"


@pytest.mark.parametrize(("claimed", "credit"), [(2500, 0.5), (0, lag.MOST_PER_MOVE), (60_000, 0)])
async def test_timeseal_credits_lag_up_to_the_cap(club, monkeypatch, claimed, credit):
    now = [club.lobby.timers.time()]
    monkeypatch.setattr(club.lobby.timers, "time", lambda: now[0])
    ann, bob = await club.guest("Ann", sealed=True), await club.guest("Bob")
    await begin(ann, bob, "Bob")
    ann.send(timeseal.PONG.decode())
    await play(ann, bob, "e4 e5")
    await ann.until("[G]\n\r")
    await ann.ask(timeseal.PONG.decode())
    now[0] += 3
    ann.stamp += claimed
    await ann.ask("Nf3")
    assert club.lobby.games.by_number[1].game.plies[-1].spent == pytest.approx(3 - credit)


def test_lag_credit_is_capped_for_the_whole_game():
    meter, total = lag.LagMeter(), 0.0
    for _ in range(100):
        meter.pinged(0.0)
        meter.answered(timeseal.STAMP_MODULUS - 1)
        total += meter.credit(1, 5.0)
    assert total == lag.MOST_PER_GAME


async def test_a_game_that_is_aborted_unplayed_leaves_no_record(club):
    ann, bob = await club.guest("Ann"), await club.guest("Bob")
    await begin(ann, bob, "Bob")
    store = club.lobby.records.store
    assert not list(server_pgn(store.path))
    await ann.ask("abort")
    assert store.last_played("server") is None


async def test_a_game_that_was_only_seated_is_gone_after_a_kill(club, tmp_path):
    coach, ann, bob = [await club.guest(name) for name in ("Coach", "Ann", "Bob")]
    await begin(coach, await club.guest("Eve"), "Eve")
    await ann.ask("tournament create Cup players 2", "tournament join")
    bob.send("tournament join")
    await bob.until("Creating")
    (tmp_path / "killed").mkdir()
    with closing(sqlite3.connect(tmp_path / "killed" / DATABASE)) as copy:
        club.lobby.records.store.database.backup(copy)
    await club.restart(folder=tmp_path / "killed")
    assert club.lobby.records.store.last_played("server") is None
    ann, bob = await club.guest("Ann"), await club.guest("Bob")
    await ann.until("Creating")  # Bob may have read it while logging in.


async def test_a_stop_of_the_server_aborts_a_game_without_a_move(club):
    ann, bob = await club.guest("Ann"), await club.guest("Bob")
    await begin(ann, bob, "Bob")
    await club.restart()
    assert "Game aborted by server shutdown" in await ann.rest()
    assert not club.lobby.records.adjourned("Ann")
