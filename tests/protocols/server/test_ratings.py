from tests.doubles.server import begin, play


async def test_a_rated_seek_is_for_accounts_and_its_game_changes_both_ratings(club):
    ann, bob, eve = await club.member("Ann"), await club.member("Bob"), await club.guest("Eve")
    await ann.ask("seek 5 0 rated white", "seek 3 0 rated 1600-1900")
    assert "without an account" in await eve.ask("play 1")
    assert "outside its range" in await bob.ask("play 2")
    assert "matches" not in await bob.ask("seek 5 0 unrated")
    assert "Ann (1500) Bob (1500) rated blitz" in await bob.ask("seek 5 0 rated")
    await play(ann, bob, "e4 e5")
    assert "Only spectators hear" in await eve.ask("observe Ann", "kibitz Nf3")
    assert "Ann (1500) vs. Bob (1500)" in await eve.ask("moves")
    ended = await ann.ask("resign")
    assert "Nf3" not in ended
    assert "Ann goes from 1500 to 1338" in ended and "Bob goes from 1500 to 1662" in ended
    assert "Ann (1500) vs. Bob (1500)" in await eve.ask("oldmoves Ann")
    assert "- 1500 W 1500 Bob" in await eve.ask("history Ann")


async def test_quitting_a_rated_game_does_not_spare_the_rating(club):
    ann, bob = await club.member("Ann"), await club.member("Bob")
    await begin(ann, bob, "Bob", "5 0 rated")
    await play(ann, bob, "e4 e5")
    ann.send("quit")
    await bob.until("Bob goes from 1500 to 1662")


async def test_casual_and_unplayed_games_change_nothing(club):
    ann, bob = await club.member("Ann"), await club.member("Bob")
    await begin(ann, bob, "Bob", "5 0 unrated")
    await play(ann, bob, "e4 e5")
    await ann.ask("resign")
    await begin(ann, bob, "Bob", "5 0 rated")
    await ann.ask("e4", "resign")
    await club.restart()
    assert not club.lobby.ratings.all_of("Ann")


async def test_an_adjourned_game_stays_rated_and_a_crash_loses_no_rating(club):
    ann, bob = await club.member("Ann"), await club.member("Bob")
    await begin(ann, bob, "Bob", "5 0 rated atomic")
    await play(ann, bob, "e4 e5")
    await club.restart()
    ann, bob = await club.member("Ann"), await club.member("Bob")
    await ann.ask("resume")
    assert "Continuing rated atomic" in await bob.ask("accept", "resign")
    club.lobby.records.store.database.executescript("DELETE FROM ratings; DELETE FROM rated_games")
    await club.restart()
    assert "Rating in atomic: 1662" in await (await club.member("Ann")).ask("finger")
