"""A director's score reaches the player's own record, whenever they next log in."""

from contextlib import closing

from knights.store import Store
from protocols.fics.known_keys import remember_key
from tests.doubles.fics import LOOPBACK, PASSWORD, Player, server_with_accounts
from tests.doubles.server import Terminal


def scores():
    with closing(Store()) as store:
        return [
            store.load(each).game.result.score for each in range(1, store.last_played("fics") + 1)
        ]


async def first_round(server):
    """Ann wins it in the tournament "Cup", and logs out. Returns the director."""
    coach = await Terminal.login(server.port, "Coach")
    bob = await Terminal.login(server.port, "Bob", PASSWORD)
    async with Player(server.port, "Ann", PASSWORD) as ann:
        ann.client.club.watchers.append(lambda record: ann.changed())
        await ann.until(lambda: ann.client.club.online)
        orders = "create Cup", "join Cup Ann", "join Cup Bob", "start"
        await coach.ask(*(f"tournament {order}" for order in orders))
        await ann.until(lambda: ann.games)
        ann.play("e4")
        await bob.until("P/e2-e4")
        await bob.ask("e5", "resign")
        await ann.until(lambda: ann.result)
    bob.drop()
    return coach


async def test_a_correction_and_its_undoing_each_arrive_once(tmp_path, monkeypatch):
    async with server_with_accounts(tmp_path, monkeypatch) as server:
        coach = await first_round(server)
        for score in ("0-1", "1-0"):
            await coach.ask(f"tournament result Cup 1 Ann {score}")
            async with Player(server.port, "Ann", PASSWORD) as ann:
                (notice,) = await ann.until(lambda ann=ann: ann.notices)
            assert notice == f"The director has set the result of your game with Bob to {score}."
            assert scores() == [score]
        coach.drop()


async def test_a_namesake_in_another_season_leaves_the_old_record_alone(tmp_path, monkeypatch):
    async with server_with_accounts(tmp_path / "old", monkeypatch) as server:
        (await first_round(server)).drop()
        port = server.port
    remember_key(f"{LOOPBACK}:{port}", "")  # The new folder has another.
    async with server_with_accounts(tmp_path / "new", monkeypatch, port=port) as server:
        coach = await first_round(server)
        await coach.ask("tournament result Cup 1 Ann 0-1")
        async with Player(port, "Ann", PASSWORD) as ann:
            await ann.until(lambda: ann.notices)
        coach.drop()
    assert scores() == ["1-0", "0-1"]
