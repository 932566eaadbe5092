import json
import subprocess
import sys
from contextlib import ExitStack

import pytest

from knights.text.errors import KnightsError
from tests.doubles.live import processes_with, survivors
from tests.doubles.matches import Spectator, games_in, instant, play, scripted, write_book
from tests.doubles.system import KILLED, wine_lacks
from tests.doubles.syzygy import write_rook_table

distributed = pytest.importorskip("distributed")

needs_dask_scheduler = wine_lacks("working Dask scheduler: it never begins to listen")
ON_LOOPBACK = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]


@pytest.fixture
def cluster(tmp_path):
    """A scheduler's address and process, and its two worker processes."""
    with ExitStack() as running:

        def start(*arguments):
            command = [sys.executable, "-m", "dask", *arguments, *ON_LOOPBACK]
            command += ["--scheduler-file", str(tmp_path / "scheduler.json")]
            process = running.enter_context(subprocess.Popen(command, stderr=subprocess.DEVNULL))
            running.callback(process.kill)
            return process

        scheduler = start("scheduler", "--port", "0")
        workers = [start("worker", "--nthreads", "1", "--no-nanny") for _ in range(2)]
        with distributed.Client(scheduler_file=tmp_path / "scheduler.json", timeout=120) as client:
            client.wait_for_workers(2)
        yield json.loads((tmp_path / "scheduler.json").read_text())["address"], scheduler, workers


@needs_dask_scheduler
def test_losing_a_worker_loses_and_repeats_no_game(tmp_path, cluster):
    address, _, workers = cluster
    engines = instant(tmp_path, 1), instant(tmp_path, 2, "xboard")
    settings = {"games": 30, "depth": 1, "openings": write_book(tmp_path)}
    spectator = Spectator(lambda seen: len(seen.outcomes) == 10 and workers[0].kill())
    play(*engines, cluster=address, display=spectator, pgn=tmp_path / "far.pgn", **settings)
    assert workers[0].wait() == KILLED
    assert not survivors(processes_with(str(tmp_path / "instant")))
    play(*engines, pgn=tmp_path / "near.pgn", **settings)
    assert games_in(tmp_path / "far.pgn") == games_in(tmp_path / "near.pgn")


@needs_dask_scheduler
def test_workers_find_files_from_the_users_folder_and_stop_when_one_changes(
    tmp_path, cluster, monkeypatch
):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "book.bin").write_text("h2h4")
    write_rook_table(tmp_path)
    spectator = Spectator(lambda _: (tmp_path / "book.bin").write_text("g2g4"))
    settings = {"options": {"BookFile": "book.bin"}, "syzygy": ".", "depth": 1, "max_moves": 1}
    with pytest.raises(KnightsError, match=r"book\.bin changed"):
        play(scripted(), scripted(), cluster=cluster[0], display=spectator, games=6, **settings)
    (outcome,) = spectator.outcomes
    assert "1. h4" in outcome.pgn


@needs_dask_scheduler
def test_losing_the_scheduler_is_explained_and_keeps_the_games(tmp_path, cluster, monkeypatch):
    address, scheduler, _ = cluster
    monkeypatch.setattr("protocols.hosting.match.cluster._HEADCOUNT_SECONDS", 0)
    monkeypatch.setattr("protocols.hosting.match.cluster.PATIENCE", 5)

    def kill_scheduler(_):
        scheduler.kill()
        scheduler.wait()

    engines, pgn = (instant(tmp_path, 1), instant(tmp_path, 2)), tmp_path / "far.pgn"
    with pytest.raises(KnightsError, match="was lost"):
        play(
            *engines, cluster=address, display=Spectator(kill_scheduler), pgn=pgn, games=8, depth=1
        )
    assert len(games_in(pgn)) == 1
