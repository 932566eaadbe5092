from dataclasses import replace

import pytest

from knights.game.result import Ending
from protocols.engines.spec import EngineSpec, Limits
from tests.doubles.server import boards, play


async def test_seeks_are_announced_answered_and_removed(club):
    ann, bob, eve = [await club.guest(name) for name in ("Ann", "Bob", "Eve")]
    assert "<sc>" in await eve.ask("iset seekinfo 1")
    assert "posted with index 1." in await ann.ask("seek 3 2 u black 0-9999", "seek 10 0")
    assert 'Ann (----) seeking 3 2 unrated blitz [black] ("play 1" to respond)' in await bob.ask()
    assert "<s> 1 w=Ann ti=01 rt=0P t=3 i=2 r=u tp=blitz c=B rr=0-9999 a=t f=f" in await eve.ask()
    assert "2 ads displayed." in await bob.ask("sought")
    assert "(Bob vs. Ann)" in await bob.ask("play 1")
    assert "<sr> 1 2" in await eve.ask()
    assert "That seek is not available." in await eve.ask("play 2")


async def test_seeks_for_the_same_game_match_unless_both_want_one_colour(club):
    ann, bob = await club.guest("Ann"), await club.guest("Bob")
    await ann.ask("seek 5+3 w")
    assert "posted with index" in await bob.ask("seek 5 3 white")
    reply = await bob.ask("seek 5 3")
    assert "matches one already posted by Ann" in reply and "(Ann vs. Bob)" in reply


async def test_a_manual_seek_is_answered_with_a_challenge(club):
    ann, bob = await club.guest("Ann"), await club.guest("Bob")
    assert "only have 3 active seeks" in await ann.ask(*["seek 5 0 m"] * 4)
    assert "Issuing: Bob (----) Ann (----) unrated blitz 5 0." in await bob.ask("play Ann")
    assert "Your seeks have been removed." in await ann.ask("unseek", "decline")
    assert "Ann declines the match offer." in await bob.ask()


async def test_other_terms_replace_a_challenge_and_the_same_accept_it(club):
    ann, bob = await club.guest("Ann"), await club.guest("Bob")
    await ann.ask("match Bob 5 0")
    assert "{Game" not in await bob.ask("match Ann 0 0")
    assert "Creating unrated untimed match." in await ann.ask("match Bob untimed")


async def test_a_challenge_goes_when_its_sender_does(club):
    ann, bob = await club.guest("Ann"), await club.guest("Bob")
    ann.send("match Bob", "quit")
    assert "Logging you out." in await ann.rest()
    assert "Challenge from Ann removed.\n\r<pr> 1" in await bob.ask()


@pytest.mark.parametrize(
    ("line", "error"),
    [
        ("match Ann", "You can't match yourself."),
        ("match Nobody", "Nobody is not logged in."),
        ("seek 5 0 bughouse", "No such category here: bughouse."),
        ("seek 1000 0", "more than 999"),
        ("seek 5 0 3 0", "time odds"),
        ("rematch", "You have not played"),
        ("res", "Ambiguous command. Matches: resign resume"),
        ("frobnicate 3", "frobnicate: Command not found."),
        ("room a/b", "A name has 1 to 40"),
        ("tell Ann caf\xe9", "unprintable"),
        ("tell Ann " + "x" * 401, "more than 400 characters"),
    ],
)
async def test_a_wrong_command_gets_a_clear_error(club, line, error):
    assert error in await (await club.guest("Ann")).ask(line)


async def test_every_command_has_help(club):
    ann = await club.guest("Ann")
    listing = (await ann.ask("help")).partition("these:")[2].partition("fics%")[0]
    names = listing.replace(",", " ").split()
    assert {"register", "room", "tournament", "takeback"} <= set(names)
    for name in names:
        usage, explanation = (await ann.ask(f"help {name}")).strip().split("\n\r")[:2]
        assert usage.startswith(f"Usage: {name}") and explanation.startswith("  ")


async def test_block_mode_frames_replies_and_not_news(club):
    ann = await club.guest("Ann")
    ann.send("iset block 1", "2 set style 12", "3 nonsense", "who", "4 draw", "5 tell Ann hi")
    heard = await ann.until("tells you: hi")
    assert "\x152\x16109\x16Style 12 set.\n\r\x17\n\rfics% " in heard
    for start in ("\x153\x16512\x16", "\x150\x16519\x16", "\x154\x16518\x16"):
        assert start in heard
    assert heard.endswith("\x155\x16132\x16(told Ann)\n\r\x17\n\rfics% \n\rAnn(U) tells you: hi")


async def test_the_first_in_a_room_waits_and_has_white_and_a_third_may_watch(club):
    ann, bob, eve = [await club.guest(name) for name in ("Ann", "Bob", "Eve")]
    assert "Ann is waiting for an opponent" in await ann.ask("room Friday night 10 5")
    assert "Creating: Ann (----) Bob (----) unrated blitz 10 5" in await bob.ask(
        "room friday  NIGHT"
    )
    assert "It is occupied by Ann and Bob." in await eve.ask("room Friday night")
    assert "now observing game 1" in await eve.ask("watch Friday night")
    await ann.ask("e4", "resign", "rematch")
    await bob.ask("rematch")
    assert "now observing game 1" in await eve.ask()


@pytest.mark.parametrize(
    ("ann_says", "bob_says", "next_game"),
    [("resign", "", "Ann vs. Bob"), ("", "resign", "Bob vs. Ann"), ("draw", "draw", "Bob vs. Ann")],
)
async def test_a_rematch_needs_both_and_gives_the_loser_white(club, ann_says, bob_says, next_game):
    ann, bob = await club.guest("Ann"), await club.guest("Bob")
    await ann.ask("room den")
    await bob.ask("room den")
    await play(ann, bob, "e4 e5")
    await ann.ask(ann_says)
    await bob.ask(bob_says)
    assert "Creating" not in await ann.ask("rematch", "rematch")
    assert f"({next_game}) Creating" in await bob.ask("rematch")


async def test_outside_a_room_a_rematch_swaps_colours(game):
    ann, bob = game
    await ann.ask("resign", "rematch")
    assert "(Bob vs. Ann) Creating" in await bob.ask("accept")


async def test_a_guest_who_leaves_a_room_forfeits_and_the_other_waits_again(club):
    ann, bob, eve = [await club.guest(name) for name in ("Ann", "Bob", "Eve")]
    await ann.ask("room den")
    await bob.ask("room den")
    await ann.ask("e4", "leave")
    heard = await bob.ask()
    assert "Ann forfeits by disconnection} 0-1" in heard
    assert "Ann has left." in heard and "Bob is waiting" in heard
    assert "(Bob vs. Eve)" in await eve.ask("room den")


async def test_an_account_that_leaves_a_room_adjourns_and_can_come_back(club):
    ann, bob = await club.member("Ann"), await club.guest("Bob")
    await ann.ask("room den")
    await bob.ask("room den")
    await play(ann, bob, "e4 e5")
    ann.send("quit")
    await bob.until("Ann lost connection; game adjourned} *", "Bob is waiting")
    ann = await club.member("Ann")
    reply = await ann.ask("room den")
    assert "(Ann vs. Bob) Continuing" in reply and boards(reply)[0][29] == "e5"


async def test_everyone_is_told_when_the_server_stops_and_the_game_resumes(club, game):
    idle = await club.guest("Eve")
    await club.restart()
    for terminal in game:
        assert "Game adjourned by server shutdown} *" in await terminal.rest()
    for terminal in (*game, idle):
        assert "The server is stopping." in await terminal.rest()
    ann, bob = await club.guest("Ann"), await club.guest("Bob")
    await ann.ask("resume")
    assert boards(await bob.ask("resume"))[0][29] == "e5"


async def test_a_house_engine_takes_a_challenge_but_no_takeback(club):
    engine = EngineSpec.parse("builtin")
    await club.restart(engines=(replace(engine, limits=Limits(depth=1)),) * 2)
    ann = await club.guest("Ann")
    assert "builtinA(C)" in await ann.ask("sought")
    for _ in range(2):
        assert "(Ann vs. builtin) Creating" in await ann.ask("match builtin 5 0 white")
        ann.send("e4")
        await ann.until("Ann builtin 1 5 0")
        assert "builtin declines the takeback request." in await ann.ask("takeback 2")
        assert "Ann resigns} 0-1" in await ann.ask("resign")


async def test_a_house_engine_that_dies_loses_that_game_only(club):
    await club.restart(engines=(replace(EngineSpec.parse("builtin"), limits=Limits(depth=1)),))
    ann = await club.guest("Ann")
    ann.send("match builtin 5 0 black")
    await ann.until("builtin Ann 1 5 0")
    club.lobby.games.by_number[1].manager.seats[True].engine.fail("crashed", Ending.DISCONNECTION)
    await ann.until("builtin forfeits by disconnection} 0-1")
    ann.send("match builtin 5 0 black")
    await ann.until("builtin Ann 1 5 0")


async def test_guests_in_a_room_can_adjourn_and_go_on_there(club):
    ann, bob = await club.guest("Ann"), await club.guest("Bob")
    await ann.ask("room den")
    await bob.ask("room den")
    await ann.ask("e4", "adjourn")
    assert "Game adjourned by mutual agreement" in await bob.ask("accept")
    assert "(Ann vs. Bob) Continuing" in await ann.ask("leave", "room den")
