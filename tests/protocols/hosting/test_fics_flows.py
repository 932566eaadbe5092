"""Two of our clients, over real sockets, in freechess.org's dialect as our server speaks it."""

from contextlib import closing
from dataclasses import replace

import psutil
import pytest

from knights.offers import Action, State
from knights.store import Store
from protocols.engines.guard import GUARD
from protocols.engines.spec import EngineSpec, Limits
from protocols.online.lobby import Wish
from tests.doubles import fics_flows as flows
from tests.doubles.fics import PASSWORD, Player, server_with_accounts

ENGINE = replace(EngineSpec.parse("builtin"), limits=Limits(depth=2))


@pytest.fixture
async def port(tmp_path, monkeypatch):
    async with server_with_accounts(tmp_path, monkeypatch) as server:
        yield server.port


@pytest.fixture
async def pair(port):
    async with (
        Player(port, "Ann", PASSWORD) as ann,
        Player(port, "bob", PASSWORD, timeseal=2) as bob,
    ):
        yield ann, bob
        assert ann.notices == bob.notices == []


@pytest.mark.parametrize(
    "flow",
    [
        flows.mate,
        flows.crossing_draws,
        flows.counter_offer_and_withdrawal,
        flows.seek_and_rematch,
        flows.fischer_random,
    ],
)
async def test_two_clients(pair, flow):
    await flow(*pair)


@pytest.mark.parametrize("sender", [0, 1], ids=["white", "black"])
async def test_every_offer_is_declined_and_then_accepted(pair, sender):
    await flows.every_offer(*pair, pair[sender])


async def test_a_resumed_game_goes_on_in_its_stored_record(pair):
    await flows.adjourn_reconnect_resume(*pair)
    with closing(Store()) as store:  # Both players share this home.
        records = [store.load(game_id).game for game_id in store.unfinished("fics")]
    assert [[ply.san for ply in game.plies] for game in records] == [pair[0].sans] * 2


async def test_an_onlooker_joins_mid_game_and_chat_stays_one_command(pair, port):
    async with Player(port) as onlooker:
        await flows.watch_and_talk(*pair, onlooker)


async def test_an_engine_mates_a_person(port):
    async with Player(port) as person, Player(port, engine=ENGINE) as engine:
        await flows.engine_game(person, engine)


async def test_an_engine_declines_a_takeback_and_accepts_a_rematch(port):
    async with Player(port) as person, Player(port, engine=ENGINE) as engine:
        person.session.challenge(engine.session.handle, Wish(color=True))
        await person.until(lambda: person.games)
        person.play("e4")
        await person.until(lambda: len(person.sans) == 2)
        undo = person.manager.offer(Action.UNDO)
        await person.until(lambda: undo.state is State.DECLINED)
        engine.manager.offer(Action.RESIGN)  # Its operator does so in its name.
        assert (await person.until(lambda: person.result)).score == "1-0"
        engine.client.session.accept_all = False
        person.manager.offer(Action.REMATCH)
        await person.until(lambda: len(person.games) == 2 and person.sans)


async def test_a_crashed_engine_is_started_again(port):
    async with Player(port) as person, Player(port, engine=ENGINE) as engine:
        person.session.challenge(engine.session.handle, Wish(color=True))
        await flows.started((person, engine), (0, 0))
        person.play("e4")
        await engine.until(lambda: len(engine.sans) == 2)
        psutil.Process(engine.client.engine.pid).kill()
        await person.until(lambda: len(person.sans) == 2)
        person.play("a3")
        await person.until(lambda: len(person.sans) == 4)


async def test_engines_are_off_while_a_person_plays_and_not_while_one_watches(port):
    async with Player(port, engine=ENGINE) as engine, Player(port, engine=ENGINE) as other:
        engine.session.challenge(other.session.handle, Wish())
        await engine.until(lambda: engine.games)
        async with Player(port) as person:
            person.session.observe(engine.session.handle)
            await person.until(lambda: person.games)
            assert not GUARD.refusal
    async with Player(port, "Cat") as cat, Player(port, "Dan") as dan:
        await flows.begin(cat, dan, "f3 e5 g4")
        assert GUARD.refusal
        await flows.play(cat, dan, "Qh4#")
        await cat.until(lambda: cat.result)
        await dan.until(lambda: dan.result)
        assert not GUARD.refusal
