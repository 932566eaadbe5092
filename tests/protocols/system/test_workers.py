import multiprocessing
import os
import subprocess
import sys

import psutil
import pytest

from knights.game.variant import variant_named
from knights.text.errors import UsageError
from knights.text.language import _, use_language
from protocols.system.workers import WorkerLostError, map_in_workers, wait_for_any
from tests.doubles.live import survivors


def test_answers_come_in_order_and_no_worker_is_left():
    items = [bytes([number]) * 300_000 for number in range(97, 117)]  # More than a pipe holds.
    assert list(map_in_workers(bytes.upper, items, 2)) == [item.upper() for item in items]
    assert not multiprocessing.active_children()


def test_an_error_for_the_user_comes_back_as_it_is():
    with pytest.raises(UsageError, match="does not play 'go'"):
        list(map_in_workers(variant_named, ["go"], 1))


def test_a_worker_speaks_its_parents_language():
    use_language(["de"])
    try:
        assert list(map_in_workers(_, ["Language"], 1)) == ["Sprache"]
    finally:
        use_language(["en"])


def test_a_worker_that_dies_says_how():
    with pytest.raises(WorkerLostError, match="exit status 3"):
        list(map_in_workers(os._exit, [3], 1))


def test_a_busy_worker_dies_with_its_parent():
    program = """
import time
from protocols.system.workers import map_in_workers
for _ in map_in_workers(time.sleep, [0, 600, 600], 1): print(flush=True)
"""
    with subprocess.Popen([sys.executable, "-c", program], stdout=subprocess.PIPE) as parent:
        parent.stdout.readline()
        children = psutil.Process(parent.pid).children(recursive=True)
        parent.kill()
    assert children and not survivors(children)


def test_more_workers_than_windows_can_wait_on_are_heard():
    ours, theirs = zip(*(multiprocessing.Pipe() for _ in range(130)), strict=True)
    theirs[129].send("last")
    assert wait_for_any(ours) == [ours[129]]
    theirs[0].close()
    assert wait_for_any(ours) == [ours[0], ours[129]]
