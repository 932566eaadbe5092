import pytest

from knights.lobby.names import plain_handle
from tests.doubles.server import PASSWORD, attempt, begin, play

LOOKUPS = [
    "who", "games", "sought", "allobservers", "finger PlayNf", "history PlayNf", "oldmoves PlayNf",
    "observe 2", "moves 2", "refresh 2", "tournament list", "tournament log Nf3",
    "tournament standings Nf3",
]  # fmt: skip


@pytest.fixture
async def ann(club):
    """She plays a rated game, and has a client that asks for all there is."""
    ann, bob = await club.member("Ann"), await club.member("Bob")
    await ann.ask("iset knights 1", "iset seekinfo 1")
    await begin(ann, bob, "Bob", "5 0 rated")
    await play(ann, bob, "e4 e5")
    return ann


async def advise(club):
    friend, other = await club.guest("PlayNf"), await club.guest("SeekNf")
    await friend.ask("observe Ann", "tournament create Nf3", "tournament announce Nf3 Nf3")
    await other.ask("seek 1 0")
    await begin(friend, await club.guest("Eve"), "Eve")
    await friend.ask("Nf3")
    await club.wait(1)


async def test_nothing_of_the_lobby_can_be_looked_up_during_a_rated_game(club, ann):
    await advise(club)
    for lookup in LOOKUPS:
        reply = await ann.ask(lookup)
        assert "cannot look that up" in reply and "Nf" not in reply, lookup
    assert "cannot" not in await ann.ask("finger", "finger bob", "moves", "refresh", "history")


async def test_what_was_held_back_comes_after_the_game(club, ann):
    await advise(club)
    assert "Nf" not in await ann.ask("iset seekinfo 1", "tournament follow Nf3")
    after = await ann.ask("resign")
    assert all(it in after for it in ('["member","PlayNf"', '["tournament","Nf3"', "w=SeekNf"))


async def test_a_rated_game_ends_the_watching_of_others(club, game):
    kim, lee = await club.member("Kim"), await club.member("Lee")
    await kim.ask("observe Ann")
    await begin(kim, lee, "Lee", "5 0 rated")
    await game[0].ask("Nf3")
    assert "Nf3" not in await kim.ask()


@pytest.mark.parametrize(("name", "copy"), [("Alex", "AIex"), ("Ian", "lan"), ("Tom", "Torn")])
async def test_a_name_that_passes_for_a_taken_one_is_refused(club, name, copy):
    await club.member(name)
    await club.restart()
    assert f"looks too much like {name}" in await attempt(club.port, copy, "")
    eve = await club.guest("Eve")
    assert f"looks too much like {name}" in await eve.ask(f"register {copy} {PASSWORD}")


async def test_a_shown_name_cannot_pass_for_a_handle_either(club):
    await club.guest("Alex")
    copy = await club.guest(plain_handle("A1ex"))
    assert "looks too much like Alex" in await copy.ask("name A1ex")


async def test_names_that_only_resemble_each_other_and_freed_ones_are_let_in(club):
    for name in ("Ian", "Lan", "Emil", "Emli", "All"):
        guest = await club.guest(name)
    guest.send("quit")
    await guest.rest()
    assert "Starting FICS session" in await attempt(club.port, "AII", "")


async def test_a_room_that_one_watches_tells_nothing_during_a_rated_game(club):
    kim, lee, eve = await club.member("Kim"), await club.member("Lee"), await club.guest("Eve")
    await eve.ask("room den")
    await kim.ask("watch den")
    await begin(kim, lee, "Lee", "5 0 rated")
    await (await club.guest("PlayNf")).ask("room den")
    assert "Nf" not in await kim.ask()
