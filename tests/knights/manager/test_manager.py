import chess
import pytest

from knights.game.result import Ending, Result
from knights.game.timecontrol import Stage, TimeControl
from knights.offers import Action, State
from knights.offers.reasons import MoveRefusal
from knights.protocol import Fault
from knights.text.errors import BusyError, KnightsError
from tests.doubles.seats import Raiser, Scene
from tests.doubles.timers import Bug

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


def test_a_mate_gets_its_result_although_an_observer_raises():
    scene, raiser = Scene("local", "engine"), Raiser()
    scene.manager.unwatch(scene.app)
    scene.manager.watch(raiser)
    scene.manager.watch(scene.app)
    scene.play("f3 e5 g4 Qh4#")
    assert [result.score for result in scene.app.results] == ["0-1"]
    scene.timers.advance(0)
    assert len(scene.timers.bugs) == raiser.raised > 0


def fail(*arguments):
    raise Bug


def test_a_seat_that_raises_at_its_turn_pauses_the_game_and_forfeits_nothing():
    scene = Scene("engine", "engine", forfeits=True)
    scene.black.take_turn = fail
    scene.play("e4")
    assert (scene.manager.paused, scene.game.result, len(scene.app.faults)) == (True, None, 1)


def test_an_offer_to_a_seat_that_raises_gets_an_answer():
    scene = Scene("local", "network")
    scene.black.make_offer = fail
    assert scene.manager.offer(Action.DRAW).state is State.DECLINED


@pytest.mark.parametrize("seats", [("local", "engine"), ("local", "server"), ("engine", "server")])
def test_the_application_cannot_answer_its_own_offer(seats):
    scene = Scene(*seats)
    offer = scene.manager.offer(Action.DRAW)
    offer.accept()
    offer.decline()
    assert (offer.state, offer.answered, scene.game.result) == (State.PENDING, False, None)


def test_added_time_outlives_a_takeback_and_a_redo():
    scene = Scene("local", "engine", clock=TimeControl.of(60))
    scene.play("e4 e5", seconds=5)
    scene.manager.add_time(chess.WHITE, 30)
    scene.play("d4 d5", seconds=10)
    scene.manager.add_time(chess.BLACK, 7)
    clock = scene.manager.clock
    scene.manager.offer(Action.UNDO, plies=4)
    assert [clock.left(color) for color in chess.COLORS] == [90, 67]
    scene.manager.offer(Action.REDO, plies=4)
    assert [clock.left(color) for color in chess.COLORS] == [75, 52]


class LockedStore:
    locked = True
    plies = 0

    def __call__(self, manager):
        if self.locked and not manager.closed:
            raise BusyError("the store is locked")
        self.plies = len(manager.game.plies)


def test_a_move_waits_unseen_for_a_locked_store_at_no_cost_in_time():
    store = LockedStore()
    scene = Scene("local", "engine", clock=TimeControl.of(5), keeper=store)
    scene.play("e4", seconds=2)
    scene.timers.advance(8)
    scene.manager.move(scene.white, chess.Move.from_uci("d2d4"))
    assert (scene.moves, scene.white.refusals) == ("", [MoveRefusal.IN_FLIGHT])
    store.locked = False
    scene.timers.advance(0.02)
    assert (scene.moves, store.plies, scene.black.turns, scene.app.faults) == ("e4", 1, 1, [])
    assert scene.manager.clock.left(chess.WHITE) == 3


def test_a_store_that_stays_locked_pauses_the_game_and_says_why():
    scene = Scene("local", "engine", "e4", keeper=LockedStore())
    scene.timers.advance(11)
    assert (scene.manager.paused, scene.white.refusals) == (True, [MoveRefusal.NOT_STORED])
    assert [fault.message for fault in scene.app.faults] == ["the store is locked"]


def test_closing_stores_a_move_that_was_waiting():
    store = LockedStore()
    scene = Scene("local", "engine", "e4", keeper=store)
    scene.manager.close()
    assert (store.plies, scene.black.turns, scene.timers.waiting) == (1, 0, [])


def test_a_result_is_stored_once_the_store_is_free():
    results = []

    def keeper(manager):
        store(manager)
        results.append(manager.game.result)

    store = LockedStore()
    scene = Scene("local", "engine", keeper=keeper)
    scene.manager.offer(Action.RESIGN)
    scene.timers.advance(60)
    store.locked = False
    scene.timers.advance(6)
    assert [result.score for result in results] == ["0-1"]


def test_a_host_cannot_overrule_a_server():
    scene = Scene("local", "server")
    scene.manager.adjudicate(Result(Ending.ADJUDICATION))
    scene.manager.set_paused(True)
    assert (scene.game.result, scene.manager.paused) == (None, False)
