import subprocess
import sys

import psutil

from protocols.system import Enclosure
from tests.doubles.live import survivors

# It starts a child of its own at once, and neither minds that its input closes.
FAMILY = """
import subprocess, sys, time
print(subprocess.Popen([sys.executable, "-c", "import time; time.sleep(600)"]).pid, flush=True)
time.sleep(600)
"""


def test_destroying_it_ends_a_program_and_its_children():
    enclosure = Enclosure()
    with enclosure.start([sys.executable, "-c", FAMILY], stdout=subprocess.PIPE) as program:
        family = [psutil.Process(program.pid), psutil.Process(int(program.stdout.readline()))]
        enclosure.destroy()
        enclosure.wait()
    assert not survivors(family)


def test_a_program_and_its_children_end_when_knights_is_killed():
    knights = f"""
import sys, time
from protocols.system import Enclosure
enclosure = Enclosure()
enclosure.start([sys.executable, "-c", {FAMILY!r}], stdout=sys.stdout)
time.sleep(600)
"""
    with subprocess.Popen([sys.executable, "-c", knights], stdout=subprocess.PIPE) as parent:
        parent.stdout.readline()
        family = psutil.Process(parent.pid).children(recursive=True)
        parent.kill()
    assert len(family) >= 2 and not survivors(family)


def test_a_program_that_reads_nothing_does_not_hold_up_a_long_games_moves():
    enclosure, moves = Enclosure(), b"e2e4 " * 3000
    with enclosure.start(
        [sys.executable, "-c", FAMILY], stdin=subprocess.PIPE, bufsize=0
    ) as program:
        assert program.stdin.write(moves) == len(moves)
        enclosure.destroy()
        enclosure.wait()
