"""Knights' own client against the server, over real sockets.

Each offer and a reconnection are in tests/protocols/hosting/test_fics_flows.py.
"""

import chess
import pytest

from knights.game.result import Ending
from knights.offers import Action
from protocols.online.client import Timeouts
from protocols.online.events import Status
from tests.doubles import fics_flows as flows
from tests.doubles.fics import Player, Relay
from tests.doubles.server import PASSWORD
from tests.doubles.wiretap import Wiretap


@pytest.fixture
async def players(club):
    for name in ("Ann", "Bob"):
        terminal = await club.member(name)
        terminal.send("quit")
        await terminal.rest()
    async with (
        Player(club.port, "Ann", PASSWORD) as ann,
        Player(club.port, "Bob", PASSWORD, timeseal=2) as bob,
    ):
        yield ann, bob


async def test_a_room_with_a_rematch(club):
    async with Player(club.port, "Ann") as ann, Player(club.port, "Bob") as bob:
        ann.session.command("room den 3 2")
        await ann.until(lambda: any("is waiting" in str(line) for line in ann.lines))
        bob.session.command("room den")
        await flows.started((ann, bob), (0, 0))
        await flows.play(ann, bob, "f3 e5 g4 Qh4#")
        await flows.ended((ann, bob), Ending.CHECKMATE, "0-1")
        await flows.negotiate(ann, bob, Action.REMATCH, accept=False)
        await flows.negotiate(bob, ann, Action.REMATCH, accept=True)
        await flows.started((ann, bob), (1, 1))
        assert (ann.game.color, bob.game.color) == (chess.WHITE, chess.BLACK)
        await flows.play(ann, bob, "e4 e5")


@pytest.mark.parametrize("half_open", [False, True])
async def test_a_guests_tournament_game_carries_on_after_a_dropped_line(club, half_open):
    async with (
        Relay(club.port) as line,
        Player(club.port, "Ann") as ann,
        Player(line.port, "Bob") as bob,
    ):
        ann.session.command("tournament create Cup players 2")
        ann.session.command("tournament join")
        await ann.until(lambda: any("has joined" in str(line) for line in ann.lines))
        bob.session.command("tournament join")
        await flows.started((ann, bob), (0, 0))
        await flows.play(ann, bob, "e4 e5 Nf3")
        line.cut(half_open)
        line.mend()
        await bob.until(lambda: len(bob.games) == 2 and bob.sans == ["e4", "e5", "Nf3"])
        await flows.play(ann, bob, "Nc6 Bb5")


async def test_clients_come_back_to_a_restarted_server(club, players):
    ann, bob = players
    await flows.begin(ann, bob, "d4 d5 c4")
    await club.restart(port=club.port)
    for player in players:
        await player.until(lambda player=player: (Status.ONLINE, "") in player.statuses[2:])
    await flows.resume(ann, bob)
    await flows.play(ann, bob, "e6")
    assert ann.sans == ["d4", "d5", "c4", "e6"]


@pytest.mark.parametrize("lose", [Wiretap.cut, Wiretap.die])
async def test_an_entrant_dials_again_in_time_for_the_next_round(club, monkeypatch, lose):
    monkeypatch.setattr("protocols.fics.connection.SILENCE_IN_PLAY", 0.5)
    coach = await club.guest("Coach")
    patience = Timeouts(silence=600, first_retry=600, hurried_retry=0.01)
    async with Wiretap(club.port) as line, Player(line.port, "Ann", patience=patience) as ann:
        ann.client.club.watchers.append(lambda record: ann.changed())
        await ann.until(lambda: ann.client.club.online)
        await coach.ask("tournament create Cup", "tournament join Cup Ann")
        await ann.until(lambda: ann.client.club.own_tournament)
        earlier = ann.session
        lose(line)
        await ann.until(lambda: ann.client.status is Status.ONLINE and ann.session is not earlier)
