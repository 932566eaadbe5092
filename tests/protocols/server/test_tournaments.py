import asyncio
import io

import chess.pgn

from knights.lobby.services import WaitLimits
from tests.doubles.server import PlayingBot, ScriptedBot, attempt, boards, play


def games_in(text):
    file = io.StringIO(text)
    return list(iter(lambda: chess.pgn.read_game(file), None))


async def started(club, join=None):
    """Ann and Bob in a tournament's one game, after 1. e4 e5."""
    ann, bob = [await (join or club.member)(name) for name in ("Ann", "Bob")]
    await ann.ask("tournament create Cup 5 0", "tournament join")
    await bob.ask("tournament join cup")
    ann.send("tournament start")
    await ann.until("(Ann vs. Bob) Creating")
    await play(ann, bob, "e4 e5")
    return ann, bob


async def test_four_bots_play_a_round_robin_while_one_drops_out_and_returns(club):
    ann = await club.guest("Ann")
    await ann.ask("tournament create Cup roundrobin 10 0 players 4 bots")
    bots = [PlayingBot("01 Alpha", 1), PlayingBot("Beta"), PlayingBot("Gamma"), PlayingBot("Delta")]
    *steady, dropper = bots
    running = [asyncio.create_task(bot.run(club.bot_port)) for bot in steady]
    await dropper.run(club.bot_port, drop_at_ply=6)
    for version in (1, 2):
        impostor = PlayingBot("Delta", version)
        await impostor.run(club.bot_port)
        assert impostor.called("error") == [["Name already in use: Delta"]]
    await asyncio.gather(dropper.run(club.bot_port), *running)

    assert dropper.called("setRuleKind") == [["Chess-Tournament"]] * 2
    assert len(dropper.called("setPosition")[0]) in (7, 8)
    assert [len(bot.called("closeGame")) for bot in bots] == [3] * 4
    assert not any(bot.called("error") or bot.called("getLobbyAction") for bot in bots)
    assert "4 entered, finished." in await ann.ask("tournament standings")
    tournament = club.lobby.entries.find("Cup")
    assert sum(row.points for row in tournament.standings()) == 6
    await club.server.stop()
    games = games_in(club.server.pgn_path(tournament).read_text())
    assert len({frozenset((game.headers["White"], game.headers["Black"])) for game in games}) == 6
    assert all(game.end().board().result() == game.headers["Result"] != "*" for game in games)


async def test_a_version_1_bot_forfeits_its_game_and_rejoins_by_name(club):
    await (await club.guest("Ann")).ask("tournament create Cup players 3 bots")
    old, *others = [PlayingBot(name, 1) for name in ("Old", "Beta", "Gamma")]
    running = [asyncio.create_task(bot.run(club.bot_port)) for bot in others]
    await old.run(club.bot_port, drop_at_ply=2)
    while not any(" - " in line and line.endswith(("1-0.", "0-1.")) for line in club.reports):
        await asyncio.sleep(0)
    await asyncio.gather(old.run(club.bot_port), *running)
    assert len(old.called("openGame")) == 2 and len(old.called("closeGame")) == 1
    late = await ScriptedBot.open(club.bot_port)
    assert await late.expect("setRuleKind", "false") == ["Chess-Lobby"]


async def test_people_and_a_lobby_bot_play_a_swiss(club):
    ann, bob = await club.guest("Ann"), await club.guest("Bob")
    bot = await ScriptedBot.enter(club.bot_port, "Robot")
    await bot.expect("waitingPlayersChanged")
    await ann.ask("tournament create Open swiss rounds 1 3+2", "tournament join Open")
    await bob.ask("tournament join")
    assert "Only Ann" in await bob.ask("tournament start")
    ann.send("tournament join Open Robot", "tournament start")
    await bob.until("Round 1: Ann - Bob, Robot has a bye.", "Creating")
    for line in ("abort", "adjourn", "pause"):
        assert f"cannot {line} a tournament game" in await bob.ask(line)
    ann.send("e4", "resign")
    await ann.until("finished.", "1  Bob ", "1  Robot ", "3  Ann ")
    pgn = (await ann.ask("tournament pgn Open")).partition("[Event")[2].partition("fics%")[0]
    (game,) = games_in("[Event" + pgn.replace("\r", ""))
    assert (game.headers["Event"], game.headers["Result"]) == ("Open", "0-1")


async def test_an_account_returns_to_its_game(club):
    ann, bob = await started(club)
    await bob.ask("draw")
    ann.drop()
    await bob.until("Ann has lost the connection, and has 600 seconds to come back.")
    ann = await club.member("Ann")
    await bob.until("Ann is back.")
    assert boards(await ann.ask("refresh"))[-1][29] == "e5"
    assert "Game drawn by mutual agreement" in await ann.ask("accept")


async def test_an_account_that_stays_away_forfeits(club):
    await club.restart(patience=WaitLimits(for_absent=0.05))
    ann, bob = await started(club)
    ann.drop()
    await bob.until("Ann forfeits by disconnection} 0-1", "finished.")


async def test_a_guest_who_quits_loses_the_game(club):
    ann, bob = await started(club, club.guest)
    ann.send("quit")
    await bob.until("Ann forfeits by disconnection} 0-1")


async def test_a_guest_returns_to_a_game_whose_clock_ran_meanwhile(club):
    ann, bob = await started(club, club.guest)
    ann.drop()
    await bob.until("Ann has lost the connection")
    await club.wait(100)
    ann = await club.guest("Ann")
    await bob.until("Ann is back.")
    assert 100_000 < int(boards(await ann.ask("Nf3"))[-1][24]) <= 200_000


async def test_guests_keep_their_game_and_their_tournament_over_a_restart(club):
    await started(club, club.guest)
    await (await club.guest("Eve")).ask("tournament create Later")
    await club.restart()
    joe = await club.guest("Joe")
    for name in ("Ann", "Eve"):
        assert "Invalid password" in await attempt(club.port, name, "")
        assert "is taken" in await joe.ask(f"register {name} secret-word")
    assert "Only Eve" in await joe.ask("tournament cancel Later")
    assert "cancelled" in await (await club.guest("Eve")).ask("tournament cancel Later")
    ann, bob = await club.guest("Ann"), await club.guest("Bob")
    await ann.until("(Ann vs. Bob) Continuing", "P/e7-e5")
    await play(ann, bob, "Nf3")


async def test_a_player_who_does_not_come_loses_by_forfeit(club):
    await club.restart(patience=WaitLimits(for_absent=0.05))
    ann, bob = await club.member("Ann"), await club.member("Bob")
    await ann.ask("tournament create Cup", "tournament join")
    bob.send("tournament join", "quit")
    await bob.rest()
    ann.send("tournament start")
    await ann.until("Ann - Bob 1-0 by forfeit.", "finished.")
    assert "{1-0 by forfeit} 1-0" in await ann.ask("tournament pgn")


async def test_withdrawing_loses_the_remaining_games(club):
    ann, bob = await started(club)
    assert "Only Ann" in await bob.ask("tournament leave Cup Ann")
    bob.send("tournament leave")
    await ann.until("Bob has withdrawn.", "} 1-0", "finished.")


async def test_a_tournament_goes_on_after_a_restart(club):
    await started(club)
    await club.restart()
    ann = await club.member("Ann")
    assert "while you are in tournament Cup" in await ann.ask("seek")
    bob = await club.member("Bob")
    await ann.until("(Ann vs. Bob) Continuing", "P/e7-e5")
    await bob.ask("resign")
    await ann.until("Ann - Bob 1-0.", "finished.")


async def test_a_score_that_a_crash_forestalled_is_found_in_its_game(club):
    ann, _ = await started(club)
    ann.send("resign")
    await ann.until("finished.")
    database = club.lobby.records.store.database
    database.executescript(
        "UPDATE fixtures SET score = NULL; UPDATE tournaments SET stage = 'running'"
    )
    await club.restart()
    ann = await club.member("Ann")
    while "finished." not in (standings := await ann.ask("tournament standings Cup")):
        pass
    assert "1  Bob                   1.0" in standings
