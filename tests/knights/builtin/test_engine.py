import random
import subprocess
import sys

import chess
import pytest

from knights.builtin.levels import LEVELS
from knights.builtin.pace import RESERVE, Pace
from knights.builtin.search import Search

QUEEN_UP = "4k3/pppp4/8/8/8/8/PPPP4/3QK3 w - - 0 1"


class Engine:
    def __init__(self):
        self.process = subprocess.Popen(
            [sys.executable, "-m", "knights.builtin"],
            stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True,
        )  # fmt: skip

    def send(self, *lines):
        print(*lines, sep="\n", file=self.process.stdin, flush=True)

    def until(self, start):
        lines = []
        for line in self.process.stdout:
            lines.append(line.strip())
            if line.startswith(start):
                return lines
        raise AssertionError(f"the engine ended after {lines}")

    def ask(self, *lines):
        self.send(*lines, "ping 1")
        return self.until("pong")[:-1]


@pytest.fixture
def engine():
    engine = Engine()
    with engine.process:
        yield engine


def test_it_announces_its_features(engine):
    [features] = engine.ask("xboard", "protover 2")
    for feature in ("ping=1", "usermove=1", "fischerandom", "Level -spin 10 1 10", "done=1"):
        assert feature in features


def test_it_finds_and_posts_mates_for_both_sides(engine):
    fen = "kbK5/pp6/1P6/8/8/8/8/R7 w - - 0 1"
    *_, thinking, move = engine.ask("new", "post", "sd 6", f"setboard {fen}", "go")
    assert (thinking.split()[1], move) == ("100002", "move a1a6")
    *_, thinking, _ = engine.ask("go")
    assert thinking.split()[1] == "-100001"


def test_with_a_depth_limit_it_always_plays_alike(engine):
    game = ("new", "sd 3", "usermove e2e4", "go", "go", "go")
    moves = engine.ask(*game)
    assert len(moves) == 4
    assert engine.ask(*game) == moves


def test_force_cancels_a_search_and_a_question_mark_ends_it(engine):
    engine.send("new", "post", "st 1000", "go")
    engine.until("2 ")
    assert not [line for line in engine.ask("force") if line.startswith("move")]
    engine.send("go")
    engine.until("2 ")
    assert engine.ask("?")[-1].startswith("move")


def test_the_end_of_input_ends_a_search_and_the_engine(engine):
    engine.send("new", "post", "st 1000", "go")
    engine.until("1 ")
    engine.process.stdin.close()
    assert engine.process.wait() == 0


def test_a_draw_is_accepted_only_by_the_side_that_wants_it(engine):
    assert engine.ask("new", "draw") == []
    assert engine.ask("new", f"setboard {QUEEN_UP}", "draw") == ["offer draw"]
    winning = engine.ask("new", "force", "sd 1", f"setboard {QUEEN_UP}", "draw", "go", "draw")
    assert "offer draw" not in winning


def test_a_draw_is_answered_during_a_search(engine):
    engine.send("new", "st 1000", f"setboard {QUEEN_UP}", "usermove a2a3", "draw")
    assert engine.until("offer draw") == ["offer draw"]


def test_it_castles_in_chess960(engine):
    fen = "2rkr3/2p1p3/8/8/8/8/8/RK6 w A - 0 1"
    lines = engine.ask("new", "variant fischerandom", "force", "sd 2", f"setboard {fen}", "go")
    assert lines[-1].startswith("move")
    assert engine.ask("force", "undo", "usermove O-O-O", "go") == ["1-0 {Checkmate}"]


def test_bad_commands_are_answered_and_change_nothing(engine):
    assert engine.ask("new", "usermove e2e5", "sd x", "option Level=11", "dance", "undo") == [
        "Illegal move: e2e5",
        "Error (bad argument): sd x",
        "Error (bad argument): option Level=11",
        "Error (unknown command): dance",
        "Error (no move to take back): undo",
    ]


@pytest.mark.parametrize("level", ["0 0:02 0.05", "40 1 0", "1 0:03 0", "0 0:01 10"])
def test_spending_every_allowance_never_touches_the_reserve(level):
    pace = Pace.from_level(level)
    for made in range(300):
        pace.spend(pace.allowance(made, False)[1], made)
        assert pace.left >= min(RESERVE, pace.base / 2)


@pytest.mark.parametrize(
    ("pace", "left", "least"),
    [
        (Pace(per_move=0.24), 0.3, 0.15),
        (Pace(per_move=0), 0.3, 0.15),
        (Pace(per_move=0.04), 0.05, 0.025),
        (Pace.from_level("0 0:01 0.06"), 0.3, 0.04),
        (Pace.from_level("0 0:00 0.05"), 0.5, 0.04),
    ],
)
def test_a_short_clock_still_leaves_time_to_think(pace, left, least):
    pace.set_left(left)
    assert least <= pace.allowance(0, False)[1] <= left * 2 / 3


def play(board, levels, depth, chance):
    while not board.is_game_over(claim_draw=False) and board.ply() < 200:
        search = Search(board, LEVELS[levels[board.turn]], chance, lambda: None)
        board.push(list(search.deepen(depth))[-1].moves[0])
    return board.result()


def test_a_middle_level_beats_the_first():
    assert play(chess.Board(), {chess.WHITE: 1, chess.BLACK: 5}, 9, random.Random(1)) == "0-1"


@pytest.mark.parametrize("piece", "QR")
def test_it_mates_a_bare_king(piece):
    board = chess.Board(f"8/8/8/4k3/8/8/8/1{piece}2K3 w - - 0 1")
    assert play(board, {chess.WHITE: 10, chess.BLACK: 10}, 3, random.Random(1)) == "1-0"
