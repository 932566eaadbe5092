import chess
import pytest

from knights.game.result import Ending, Result
from knights.game.timecontrol import Stage, TimeControl
from knights.offers import Action
from knights.protocol import Fault
from knights.text.errors import KnightsError
from tests.doubles.seats import Scene

E4 = chess.Move.from_uci("e2e4")
SHUFFLE = "Nf3 Nf6 Ng1 Ng8 "


@pytest.mark.parametrize(
    ("fen", "moves", "ending"),
    [
        ("7k/8/6K1/5Q2/8/8/8/8 w - - 0 1", "Qf7", Ending.STALEMATE),
        ("7k/8/8/8/8/8/r7/KN6 w - - 0 1", "Kxa2", Ending.INSUFFICIENT_MATERIAL),
        ("7k/8/8/8/8/8/8/KR6 w - - 99 90", "Rb2", Ending.FIFTY_MOVES),
        ("7k/8/6K1/8/8/8/8/R7 w - - 99 90", "Ra8#", Ending.CHECKMATE),
        (chess.STARTING_FEN, SHUFFLE * 2, Ending.REPETITION),
        ("R6k/8/6K1/8/8/8/8/8 b - - 0 1", "", Ending.CHECKMATE),
    ],
)
def test_the_rules_end_a_game_against_an_engine(fen, moves, ending):
    assert Scene("local", "engine", moves, fen=fen).game.result.ending is ending


def test_between_people_repetition_waits_for_the_fifth_time():
    scene = Scene("local", "local", SHUFFLE * 3)
    assert scene.game.result is None
    scene.play(SHUFFLE)
    assert scene.game.result.ending is Ending.REPETITION


def test_the_same_squares_with_other_rights_are_no_repetition():
    scene = Scene("local", "engine", "Nf3 Nf6 Rg1 Rg8 Rh1 Rh8 Rg1 Rg8 Rh1 Rh8")
    assert scene.game.result is None


def test_moves_out_of_turn_or_against_the_rules_are_refused():
    scene = Scene("local", "network")
    scene.manager.move(scene.black, E4)
    scene.manager.move(scene.white, chess.Move.from_uci("e2e5"))
    assert scene.black.refusals == ["it is not your move"]
    assert scene.white.refusals == ["it is not legal"]
    assert scene.moves == ""


@pytest.mark.parametrize(
    ("fen", "score"),
    [("4k2r/8/8/8/8/8/8/R3K3 w - - 0 1", "0-1"), ("4k3/8/8/8/8/8/8/R3K3 w - - 0 1", "1/2-1/2")],
)
def test_a_flag_loses_unless_the_opponent_cannot_mate(fen, score):
    scene = Scene("local", "engine", fen=fen, clock=TimeControl.of(5))
    scene.timers.advance(4.99)
    assert scene.game.result is None
    scene.timers.advance(0.02)
    assert (scene.game.result.ending, scene.game.result.score) == (Ending.FLAG, score)


def test_an_overrun_within_the_margin_stays_as_debt():
    scene = Scene("engine", "engine", clock=TimeControl((Stage(5, 1),), margin=2))
    scene.play("e4", seconds=6.5)
    assert scene.game.plies[0].clock == -0.5


def test_lag_is_not_charged_and_the_flag_waits_for_it():
    scene = Scene("network", "network", "e4", clock=TimeControl.of(5))
    scene.white.grace = 2
    scene.play("e5")
    scene.timers.advance(6)
    scene.manager.move(scene.white, chess.Move.from_uci("d2d4"), lag=1.5)
    assert (scene.game.result, scene.game.plies[-1].clock) == (None, 0.5)


def test_added_time_moves_the_flag():
    scene = Scene("network", "network", clock=TimeControl.of(5))
    scene.manager.add_time(chess.WHITE, 10)
    scene.timers.advance(14)
    assert scene.game.result is None
    scene.timers.advance(2)
    assert scene.game.result.ending is Ending.FLAG


def test_a_clock_runs_only_once_its_seat_is_thinking():
    scene = Scene("local", "engine", clock=TimeControl.of(5))
    scene.black.take_turn = lambda: False
    scene.play("e4")
    scene.timers.advance(60)
    scene.manager.start_clock(scene.black)
    scene.play("e5", seconds=2)
    assert scene.game.plies[-1].clock == 3


def test_seats_that_answer_from_inside_a_call_play_a_whole_game():
    scene = Scene("engine", "engine")
    for seat in (scene.white, scene.black):
        seat.take_turn = lambda seat=seat: scene.manager.move(
            seat, next(iter(scene.game.board.legal_moves))
        )
    scene.play("e4")
    assert scene.game.result
    assert scene.app.board == scene.game.board


def test_a_move_queued_behind_a_takeback_is_stale():
    scene = Scene("local", "engine", "e4 e5 d4")

    def undo_and_move():
        scene.white.take_turn = lambda: True
        scene.manager.offer(Action.UNDO)
        scene.manager.move(scene.white, chess.Move.from_uci("a2a3"))

    scene.white.take_turn = undo_and_move
    scene.play("d5")
    assert scene.moves == "e4 e5"


def test_a_move_is_stored_before_it_is_announced():
    seen = []
    scene = Scene(
        "local", "local", keeper=lambda m: seen.append((len(m.game.plies), scene.app.board.ply()))
    )
    scene.play("e4")
    assert seen == [(1, 0)]


def test_a_move_that_cannot_be_stored_is_not_shown():
    full = [True]

    def full_disk(manager):
        if full:
            raise KnightsError("the disk is full")

    scene = Scene("local", "local", keeper=full_disk)
    scene.play("e4")
    assert (scene.moves, scene.app.board.ply(), scene.manager.paused) == ("", 0, True)
    assert [fault.message for fault in scene.app.faults] == ["the disk is full"]
    full.clear()
    scene.manager.offer(Action.RESUME)
    scene.play("d4")
    assert scene.moves == "d4"


def test_a_failing_seat_pauses_the_game_or_forfeits_it():
    friendly, match = Scene("local", "engine"), Scene("engine", "engine", forfeits=True)
    for scene in (friendly, match):
        scene.manager.report_fault(scene.black, Fault("gone"))
    assert (friendly.manager.paused, friendly.game.result) == (True, None)
    assert match.game.result == Result(Ending.DISCONNECTION, chess.WHITE, chess.BLACK)


def test_a_referee_adjudicates_before_the_opponent_is_asked():
    scene = Scene("engine", "engine", "e4", referee=lambda game: Result(Ending.ADJUDICATION))
    assert (scene.game.result.score, scene.black.turns) == ("1/2-1/2", 0)


def test_with_a_server_a_move_takes_effect_only_when_it_says_so():
    scene = Scene("local", "server", "e4", clock=TimeControl.of(5))
    scene.timers.advance(60)
    assert (scene.moves, scene.black.calls, scene.game.result) == ("", [("move", E4)], None)
