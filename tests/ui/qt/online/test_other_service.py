"""The page with a service that has no console or list of seeks, but claims and several games."""

import asyncio

import chess
import pytest

from knights.game import Game, Terms
from knights.game.timecontrol import TimeControl
from knights.game.variant import STANDARD
from knights.manager import Manager
from knights.text.errors import UsageError
from protocols.local import LocalProtocol
from protocols.loop import RealTimers
from protocols.online.client import OnlineClient
from protocols.online.errors import Dropped
from protocols.online.game import OnlineGame, OpponentSeat
from protocols.online.lobby import OnlineChallenge, OnlineLobby, OnlineTerms
from protocols.online.session import Capability, OnlineSession
from tests.doubles.window import finish, press
from ui.qt.online.server_view import ServerView

BY_POST = OnlineTerms(0, 0, True, STANDARD, "correspondence", days=3)


class PlainSession(OnlineSession):
    handle, guest, variants, games = "ann", False, (STANDARD,), ()
    challenges = (OnlineChallenge("eve", 1700, True, BY_POST),)

    def __init__(self):
        self.lobby, self.calls = OnlineLobby(), []

    def seek(self, *arguments, **options):
        self.calls.append((*arguments, *options.values()))

    unseek = challenge = accept = decline = withdraw = say = claim = seek


class PlainClient(OnlineClient):
    capabilities = Capability.CLAIMS | Capability.SEVERAL_GAMES | Capability.CORRESPONDENCE

    async def _log_in(self):
        self._session, self._left = PlainSession(), asyncio.Event()

    async def _follow(self):
        await self._left.wait()
        raise Dropped("closed")

    def _say_goodbye(self, on_purpose):
        self._left.set()

    def _hang_up(self):
        pass

    async def _acquire(self):
        pass

    _release = _acquire


@pytest.fixture
def view(window):
    view = ServerView(window, lambda listener: PlainClient("chess.example", listener))
    finish(view.client.connect())
    view.resize(1200, 720)
    view.show()
    yield view
    finish(view.client.close())
    view.close()


def game_against(name):
    clock, opponent = TimeControl.of(600, 0), OpponentSeat(name)
    game = Game(Terms.of(chess.Board(), clock, clock))
    manager = Manager(game, LocalProtocol("ann"), opponent, RealTimers(), arbiter=opponent.mirror)
    terms = OnlineTerms(10, 0, True, STANDARD, "rapid")
    return OnlineGame(f"id-{name}", manager, terms, (1500, 1600), chess.WHITE)


def test_what_the_service_lacks_is_hidden_and_refused(view):
    assert view.wish.isVisible() and not (view.finder.isVisible() or view.talk.isVisible())
    (question,) = view.invitations.questions.values()
    assert question.text.text() == "eve (1700) challenges you: rated correspondence, 3 days a move"
    with pytest.raises(UsageError, match="cannot do that"):
        view.client.session.command("who")


def test_each_of_several_games_has_a_tab_and_a_claim_names_its_game(view):
    games = [game_against("bob"), game_against("cat")]
    for game in games:
        view.on_game(game)
    assert [pane.game for pane in view.panes] == games
    assert view.pane.game is games[0]  # Its clock runs.
    view.tabs.setCurrentWidget(view.panes[1])
    view.on_absence(games[1], "cat", 10)
    assert not (view.pane.more_time.isVisible() or view.pane.claim.isEnabled())
    view.on_absence(games[1], "cat", 0)
    press(view.pane.claim)
    assert view.client.session.calls == [(games[1], True)]
