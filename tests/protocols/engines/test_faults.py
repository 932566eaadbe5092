"""Engines that crash, hang, flood, lie and leave children: a result, a message, no process."""

import subprocess
import sys
from dataclasses import replace

import chess
import pytest

from knights.game import Game, Terms
from knights.game.result import Ending
from knights.game.timecontrol import TimeControl
from knights.manager import Manager
from knights.manager.arbiter import LocalArbiter
from knights.offers import Action
from protocols import system
from protocols.engines.driver import Handling
from protocols.engines.engine import Engine, EngineError
from protocols.engines.seat import EngineSeat
from protocols.engines.spec import EngineSpec, Limits
from protocols.local import LocalProtocol
from protocols.loop import LoopTimers
from tests.doubles.live import Watcher, faulty, processes_with, survivors
from tests.doubles.system import EXE, needs_pty, needs_signals

E4 = chess.Move.from_uci("e2e4")
both = pytest.mark.parametrize("dialect", ["uci", "xboard"])

ENDS_AT_ONCE = {
    "crash": "ended with exit status 3",
    "signal": "ended with exit status 11" if system.WINDOWS else "ended with signal 11",
    "children": "ended with exit status 3",
    "close": "closed its",
    "endless-line": "more than 1 MB",
}
CLOSE = pytest.param(
    "close",
    marks=pytest.mark.skipif(system.WINDOWS, reason="a venv's python.exe holds the pipes open"),
)
STALLS = ("hang", "flood", "half-line")


def game_against(engine, terms=None, **options):
    person = LocalProtocol("Player")
    manager = Manager(
        Game(terms), person, EngineSeat(engine), LoopTimers(), arbiter=LocalArbiter(**options)
    )
    watcher = Watcher(manager)
    manager.start()
    person.play(E4)
    return manager, watcher


@pytest.fixture
def once(tmp_path):
    """The engine's ONCE_FILE, which also marks its processes."""
    mark = str(tmp_path / "misbehaved")
    yield mark
    assert survivors(processes_with(mark)) == []


@both
@pytest.mark.parametrize("phase", ["handshake", "setup", "search", "waiting"])
@pytest.mark.parametrize("fault", [CLOSE if each == "close" else each for each in ENDS_AT_ONCE])
async def test_a_broken_engine_forfeits_with_its_last_words(dialect, phase, fault, once):
    engine = Engine(faulty(dialect, fault, phase, once))
    manager, watcher = game_against(engine, forfeits=True)
    await watcher.until(lambda: manager.game.result)
    await engine.closed()
    assert (manager.game.result.ending, manager.game.result.score) == (Ending.DISCONNECTION, "1-0")
    [report] = watcher.faults
    assert ENDS_AT_ONCE[fault] in report.message
    assert "last words" in report.message
    assert report.dialogue


@both
@pytest.mark.parametrize("phase", ["handshake", "setup", "search"])
@pytest.mark.parametrize("fault", STALLS)
async def test_a_stalled_engine_forfeits(dialect, phase, fault, once):
    short = {"deadline": 0.2} if phase == "search" else {"patience": 0.6}
    engine = Engine(faulty(dialect, fault, phase, once, limits=Limits(depth=1), **short))
    manager, watcher = game_against(engine, forfeits=True)
    await watcher.until(lambda: manager.game.result)
    await engine.closed()
    assert (manager.game.result.ending, manager.game.result.score) == (Ending.STALL, "1-0")
    assert watcher.faults[0].message.startswith("faulty did not")


@both
@pytest.mark.parametrize("fault", ["illegal", "garbled"])
async def test_an_illegal_move_forfeits(dialect, fault, once):
    engine = Engine(faulty(dialect, fault, "search", once))
    manager, watcher = game_against(engine, forfeits=True)
    await watcher.until(lambda: manager.game.result)
    await engine.closed()
    assert (manager.game.result.ending, len(manager.game.plies)) == (Ending.ILLEGAL_MOVE, 1)
    assert "\x1b" not in watcher.faults[0].message + manager.game.result.detail


async def test_a_false_claim_is_ignored_once_and_forfeits_if_repeated(once):
    for arguments, ending in [((once,), None), ((), Ending.FALSE_CLAIM)]:
        engine = Engine(faulty("xboard", "claim", "search", *arguments))
        manager, watcher = game_against(engine, forfeits=True)
        await watcher.plies(2)
        await engine.closed()
        assert (manager.game.result and manager.game.result.ending) == ending


@both
@pytest.mark.parametrize("phase", ["handshake", "setup", "search"])
@pytest.mark.parametrize("fault", ["bytes", "litter"])
async def test_noise_and_litter_harm_nothing(dialect, phase, fault, once, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    engine = Engine(faulty(dialect, fault, phase, once))
    manager, watcher = game_against(engine)
    await watcher.plies(2)
    await engine.closed()
    assert (watcher.faults, len(manager.game.plies)) == ([], 2)
    assert [path.name for path in tmp_path.iterdir()] == ["misbehaved"]
    assert (engine.spec.working_folder / "litter.log").exists() == (fault == "litter")


@both
async def test_a_persons_game_pauses_on_a_crash_and_goes_on(dialect, once):
    engine = Engine(faulty(dialect, "crash", "search", once))
    manager, watcher = game_against(engine)
    await watcher.until(lambda: manager.paused)
    manager.offer(Action.RESUME)
    await watcher.until(lambda: len(manager.game.plies) == 2)
    await engine.closed()
    assert len(watcher.faults) == 1


@both
@pytest.mark.parametrize("fault", ["crash", "hang", "flood", CLOSE])
async def test_a_fault_after_one_game_does_not_cost_the_next(dialect, fault, once):
    engine = Engine(faulty(dialect, fault, "ending", once))
    engine.handling = Handling(new_game_patience=2)
    await engine.start()
    for _ in range(2):
        manager, watcher = game_against(engine, forfeits=True)
        await watcher.plies(2)
        assert watcher.faults == []
        manager.offer(Action.RESIGN)
    await engine.closed()


@both
async def test_a_hung_engine_loses_on_time_and_is_replaced(dialect, once):
    engine = Engine(faulty(dialect, "hang", "search", once))
    manager, watcher = game_against(engine, Terms(black_clock=TimeControl.of(0.2)), forfeits=True)
    await watcher.until(lambda: manager.game.result)
    assert manager.game.result.ending is Ending.FLAG
    manager, watcher = game_against(engine, forfeits=True)
    await watcher.plies(2)
    await engine.closed()
    assert (watcher.faults, len(manager.game.plies)) == ([], 2)


@pytest.mark.parametrize("dialect", ["uci", "xboard", "xboard1"])
@pytest.mark.parametrize("terminal", [False, pytest.param(True, marks=needs_pty)])
async def test_an_unknown_engines_protocol_is_found_by_asking(dialect, terminal):
    engine = Engine(replace(faulty(dialect), dialect=None, terminal=terminal))
    manager, watcher = game_against(engine)
    await watcher.plies(2)
    await engine.closed()
    assert (engine.spec.dialect, len(manager.game.plies)) == (dialect.rstrip("1"), 2)


async def test_a_program_that_is_no_engine_says_so():
    engine = Engine(EngineSpec((sys.executable, "-c", "input(); input(); input()"), patience=0.3))
    with pytest.raises(EngineError, match="neither UCI nor XBoard"):
        await engine.start()
    await engine.closed()


async def test_a_file_that_cannot_run_says_why(tmp_path):
    path = tmp_path / f"mön engine{EXE}"
    path.write_bytes(b"\0\0")
    path.chmod(0o755)
    with pytest.raises(
        EngineError, match=r"mön engine cannot start: (Exec format error|Bad EXE|.*not a valid)"
    ):
        await Engine(EngineSpec.parse(str(path))).start()


async def test_pipes_can_be_read_by_a_thread_as_on_windows(monkeypatch):
    monkeypatch.setattr(system, "PipeReader", system.ThreadedReader)
    engine = Engine(faulty("uci"))
    manager, watcher = game_against(engine)
    await watcher.plies(2)
    await engine.closed()
    assert len(manager.game.plies) == 2


STOPS_ITSELF = """
import asyncio
from protocols.engines.engine import Engine
from protocols.engines.spec import EngineSpec

async def main():
    # The engine holds Knights for longer than its patience, and answers only afterwards.
    script = (
        "read w; kill -STOP $PPID; sleep 2.5; kill -CONT $PPID; sleep 0.1; "
        "echo uciok; read w; echo readyok; read w"
    )
    engine = Engine(EngineSpec(("/bin/sh", "-c", "sleep 0.2; " + script), "uci", patience=2))
    await engine.start()
    await engine.closed()

asyncio.run(main())
"""


@needs_signals
def test_a_stop_of_knights_counts_towards_no_deadline():
    subprocess.run([sys.executable, "-c", STOPS_ITSELF], check=True, timeout=60)
