"""Start-up, engine discovery, and local games on the text board."""

import os
import shutil
import subprocess
import time
from contextlib import closing
from statistics import median

import pexpect

from benchmarks.match_speed import KNIGHTS, build_engine
from benchmarks.timing import command_time
from knights.files.folders import cache_folder
from knights.game import Game
from knights.manager import Manager
from knights.store import Store
from knights.store.recorder import Recorder
from protocols.engines.spec import KNOWN, EngineSpec
from protocols.hosting.setup import Setup
from protocols.local import LocalProtocol
from tests.doubles.games import long_game
from tests.doubles.timers import FakeTimers
from ui.cli.commands import COMMANDS


def store_games(count, plies, engine):
    """`count` unfinished games, of which the latest has `plies` plies."""
    seating = Setup(black=EngineSpec.parse(f"uci:{engine}")).seating()
    with closing(Store(durable=False)) as store:
        for moves in [long_game(20)] * (count - 1) + [long_game(plies)]:
            keeper = Recorder(store, "local", seating)
            seats = LocalProtocol("one"), LocalProtocol("two")
            Manager(Game(opening=moves), *seats, FakeTimers(), keeper=keeper).close()


def answer_time(terminal, line, answer):
    began = time.perf_counter()
    terminal.sendline(line)
    terminal.expect(answer)
    return time.perf_counter() - began


def cases(scratch, large):
    engine = build_engine(scratch)
    games, plies = (1000, 500) if large else (100, 50)
    store_games(games, plies, engine)
    stored = f"{games:,} stored games"
    for command in COMMANDS:
        yield f"{command} --help", stored, command_time(command, "--help", runs=3)
    yield "--version", stored, command_time("--version", runs=3)
    seconds = command_time("play", "--text", runs=3)
    yield "play --text: launch to the builtin engine's handshake", stored, seconds
    yield "resume --text", f"{plies} plies, {stored}", command_time("resume", "--text", runs=3)

    terminal = pexpect.spawn(KNIGHTS[0], [*KNIGHTS[1:], "resume", "--text"])
    terminal.delaybeforesend = None
    answer_time(terminal, "resume", "goes on")
    board = Game(opening=long_game(plies - 2)).board
    undos, moves = [], []
    for move in list(board.legal_moves)[:5]:
        undos.append(answer_time(terminal, "undo", "White to move"))
        moves.append(answer_time(terminal, move.uci(), "White to move"))
    terminal.sendline("quit")
    terminal.expect(pexpect.EOF)
    yield "text board: undo", f"{plies} plies", median(undos)
    yield "text board: a move after it, and an instant reply", f"{plies} plies", median(moves)

    folders = [scratch / f"bin{number}" for number in range(200 if large else 20)]
    for folder in folders:
        folder.mkdir()
    for name in KNOWN:  # They hide the real ones, whose start is not ours to time.
        shutil.copy(engine, folders[0] / name)
    environment = {**os.environ, "PATH": os.pathsep.join([*map(str, folders), os.defpath])}
    shutil.rmtree(cache_folder(), ignore_errors=True)
    first = command_time("engines", env=environment)
    found = subprocess.check_output([*KNIGHTS, "engines"], env=environment).count(b"\n")
    given = f"{found} engines, {len(folders)} folders on PATH"
    yield "engines: first time", given, first
    yield "engines: cached", given, command_time("engines", runs=3, env=environment)
