import json
import os
import random
import re
import signal
import subprocess
import sys
import time
from pathlib import Path

import pexpect
import pytest

from knights.match.options import read_settings
from knights.match.settings.matchfile import read_match_file
from protocols.engines.spec import on_path
from protocols.hosting.match.arena import MOST_REPLAYS
from tests.doubles.matches import (
    KNIGHTS,
    games_in,
    instant,
    kill_at_random,
    knights,
    launch,
    nothing_runs_from,
    scripted,
    write_book,
)
from tests.doubles.system import needs_file_limit, needs_pty, needs_signals


@pytest.fixture
def duel(tmp_path):
    engines = instant(tmp_path, 1), instant(tmp_path, 2, "xboard")
    return ["match", *engines, "--depth", "1", "--openings", str(write_book(tmp_path))]


def test_builtin_plays_itself_without_qt_and_writes_sound_pgn(tmp_path):
    checker = on_path("pgn-extract") or pytest.skip("pgn-extract is not installed")
    pgn = tmp_path / "mes parties é.pgn"
    environment = {**os.environ, "PYTHONPROFILEIMPORTTIME": "1"}
    run = knights("match", "builtin", "builtin", "--depth", 1, "--pgn", pgn, env=environment)
    assert run.returncode == 0 and "Score of builtin-1 vs builtin-2" in run.stdout
    assert "click" in run.stderr and "PyQt6" not in run.stderr
    checked = subprocess.run([checker, "-s", pgn], capture_output=True, text=True)
    assert checked.stdout.count("[Event ") == 2 and not checked.stderr


def test_json_ends_in_the_summary_that_stats_gives_too(tmp_path, duel):
    pgn, page = tmp_path / "games.pgn", tmp_path / "report.html"
    flags = ["--games", 12, "--concurrency", 2, "--sprt", -5, 0, "--pgn", pgn, "--report", page]
    events = [json.loads(line) for line in knights(*duel, *flags, "--json").stdout.splitlines()]
    assert [event["event"] for event in events if event["event"] != "notice"] == [
        "start",
        *["game"] * 12,
        "summary",
    ]
    assert events[-1]["wins"] + events[-1]["draws"] + events[-1]["losses"] == 12
    assert json.loads(knights("stats", pgn, "--json").stdout) == events[-1] | {
        "unfinished": 0,
        "mixed": [],
    }
    assert "LLR for [-5, 0]" in page.read_text()


def test_a_match_file_finds_its_engines_and_book_beside_it(tmp_path, duel):
    text = """
        depth = 1
        openings = "book.epd"
        pgn = "out.pgn"
        engines = ["./instant 1", "./instant 2"]
    """
    (tmp_path / "match.toml").write_text(text)
    assert knights("match", tmp_path / "match.toml", "--games", 4, "--name", "new").returncode == 0
    assert [game[1] for game in games_in(tmp_path / "out.pgn")] == ["new", "Instant"] * 2


def test_a_gauntlet_killed_at_random_ends_with_the_games_of_an_unbroken_run(tmp_path, duel):
    gauntlet = [*duel, instant(tmp_path, 3), "--format", "gauntlet", "--games", 20]
    gauntlet += ["--concurrency", 2]
    chance, broken, whole = random.Random(1), tmp_path / "broken.pgn", tmp_path / "whole.pgn"
    assert sum(kill_at_random(gauntlet, broken, chance) for _ in range(4)) >= 2
    assert knights(*gauntlet, "--pgn", broken, "--resume").returncode == 0
    knights(*gauntlet, "--pgn", whole)
    assert games_in(broken) == games_in(whole)


@needs_signals
def test_ctrl_c_gives_the_score_so_far(tmp_path, duel):
    pgn = tmp_path / "games.pgn"
    flags = ["--games", 10**6, "--concurrency", 2, "--pgn", pgn, "--json"]
    with launch(*duel, *flags, process_group=0, stderr=subprocess.STDOUT) as runner:
        next(line for line in runner.stdout if '"game"' in line)
        os.killpg(runner.pid, signal.SIGINT)
        summary = json.loads(runner.stdout.readlines()[-1])
    assert runner.returncode == 1 and not summary["complete"]
    assert summary["games"] == len(games_in(pgn))
    assert nothing_runs_from(tmp_path)


def suspend(runner, seconds):
    """As Ctrl-Z and `fg` do: Knights and its workers stop, and the engines do not."""
    os.killpg(runner.pid, signal.SIGSTOP)
    time.sleep(seconds)
    os.killpg(runner.pid, signal.SIGCONT)


@needs_signals
def test_a_game_in_which_knights_was_stopped_is_played_again(tmp_path):
    gate, pgn = tmp_path / "gate", tmp_path / "games.pgn"
    flags = ["--tc", 60, "--max-moves", 2, "--pgn", pgn, "--json"]
    with launch("match", scripted("gate", gate), scripted(), *flags, process_group=0) as runner:
        while not gate.exists() and runner.poll() is None:
            time.sleep(0.01)
        suspend(runner, 1)
        gate.unlink()
        events = [json.loads(line) for line in runner.stdout]
    assert any("game 1, so that game was played again" in each.get("text", "") for each in events)
    assert events[-1]["endings"] == {"move limit": 2} and len(games_in(pgn)) == 2


@needs_signals
def test_a_game_that_is_stopped_every_time_counts_in_the_end(tmp_path):
    gate = tmp_path / "gate"
    flags = ["--tc", 60, "--max-moves", 1, "--games", 1]
    with launch("match", scripted("gate", gate), scripted(), *flags, process_group=0) as runner:
        for attempt in range(MOST_REPLAYS + 1):
            while not gate.exists() and runner.poll() is None:
                time.sleep(0.01)
            if attempt < MOST_REPLAYS:
                Path(f"{gate}.used").unlink(missing_ok=True)
            suspend(runner, 0.6)
            gate.unlink(missing_ok=True)
        printed = runner.stdout.read()
    assert runner.returncode == 0 and "in every attempt at game 1" in printed


@needs_file_limit
def test_a_full_disk_stops_the_match_with_whole_games_and_it_resumes(tmp_path, duel):
    import resource

    def fill_disk():
        resource.setrlimit(resource.RLIMIT_FSIZE, (30_000, 30_000))

    pgn = tmp_path / "games.pgn"
    run = knights(*duel, "--games", 12, "--pgn", pgn, preexec_fn=fill_disk)
    assert run.returncode == 1 and f"Cannot write to {pgn}" in run.stderr
    assert 0 < len(games_in(pgn)) == run.stdout.count("\nGame ") < 12
    assert knights(*duel, "--games", 12, "--pgn", pgn, "--resume").returncode == 0
    assert [game[0] for game in games_in(pgn)] == list(range(1, 13))


@needs_pty
def test_a_terminal_gets_a_live_panel_in_which_names_stay_text(duel):
    arguments = [*KNIGHTS[1:], *duel, "--name", "[/red]\x1b]0;x\x07"]
    environment = {**os.environ, "TERM": "xterm"}
    output, status = pexpect.run(
        subprocess.list2cmdline([KNIGHTS[0], *arguments]), 120, True, env=environment
    )
    assert status == 0 and b"of 2 games" in output and b"Finished after 2 games" in output
    assert b"[/red]" in output and b"\x1b]0" not in output


def test_a_wrong_call_exits_with_2():
    run = knights("match", "builtin")
    assert run.returncode == 2 and "needs 2 to" in run.stderr


def test_the_manuals_examples_work(tmp_path):
    manual = (Path(__file__).parents[3] / "docs" / "matches.md").read_text(encoding="utf-8")
    examples = dict(re.findall(r"```(toml|python)\n(.*?)```", manual, re.DOTALL))
    (tmp_path / "match.toml").write_text(examples["toml"])
    assert read_settings(read_match_file(tmp_path / "match.toml"))[0].sprt.elo1 == 5
    (tmp_path / "example.py").write_text(examples["python"])
    assert 0 <= float(subprocess.check_output([sys.executable, tmp_path / "example.py"])) <= 2


def test_a_plain_match_imports_no_library_that_it_does_not_use(tmp_path):
    engines = instant(tmp_path, 1), instant(tmp_path, 2)
    done = knights("match", *engines, env=os.environ | {"PYTHONPROFILEIMPORTTIME": "1"})
    imported = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert done.returncode == 0 and "asyncio" in imported
    unused = {"filelock", "tomllib", "html", "numpy", "rich", "sqlite3", "knights.pgn.split"}
    assert not imported & unused
