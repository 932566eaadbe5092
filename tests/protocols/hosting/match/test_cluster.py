import json
import subprocess
import sys
from contextlib import ExitStack

import pytest

from tests.doubles.live import processes_with, survivors
from tests.doubles.matches import Spectator, games_in, instant, play, write_book

distributed = pytest.importorskip("distributed")

ON_LOOPBACK = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]


@pytest.fixture
def cluster(tmp_path):
    """A scheduler's address, and its two worker processes."""
    with ExitStack() as running:

        def start(*arguments):
            command = [sys.executable, "-m", "dask", *arguments, *ON_LOOPBACK]
            command += ["--scheduler-file", str(tmp_path / "scheduler.json")]
            process = running.enter_context(subprocess.Popen(command, stderr=subprocess.DEVNULL))
            running.callback(process.kill)
            return process

        start("scheduler", "--port", "0")
        workers = [start("worker", "--nthreads", "1", "--no-nanny") for _ in range(2)]
        with distributed.Client(scheduler_file=tmp_path / "scheduler.json", timeout=120) as client:
            client.wait_for_workers(2)
        yield json.loads((tmp_path / "scheduler.json").read_text())["address"], workers


def test_losing_a_worker_loses_and_repeats_no_game(tmp_path, cluster):
    address, workers = cluster
    engines = instant(tmp_path, 1), instant(tmp_path, 2, "xboard")
    settings = {"games": 30, "depth": 1, "openings": write_book(tmp_path)}
    spectator = Spectator(lambda seen: len(seen.outcomes) == 10 and workers[0].kill())
    play(*engines, cluster=address, display=spectator, pgn=tmp_path / "far.pgn", **settings)
    assert workers[0].wait() < 0
    assert not survivors(processes_with(str(tmp_path / "instant")))
    play(*engines, pgn=tmp_path / "near.pgn", **settings)
    assert games_in(tmp_path / "far.pgn") == games_in(tmp_path / "near.pgn")
