import signal
import subprocess
import sys
import time

import pytest

from protocols.system.awake import SHORTEST_STOP
from tests.doubles.system import needs_signals

# White has less time than the test stops it for, and moves when it is told to.
GAME = """
import asyncio, sys, chess
from knights.game import Game, Terms
from knights.game.timecontrol import TimeControl
from knights.manager import Manager
from knights.protocol import Protocol
from protocols.loop import LoopTimers

async def main():
    timers, white = LoopTimers(), Protocol("White")
    game = Game(Terms(white_clock=TimeControl.of(1)))
    manager = Manager(game, white, Protocol("Black"), timers)
    manager.start()
    print("started", flush=True)
    {wait}
    manager.move(white, chess.Move.from_uci("e2e4"))
    print(len(game.plies), game.result and game.result.ending, timers.stops > 0)

asyncio.run(main())
"""


@pytest.mark.parametrize("wait", ["input()", "await asyncio.to_thread(input)"])
@needs_signals
def test_time_during_which_knights_was_stopped_is_charged_to_nobody(wait):
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen([sys.executable, "-c", GAME.format(wait=wait)], **pipes) as game:
        game.stdout.readline()
        game.send_signal(signal.SIGSTOP)
        time.sleep(1 + SHORTEST_STOP)  # The stop itself, not a wait for something.
        game.send_signal(signal.SIGCONT)
        assert game.communicate("\n")[0] == "1 None True\n"


def test_a_player_who_blocks_the_loop_is_still_charged():
    wait = "while manager.clock.left(chess.WHITE) > 0: pass"
    command = [sys.executable, "-c", GAME.format(wait=wait)]
    assert "0 flag" in subprocess.run(command, capture_output=True, text=True, timeout=60).stdout
