import signal
import subprocess
import sys

import pexpect
import pytest

from knights.game.variant import CRAZYHOUSE, VARIANTS
from knights.store import Store
from tests.doubles.system import needs_pty

KNIGHTS = [sys.executable, "-m", "ui.cli"]
OTHERS = [variant for variant in VARIANTS if not variant.orthodox]


@pytest.mark.parametrize("variant", OTHERS, ids=lambda variant: variant.name)
@needs_pty
def test_a_game_against_builtin_survives_a_kill_and_resumes(variant):
    board = variant.board()
    first = board.san(min(board.legal_moves, key=str))
    arguments = ["play", "--text", "--variant", variant.title.upper(), "--level", "2"]
    game = pexpect.spawn(KNIGHTS[0], [*KNIGHTS[1:], *arguments], encoding="utf-8", timeout=60)
    game.sendline(first)
    game.expect(r"1\.\.\. \S+")
    game.kill(signal.SIGKILL)
    game.wait()
    board = Store().load(1).game.board
    assert (type(board), len(board.move_stack)) == (variant.board_class, 2)
    lines = f"resume\n{board.san(min(board.legal_moves, key=str))}\nquit\n"
    subprocess.run([*KNIGHTS, "resume", "--text"], input=lines, text=True, check=True, timeout=60)
    assert Store().load(1).game.board.move_stack[:3] == [
        *board.move_stack,
        min(board.legal_moves, key=str),
    ]


def test_the_text_board_says_the_rule_and_shows_the_pockets():
    lines = "e4\nd5\nexd5\nQxd5\np@e4\nboard\nquit\n"
    command = [
        *KNIGHTS,
        "play",
        "--text",
        "--variant",
        "zh",
        "--white",
        "human",
        "--black",
        "human",
    ]
    done = subprocess.run(command, input=lines, capture_output=True, text=True, timeout=60)
    assert "In hand: White -, Black P." in done.stdout
    assert f"Crazyhouse: {CRAZYHOUSE.rule}" in done.stdout
