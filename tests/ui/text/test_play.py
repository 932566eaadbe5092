"""The text board, as a user meets it: a real process on a terminal or a pipe."""

import os
import random
import re
import signal
import subprocess
import sys
import time

import chess
import pexpect
import psutil
import pytest

from knights.files import settings
from knights.game import Game
from knights.manager import Manager
from knights.protocol import Protocol
from knights.store import Store
from knights.text.errors import KnightsError
from protocols import system
from protocols.hosting.setup import Setup
from protocols.hosting.table import Table
from protocols.local import LocalProtocol
from tests.doubles.live import faulty, survivors
from tests.doubles.locked_store import locked_store
from tests.doubles.system import needs_pty, windows_lacks
from tests.doubles.timers import FakeTimers
from ui.text.board import TextBoard
from ui.text.play import run_text

KNIGHTS = [sys.executable, "-m", "ui.cli"]
KILLS = int(os.environ.get("KNIGHTS_TEST_KILLS", "3"))


def terminal(*arguments):
    child = pexpect.spawn(KNIGHTS[0], [*KNIGHTS[1:], *arguments], encoding="utf-8", timeout=60)
    child.delaybeforesend = None
    return child


def script(lines, *arguments, **options):
    return subprocess.run(
        [*KNIGHTS, *arguments], input=lines, capture_output=True, text=True, timeout=90, **options
    )


@needs_pty
def test_a_killed_game_resumes_and_leaves_no_engine():
    game = terminal("play", "--text", "--clock", "5+3", "--level", "2")
    game.expect_exact("5 min + 3 s a move")
    game.sendline("e4")
    game.expect(r"Knights \(500\): 1\.\.\. ")
    game.sendline("fen")
    game.expect(r"\S+/\S+ w KQkq \S+ \d 2")
    fen = game.after
    children = psutil.Process(game.pid).children(recursive=True)
    game.kill(signal.SIGKILL)
    game.wait()
    assert children
    assert survivors(children) == []

    game = terminal("resume", "--text")
    game.expect_exact("The game is paused")
    game.sendline("fen")
    game.expect_exact(fen)
    game.sendline("resume")
    game.sendline("Nf3")
    game.expect(r"Knights \(500\): 2\.\.\. ")
    game.sendintr()
    game.expect_exact("knights resume 1")
    game.expect(pexpect.EOF)
    assert game.wait() == 0


@pytest.mark.parametrize("seed", range(KILLS))
def test_a_kill_at_any_moment_loses_no_move_that_was_shown(seed):
    chance = random.Random(seed)
    engines = ["--white", "builtin", "--black", "builtin", "--level", "1", "--clock", "0.1+0.05"]
    game = subprocess.Popen(
        [*KNIGHTS, "play", "--text", *engines], stdin=subprocess.DEVNULL, stdout=subprocess.PIPE
    )
    shown = b"".join(game.stdout.readline() for _ in range(chance.randrange(1, 300)))
    children = psutil.Process(game.pid).children(recursive=True)
    time.sleep(chance.uniform(0, 0.02))  # The random moment, not a wait.
    game.kill()
    shown += game.stdout.read()
    game.wait()
    moves = re.findall(r": \d+\.+ (\S+)\n", shown.decode())
    stored = [ply.san for ply in Store().load(1).game.plies] if moves else []
    assert stored[: len(moves)] == moves
    assert survivors(children) == []


def test_a_script_waits_for_the_engine_and_hears_every_answer():
    done = script(
        "e2e4\r\nnf3\nundo\nredo\ndraw\nfen\n", "play", "--text", "--black", faulty("uci").text
    )
    assert "Undo accepted" in done.stdout
    assert re.search(r"Draw declined: the engine plays on", done.stdout)
    assert done.stdout.splitlines()[-2].endswith("w KQkq - 0 3")
    assert done.returncode == 0


def test_an_undo_of_too_many_plies_says_so():
    done = script("e4\nundo 4\n", "play", "--text", "--white", "human", "--black", "human")
    assert "fewer moves than that have been played" in done.stdout


def test_mistakes_are_explained_and_change_nothing():
    lines = "e5\nfoo \x1b[2J\naccept\nwithdraw\nundo\nresume\nfen\n"
    done = script(lines, "play", "--text", "--white", "human", "--black", "human")
    for answer in ["not legal", "neither a move", "no offer to answer", "no move to take back"]:
        assert answer in done.stdout
    assert "\x1b" not in done.stdout
    assert done.stdout.endswith(f"{chess.STARTING_FEN}\n")


def test_a_crashed_engine_leaves_a_resumable_game():
    done = script("e4\n", "play", "--text", "--black", faulty("xboard", "crash", "search").text)
    assert "exit status 3\nIts last error output:\nlast words" in done.stdout
    assert (done.stdout.splitlines()[-1][-16:], done.returncode) == ("knights resume 1", 1)


@windows_lacks("session without a display")
def test_without_a_display_knights_opens_the_text_board_and_loads_no_qt():
    hidden = ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM")
    environment = {name: value for name, value in os.environ.items() if name not in hidden}
    done = script("e4\n", env={**environment, "PYTHONPROFILEIMPORTTIME": "1"})
    assert "1... " in done.stdout
    assert "ui.text.board" in done.stderr
    assert "PyQt6" not in done.stderr


@pytest.mark.parametrize(
    ("arguments", "status", "message"),
    [
        (["play", "--text", "--black", "nosuchengine"], 1, "cannot find the engine 'nosuchengine'"),
        (["play", "--text", "--clock", "soon"], 2, "not a time control"),
        (["play", "--text", "--fen", "8/8/8/8/8/8/8/8 w - - 0 1"], 2, "not legal"),
        (["play", "--text", "--option", "Levle=2"], 1, "did you mean 'Level'"),
        (["resume", "--text"], 1, "no unfinished game"),
    ],
)
def test_a_wrong_call_names_its_cause(arguments, status, message):
    done = script("", *arguments)
    assert (done.returncode, message in done.stderr) == (status, True), done.stderr


def test_engines_lists_the_builtin_one_with_its_protocol():
    assert "Level = 10  (1 to 10)" in script("", "engines", "builtin").stdout
    assert re.match(r"builtin +XBoard", script("", "engines").stdout)


def test_a_closed_output_ends_the_game_instead_of_hanging():
    engines = ["--white", "builtin", "--black", "builtin", "--level", "1"]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen([*KNIGHTS, "play", "--text", *engines], **pipes) as game:
        next(line for line in game.stdout if b"1... " in line)
        game.stdout.close()
        assert game.wait(60) != 0


def test_a_game_is_played_in_spanish_and_stored_in_english():
    lines = "e4\ne5\nAc4\nRe7\ndeshacer\nredo\nundo\nCc6\nDh5\nNf6\nAYUDA\nfen\nDxf7\nsalir\n"
    people = ["--white", "human", "--black", "human"]
    done = script(lines, "play", "--text", *people, env={**os.environ, "LANGUAGE": "es"})
    for shown in [
        " 1  T  C  A  D  R  A  C  T\n",
        "Juegan las blancas.",
        ": 2... Re7\n",
        "Petición de deshacer aceptada.",
        ": 3... Cf6\n",
        "aceptar, rechazar",
        "/RNB1K1NR w KQkq",
        ": 4. Dxf7#\n",
        "Las blancas ganan por jaque mate. 1-0",
    ]:
        assert shown in done.stdout
    assert [ply.san for ply in Store().load(1).game.plies][-3:] == ["Qh5", "Nf6", "Qxf7#"]


def test_a_wrong_call_is_explained_in_the_language_of_the_settings():
    settings.save(language="de")
    done = script("", "play", "--text", "--answer", "undo=maybe")
    assert (done.returncode, "--answer erwartet" in done.stderr) == (2, True)


def test_piped_lines_wait_behind_a_move_that_waits_for_a_locked_store():
    people = ["--white", "human", "--black", "human"]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen([*KNIGHTS, "play", "--text", *people], **pipes) as game:
        next(line for line in game.stdout if "to move" in line)
        with locked_store():
            # The answer to the first line shows that the others have been read.
            game.stdin.write("accept\ne4\ne5\nundo\nd5\nfen\n")
            game.stdin.close()
            next(line for line in game.stdout if "no offer" in line)
            time.sleep(0.3)  # How long the other program keeps its lock.
        output = game.stdout.read()
    assert "not played" not in output and "/8/3p4/4P3/8/" in output
    assert [ply.san for ply in Store().load(1).game.plies] == ["e4", "d5"]


def test_saved_engine_options_apply_and_the_command_line_goes_over_them():
    settings.save(engine_options={"builtin": {"Level": "99"}})
    saved = script("", "play", "--text")
    assert (saved.returncode, "not '99'" in saved.stderr) == (1, True)
    assert script("e4\n", "play", "--text", "--option", "level=1").returncode == 0


def test_a_game_has_the_name_in_the_settings_and_keeps_it_when_resumed():
    settings.save(name="Zoë")
    assert "White: Zoë," in script("e4\n", "play", "--text", encoding="utf-8").stdout
    settings.save(name="Ann")
    said = script("resign\nrematch\n", "resume", "--text", encoding="utf-8").stdout
    assert "White: Zoë," in said and "Black: Ann," in said
    assert Store().load(1).white == "Zoë"


def test_a_draw_offer_stands_and_another_can_be_withdrawn(capsys):
    person = LocalProtocol("Ana")
    manager = Manager(Game(), person, Protocol("Silent"), FakeTimers())
    board = TextBoard(manager)
    manager.start()
    for line in ("pause", "draw", "withdraw", "withdraw"):
        board.handle(line)
    assert capsys.readouterr().out.endswith("Pause withdrawn.\nThat offer cannot be withdrawn.\n")


def test_broken_settings_are_named_and_the_game_goes_ahead():
    settings.settings_file().parent.mkdir(parents=True)
    settings.settings_file().write_text("theme = dark\n")
    done = script("e4\n", "play", "--text", "--level", "1")
    assert "settings.toml" in done.stderr and "1... " in done.stdout


def test_a_rating_names_the_opponent_and_one_out_of_reach_is_not_claimed():
    assert "Black: Knights (1234)," in script("", "play", "--text", "--rating", "1234").stdout
    beyond = script("", "play", "--text", "--rating", "2250")
    assert "Black: Knights," in beyond.stdout and "not 2250" in beyond.stderr
    assert script("", "play", "--text", "--rating", "900", "--level", "2").returncode == 2


def test_a_draw_that_the_engine_answers_itself_asks_for_a_move():
    assert "Make your move" in script("draw\n", "play", "--text", "--answer", "draw=relay").stdout


def test_a_piece_is_dropped_by_typing():
    fen = "k7/8/1K6/8/8/8/8/8[R] w - - 0 1"
    done = script("R@h8\n", "play", "--text", "--variant", "crazyhouse", "--fen", fen)
    assert "R@h8#" in done.stdout and "1-0" in done.stdout


@pytest.mark.parametrize(
    ("wanted", "terminal", "paced"),
    [(True, True, True), (False, True, False), (True, False, False)],
)
def test_an_opponent_takes_time_only_in_a_terminal_and_if_wanted(
    monkeypatch, wanted, terminal, paced
):
    seen = []

    async def stop_here(table):
        seen.append(table.natural_pace)
        raise KnightsError("enough")

    monkeypatch.setattr(Table, "check_engines", stop_here)
    monkeypatch.setattr(sys.stdin, "isatty", lambda: terminal)
    with pytest.raises(KnightsError):
        system.run(run_text(Setup(), None, settings.Settings(natural_pace=wanted)))
    assert seen == [paced]
