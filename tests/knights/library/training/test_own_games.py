import chess
import pytest

from knights.game import Game
from knights.library.indexer import catch_up
from knights.library.library import Library
from knights.library.player import You
from knights.library.profile import ClockKind, PlayerProfile, clock_kind
from knights.library.repair import repair_games
from knights.library.training.mistakes import GamePhase
from knights.library.training.trainer import Trainer
from knights.manager import Manager
from knights.store import Store
from knights.store.recorder import Recorder
from protocols.local import LocalProtocol
from tests.doubles.library import DRAWN, SCHOLAR, play, take_in
from tests.doubles.timers import FakeTimers
from tests.doubles.training import DAY, REVIEWED, Calendar


@pytest.fixture
def library():
    library = Library(Store())
    take_in(library, REVIEWED + SCHOLAR + DRAWN + '[White "Müller, Zoë Ann"]\n\n1. e4 1-0\n')
    return library


def collect(you, library):
    return dict(you.findings(library, you.games(library)))


def test_a_name_matches_in_any_order_but_not_in_part(training, library):
    sides = You(training, "zoe muller").games(library)
    assert {game.id: color for game, color in sides} == {1: False, 2: True, 3: False}
    assert You(training, "Müller").games(library) == You(training, "").games(library) == []


@pytest.mark.parametrize(
    ("seating", "colors"),
    [
        ({"white": {"engine": "builtin"}, "black": None}, [chess.BLACK]),
        ({"white": None, "black": None}, []),
        ({"white": {"engine": "a"}, "black": {"engine": "b"}}, []),
        ({"handle": "ada"}, [chess.WHITE]),
        ({"handle": "ada", "engine": True}, []),
    ],
)
def test_in_a_game_played_here_you_are_the_person(training, seating, colors):
    store, seats = Store(), (LocalProtocol("Ada"), LocalProtocol("Ben"))
    manager = Manager(Game(), *seats, FakeTimers(), keeper=Recorder(store, "local", seating))
    manager.start()
    play(manager, "e4")
    assert [side.color for side in You(training, "").games(Library(store))] == colors


def test_only_your_own_mistakes_are_trained_and_leave_with_the_name(training, library):
    you = You(training, "Ann Adams")
    collect(you, library)
    assert Trainer(training).next() is None
    you = You(training, "")
    you.claim("Zoë Müller")
    collect(you, library)
    assert Trainer(training).next().lines[0][0].uci() == "g7g6"
    you.disown("muller, zoe")
    assert Trainer(training).next() is None


def test_a_mistake_outlives_its_game_and_comes_back_less_and_less_often(training, library):
    collect(You(training, "Zoë Müller"), library)
    library.delete([1])
    repair_games()
    calendar, days = Calendar(), []
    trainer = Trainer(training, calendar)
    for day in range(30):
        if attempt := trainer.next():
            attempt.play(attempt.lines[0][0])
            days.append(day)
        calendar.time += DAY
    assert len(days) == 3 and days[1] == 2 and days[2] - days[1] > 4


def test_a_removed_mistake_stays_away(training, library):
    you, trainer = You(training, "Zoë Müller"), Trainer(training)
    collect(you, library)
    trainer.next()
    trainer.drop()
    collect(you, library)
    assert trainer.next() is None


def test_a_profile_is_from_the_players_own_side(training, library):
    catch_up(library)
    you = You(training, "Zoë Müller")
    profile = PlayerProfile(you.games(library), collect(you, library))
    assert {color: line.percent for color, line in profile.colors.items()} == {True: 100, False: 25}
    assert {year: line.games for year, line in profile.periods.items()} == {"1999": 1, "2024": 2}
    assert profile.clocks[ClockKind.BLITZ].losses == 1
    assert profile.openings[chess.WHITE, "Bishop's Opening"].wins == 1
    assert profile.phases[GamePhase.OPENING] == (3, 0, 1)
    assert 10 < profile.total.accuracy < 60


@pytest.mark.parametrize(
    ("tag", "kind"),
    [("60+1", "BULLET"), ("600", "RAPID"), ("40/7200:3600", "CLASSICAL"), ("40/120", "BULLET"),
     ("1/86400", "CORRESPONDENCE"), ("-", "NONE"), ("", "UNKNOWN"), ("?", "UNKNOWN")],
)  # fmt: skip
def test_clocks_are_grouped_by_the_time_for_forty_moves(tag, kind):
    assert clock_kind(tag).name == kind
