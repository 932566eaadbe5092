import math

import chess
import pytest
from hypothesis import given
from hypothesis import strategies as st

from knights.game import Game, Terms
from knights.game.timecontrol import MINUTES, SECONDS, UNTIMED, Stage, TimeControl
from knights.manager import Manager
from knights.protocol import Protocol
from knights.text.errors import UsageError
from protocols.local import LocalProtocol
from tests.doubles.seats import Scene
from tests.doubles.timers import FakeTimers
from ui.wording.game import clock_face

MOVES = "a3 a6 b3 b6 c3 c6 d3 d6"


@pytest.mark.parametrize(
    ("control", "seconds", "white_clocks"),
    [
        ("60", 5, [55, 50, 45, 40]),
        ("60+2", 5, [57, 54, 51, 48]),
        ("60d3", 5, [58, 56, 54, 52]),
        ("60d3", 2, [60, 60, 60, 60]),
        ("2/60", 5, [55, 110, 105, 160]),
        ("2/60+1, 30+2", 5, [56, 82, 79, 76]),
        ("1/60, 2/20, 10", 5, [75, 70, 75, 70]),
        ("8/move", 5, [8, 8, 8, 8]),
        ("none", 5, [math.inf] * 4),
    ],
)
def test_time_left_after_each_move(control, seconds, white_clocks):
    scene = Scene("engine", "engine", clock=TimeControl.parse(control, SECONDS))
    scene.play(MOVES, seconds)
    assert [ply.clock for ply in scene.game.plies[::2]] == white_clocks


def test_a_delay_holds_the_dial_and_the_flag():
    scene = Scene("engine", "engine", clock=TimeControl.parse("10d5", SECONDS))
    scene.timers.advance(4)
    assert scene.manager.clock.left(chess.WHITE) == 10
    scene.timers.advance(10.5)
    assert scene.game.result is None
    scene.timers.advance(1)
    assert scene.game.result.score == "0-1"


def test_time_odds_and_a_persons_free_first_move():
    terms = Terms(white_clock=TimeControl.of(300, 3), black_clock=TimeControl.of(60))
    timers, person = FakeTimers(), LocalProtocol("Player")
    manager = Manager(Game(terms), person, Protocol("Engine"), timers)
    manager.start()
    timers.advance(1000)
    person.play(chess.Move.from_uci("e2e4"))
    timers.advance(10)
    assert [manager.clock.left(color) for color in chess.COLORS] == [300, 50]


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("5+3", "5 min + 3 s a move"),
        (" 5 | 3 ", "5 min + 3 s a move"),
        ("0.5", "30 s"),
        ("2:30+1", "2 min 30 s + 1 s a move"),
        ("90s", "1 min 30 s"),
        ("0+2", "2 s + 2 s a move"),
        ("5D2", "5 min with a delay of 2 s"),
        ("40/90+30 then 30+30", "90 min for 40 moves + 30 s a move, then 30 min + 30 s a move"),
        ("0.5/move", "0.5 s for each move"),
        ("72h/move", "3 days a move"),
        ("None", "no clock"),
    ],
)
def test_a_time_control_says_what_it_understood(text, words):
    assert str(TimeControl.parse(text, MINUTES)) == words


@pytest.mark.parametrize(
    "text", ["", "0", "-5", "5+", "2,5+1", "0/5", "nan", "1e9", "999999", "５"]
)
def test_a_bad_time_control_is_refused(text):
    with pytest.raises(UsageError):
        TimeControl.parse(text, MINUTES)


def test_the_pgn_tag_is_in_seconds():
    assert TimeControl((Stage(5400, moves=40), Stage(1800, 30))).pgn() == "40/5400:1800+30"
    assert UNTIMED.pgn() == "-"


@given(st.text("0123456789+/d:., sm", max_size=14), st.sampled_from([MINUTES, SECONDS]))
def test_any_text_is_refused_or_reads_back(text, unit):
    try:
        control = TimeControl.parse(text, unit)
    except UsageError:
        return
    assert TimeControl.parse(control.notation(unit), unit) == control


@pytest.mark.parametrize(
    ("seconds", "face"), [(-1, "0:00.0"), (9.99, "0:09.9"), (299.9, "4:59"), (5400, "1:30:00")]
)
def test_clock_face(seconds, face):
    assert clock_face(seconds) == face
