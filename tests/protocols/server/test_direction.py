from contextlib import closing

import chess
import pytest

from knights.lobby.news import BoardNews
from knights.lobby.scoresheets import server_pgn
from knights.store import Store
from knights.tournament.tournament import VOID
from tests.doubles.fics import Player
from tests.doubles.server import boards, play

ORDERS = [
    "join Cup Eve", "leave Cup Ann", "start Cup", "cancel Cup", "hold Cup", "hold Cup off",
    "next Cup", "pause Cup", "unpause Cup", "result Cup 1 Ann 0-1", "end Cup", "mute Cup Ann",
    "unmute Cup Ann", "announce Cup Go home",
]  # fmt: skip


async def swiss(club, *names, options="", join=None):
    """The coach, and the players, whose first games have begun. Each round waits."""
    coach = await club.guest("Coach")
    if "rated" in options:
        club.lobby.appoint("Coach")
    players = [await (join or club.guest)(name) for name in names]
    await coach.ask(f"tournament create Cup swiss 5 0 {options}", "tournament hold Cup")
    await coach.ask(*(f"tournament join Cup {name}" for name in names), "tournament start")
    for player in players[: len(players) // 2 * 2]:
        await player.until("Creating", "<12>")
    return coach, *players


@pytest.mark.parametrize("order", ORDERS)
async def test_nobody_else_can_give_an_order(club, order):
    coach, _, bob = await swiss(club, "Ann", "Bob")
    rival, _ = await club.guest("Rival"), await club.guest("Eve")
    await rival.ask("tournament create Other")
    before = await coach.ask("tournament log Cup", "tournament standings Cup")
    for somebody in (bob, rival):
        assert "Only Coach, who directs" in await somebody.ask(f"tournament {order}")
    after = await coach.ask("tournament log Cup", "tournament standings Cup")
    assert after[after.index(" UTC") : after.index("Server time")] in before


async def test_a_pause_stops_clocks_and_waits_and_outlasts_a_restart(club):
    coach, ann, bob = await swiss(club, "Ann", "Bob")
    await play(ann, bob, "e4")
    await coach.ask("tournament pause Cup")
    assert "director has stopped" in await bob.ask("unpause")
    bob.drop()
    await ann.until("Bob has lost the connection")
    await club.wait(5000)
    assert "forfeits" not in await ann.ask()
    await club.restart()
    coach, ann, bob = [await club.guest(name) for name in ("Coach", "Ann", "Bob")]
    await ann.until("Continuing", "clock paused")  # Bob may have read it while logging in.
    await club.wait(5000)
    assert "clock is paused" in await bob.ask("e5")
    await coach.ask("tournament unpause Cup")
    assert int(boards(await bob.ask("e5"))[-1][25]) > 240_000


async def test_a_held_round_takes_in_a_correction_and_a_latecomer(club):
    coach, ann, bob = await swiss(club, "Ann", "Bob", options="rounds 2")
    eve = await club.guest("Eve")
    assert "asks the director" in await eve.ask("tournament join Cup")
    assert "until this one has all its results" in await coach.ask("tournament next Cup")
    await coach.ask("tournament join Cup Eve")
    await play(ann, bob, "e4 e5")
    await bob.ask("resign")
    await club.wait(100)
    assert "Round 2" not in await coach.ask("tournament result Cup 1 bob 0-1")
    coach.send("tournament next Cup")
    await eve.until("Round 2: Bob - Eve, Ann has a bye.")
    log = await coach.ask("tournament log Cup")
    assert "Coach set Ann - Bob in round 1 to 0-1 (it was 1-0)" in log and "entered Eve" in log
    assert '[Result "0-1"]' in await coach.ask("tournament pgn Cup")
    assert '[Result "0-1"]' in "".join(server_pgn(club.lobby.records.store.path))


async def test_an_early_end_voids_what_is_unplayed(club):
    coach, ann, *_ = await swiss(club, "Ann", "Bob", "Eve")
    coach.send("tournament end Cup")
    await ann.until("aborted by the tournament's director} *", "finished.")
    await club.restart()
    tournament = club.lobby.entries.find("Cup")
    assert [row.points for row in tournament.standings()] == [0, 0, 0]
    assert "Eve" in club.server.pgn_path(tournament).with_suffix(".csv").read_text()


async def test_a_finished_tournament_is_not_the_next_holders_of_a_guests_name(club):
    coach, ann, _ = await swiss(club, "Ann", "Bob")
    coach.send("tournament result Cup 1 Ann 1/2-1/2")
    await ann.until("drawn by adjudication", "finished.")
    assert "it was 1/2-1/2" in await coach.ask("tournament result Cup 1 Ann 1-0")
    coach.send("quit")
    await coach.rest()
    other = await club.guest("Coach")
    assert "has no director" in await other.ask("tournament result Cup 1 Ann 0-1")


async def test_one_who_left_cannot_be_drafted_again(club):
    coach, ann = await club.guest("Coach"), await club.guest("Ann")
    await coach.ask("tournament create Cup", "tournament join Cup Ann")
    assert "tournament join Cup" in await ann.ask("tournament leave")
    assert "who left" in await coach.ask("tournament join Cup Ann")


@pytest.mark.parametrize(
    "advice", ["kibitz Nf3", "tell Ann Nf3", "shout Nf3", "tournament create Nf3"]
)
async def test_advice_does_not_reach_a_player_but_the_director_does(club, advice):
    coach, ann, bob = await swiss(club, "Ann", "Bob")
    eve = await club.guest("Eve")
    await eve.ask("observe Ann", advice)
    await coach.ask("tell Ann sit still", "tournament announce Cup Pizza at six {Game 1")
    await bob.ask("say good luck")
    heard = await ann.ask()
    assert "Nf3" not in heard and "{Game 1" not in heard
    assert all(words in heard for words in ("sit still", "Pizza at six", "good luck"))
    assert "Pizza" in await eve.ask()


async def test_a_muted_player_reaches_the_director_alone(club):
    coach, ann, bob = await swiss(club, "Ann", "Bob")
    await coach.ask("tournament mute Cup bob")
    assert "muted you" in await bob.ask("say boo", "kibitz boo", "tell Coach sorry")
    assert "boo" not in await ann.ask() and "sorry" in await coach.ask("tournament unmute Cup Bob")
    await bob.ask("say hello")
    assert "hello" in await ann.ask()


async def test_a_clubs_director_alone_creates_tournaments(club):
    ann = await club.guest("Ann")
    club.lobby.appoint("Coach")
    assert "Only Coach" in await ann.ask("tournament create Mine")


async def test_a_corrected_result_corrects_the_ratings(club):
    coach, ann, bob = await swiss(club, "Ann", "Bob", options="rated", join=club.member)
    await play(ann, bob, "e4 e5")
    assert "The rating of Ann goes from 1500 to 1662." in await bob.ask("resign")
    await coach.ask("tournament result Cup 1 Ann 0-1")
    await club.restart()
    assert "Rating in standard: 1338" in await (await club.member("Ann")).ask("finger")


async def test_a_cancelled_tournaments_records_do_not_pass_to_its_namesake(club):
    async with Player(club.port, "Ann") as ann:
        mirror = ann.client.club
        mirror.watchers.append(lambda record: ann.changed())
        for line in ("create Cup", "join Cup"):
            ann.session.command(f"tournament {line}")
        await ann.until(lambda: mirror.own_standing("Cup"))
        for line in ("cancel Cup", "create Cup swiss"):
            ann.session.command(f"tournament {line}")
        await ann.until(lambda: mirror.tournament("Cup").system == "swiss")
        assert not mirror.standings("Cup")


async def test_another_tournament_carries_no_advice_to_a_player(club):
    _, ann, _ = await swiss(club, "Ann", "Bob")
    eve, _, _ = [await club.guest(name) for name in ("Eve", "Kim", "Lee")]
    await eve.ask(*(f"tournament {it}" for it in ("create B", "join B Kim", "join B Lee")))
    eve.send("tournament start B")
    await eve.until("Round 1")
    await ann.ask("observe Kim", "tournament create Mine")
    await eve.ask("tournament announce B Nf3")
    await (await club.guest("PlayNfthree")).ask("tournament join Mine", "tournament join Cup")
    assert "Nf" not in await ann.ask()


async def test_creating_and_cancelling_cannot_flood_the_lobby(club):
    ann = await club.guest("Ann")
    for name in ("Eve", "Eva", "Evi", "Evo", "Evy"):
        eve = await club.guest(name)
        reply = await eve.ask("tournament create Boo", "tournament cancel Boo")
    assert "3 tournaments in 10 minutes" in reply
    assert (await ann.ask()).count("To enter") == 3
    await club.wait(600)
    assert "To enter" in await eve.ask("tournament create Cup")


async def test_a_game_that_is_decided_after_a_restart_keeps_its_moves(club):
    _, ann, bob = await swiss(club, "Ann", "Bob")
    await play(ann, bob, "e4 e5")
    await club.restart()
    coach = await club.guest("Coach")
    await coach.ask("tournament result Cup 1 Ann 0-1")
    exported = "".join(server_pgn(club.lobby.records.store.path))
    for pgn in (await coach.ask("tournament pgn Cup"), exported):
        assert '[Result "0-1"]' in pgn and "1. e4" in pgn


async def test_a_correction_reaches_the_players_own_library(club):
    coach, bob = await club.guest("Coach"), await club.guest("Bob")
    async with Player(club.port, "Ann") as ann:
        mirror = ann.client.club
        mirror.watchers.append(lambda record: ann.changed())
        await ann.until(lambda: mirror.online)
        orders = "create Cup", "join Cup Ann", "join Cup Bob", "start"
        await coach.ask(*(f"tournament {order}" for order in orders))
        await ann.until(lambda: mirror.all(BoardNews))
        ann.game.seat.play(chess.Move.from_uci("e2e4"))
        await bob.until("P/e2-e4")
        await bob.ask("e5", "resign")
        for score in ("1/2-1/2", "0-1"):
            await coach.ask(f"tournament result Cup 1 Ann {score}")
            await ann.until(lambda score=score: mirror.pairings("Cup")[0].score == score)
            with closing(Store()) as store:
                game = store.load(1).game
                assert store.last_played("fics") == 1
            assert game.result.score == score and len(game.plies) == 2


async def test_a_player_is_told_the_score_that_counts_at_the_next_login(club):
    coach, ann, bob = await swiss(club, "Ann", "Bob", join=club.member)
    await play(ann, bob, "e4 e5")
    await bob.ask("iset knights 1")
    assert '["own","Cup",1,"Ann","Bob","1-0",' in await bob.ask("resign")
    ann.send("quit")
    await ann.rest()
    await coach.ask("tournament result Cup 1 Ann 0-1")
    assert '["own","Cup",1,"Ann","Bob","0-1",' in await bob.ask()
    await club.restart()
    ann, eve = await club.member("Ann"), await club.guest("Eve")
    assert '["own","Cup",1,"Ann","Bob","0-1",' in await ann.ask("iset knights 1")
    assert '"own"' not in await eve.ask("iset knights 1")


async def test_nobody_but_the_servers_director_has_a_say_in_ratings(club):
    eve = await club.member("Eve")
    assert "needs a server with a director" in await eve.ask("tournament create Mine rated")
    _, ann, bob = await swiss(club, "Ann", "Bob", options="rated", join=club.member)
    await play(ann, bob, "e4 e5")
    await club.restart()  # Without its director.
    coach, _ = await club.guest("Coach"), await club.member("Eve")
    for order in ("leave Cup ann", "end Cup", "result Cup 1 Ann 1-0", "join Cup Eve"):
        assert "unless you direct the server" in await coach.ask(f"tournament {order}")


@pytest.mark.parametrize("order", ["result Cup 1 Ann 1-0", "leave Cup Bob", ""])
async def test_a_game_that_is_decided_after_a_restart_is_rated(club, order):
    _, ann, bob = await swiss(club, "Ann", "Bob", options="rated", join=club.member)
    await play(ann, bob, "e4 e5")
    await club.restart()
    club.lobby.appoint("Coach")
    coach, ann = await club.guest("Coach"), await club.member("Ann")
    if order:
        coach.send(f"tournament {order}")
    else:
        while not club.lobby.entries.find("Cup").fixtures[0].score:
            await club.wait(1000)
    await ann.until("finished.")
    assert "Rating in standard: 1662" in await ann.ask("finger")
    assert "{Ann wins by adjudication} 1-0" in await ann.ask("oldmoves")


async def test_a_game_that_both_were_made_to_lose_is_rated_once_it_has_a_winner(club):
    coach, ann, bob = await swiss(club, "Ann", "Bob", options="rated", join=club.member)
    await play(ann, bob, "e4 e5")
    for score, rating in (("0-0", None), ("1-0", 1662), ("0-0", None), ("0-1", 1338)):
        await coach.ask(f"tournament result Cup 1 Ann {score}")
        ratings = club.lobby.ratings.all_of("Ann")
        assert [round(each.glicko.rating) for each in ratings] == ([rating] if rating else [])


async def test_a_correction_that_a_kill_cut_short_is_completed_at_the_next_start(club):
    _, ann, bob = await swiss(club, "Ann", "Bob", options="rated", join=club.member)
    await play(ann, bob, "e4 e5")
    bob.send("resign")
    await bob.until("finished.")
    club.lobby.records.store.database.execute("UPDATE fixtures SET score = '0-1'")
    await club.restart()
    assert "Rating in standard: 1338" in await (await club.member("Ann")).ask("finger")


async def test_a_large_round_is_seated_whole(club):
    names = [f"Kid{letter * 3}" for letter in "abcdefghjkmnopqrstuv"]
    await swiss(club, *names)
    assert len(club.lobby.games.by_number) == 10


async def test_a_large_round_is_ended_whole_and_its_bye_is_void(club):
    names = [f"Kid{letter * 3}" for letter in "abcdefghjkmnopqrstuvw"]
    coach, *_ = await swiss(club, *names)
    coach.send("tournament end Cup")
    assert (await coach.until("finished.")).count("Its unfinished games do not count.") == 1
    assert not club.lobby.games.by_number
    await club.restart()
    assert [each.score for each in club.lobby.entries.find("Cup").fixtures] == [VOID] * 11


async def test_the_command_that_the_lobby_is_given_enters_a_tournament_with_spaces(club):
    coach, ann = await club.guest("Coach"), await club.guest("Ann")
    await coach.ask("tournament create Friday%20night")
    command = (await ann.ask()).split('"')[1]
    assert "Ann has joined" in await ann.ask(command)


async def test_a_removed_player_is_not_said_to_have_disconnected(club):
    coach, ann, _ = await swiss(club, "Ann", "Bob")
    await coach.ask("tournament leave Cup Bob")
    assert "Ann wins by adjudication} 1-0" in await ann.ask()
