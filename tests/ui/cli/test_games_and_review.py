import gzip
import json
import os
import subprocess
import sys
from contextlib import closing

import psutil
import pytest

from knights.library.library import Library
from knights.library.review import Review
from knights.pgn.split import split_games
from knights.pgn.tree import parse_game
from knights.store import Store
from knights.store.store import games_file
from protocols.hosting.setup import Setup
from protocols.hosting.table import Table
from tests.doubles.library import BROKEN, DRAWN, SCHOLAR, numbered, play
from tests.doubles.stores import page_with, wipe
from tests.doubles.system import needs_detector

KNIGHTS = [sys.executable, "-m", "ui.cli"]
QUICK = ["--engine", "builtin", "--depth", "3"]


def knights(*arguments, given=""):
    command = [*KNIGHTS, *map(str, arguments)]
    return subprocess.run(command, input=given, capture_output=True, encoding="utf-8")


@pytest.fixture
def file(tmp_path):
    path = tmp_path / "my gämes.pgn"
    path.write_text(SCHOLAR + BROKEN + DRAWN, encoding="cp1252", newline="\r\n")
    return path


@needs_detector
def test_import_list_and_export(file):
    imported = knights("games", "import", "missing.pgn", file)
    assert imported.returncode == 1
    assert "3 games: 2 imported, 0 already stored, 1 unreadable" in imported.stdout
    assert "missing.pgn: No such file" in imported.stderr
    assert "game 2, line 9: 1. e5 is not a legal move" in imported.stderr
    assert "Adams, Ann" in knights("games").stdout
    [found] = json.loads(knights("games", "list", "--search", "sorensen", "--json").stdout)
    assert (found["id"], found["white"], found["plies"]) == (1, "Müller, Zoë", 7)
    assert [game.result for game in split_games(knights("games", "export").stdout)] == [
        "1-0",
        "1/2-1/2",
    ]
    assert "Sørensen" not in knights("games", "export", 2).stdout


def test_names_and_comments_cannot_act_on_the_terminal():
    knights("games", "import", "-", given='[White "\x1b[2JEve"]\n\n1. e4 {\x1b[2J} *')
    for command in ("list", "export"):
        shown = knights("games", command).stdout
        assert "Eve" in shown and "\x1b" not in shown


def test_a_large_import_runs_in_workers_and_keeps_its_order():
    imported = knights("games", "import", "-", given=numbered(900) + BROKEN)
    assert "900 imported, 0 already stored, 1 unreadable" in imported.stdout
    listed = json.loads(knights("games", "list", "--json").stdout)
    assert [game["white"] for game in listed] == [f"Player {n}" for n in range(900)]


def test_a_killed_import_leaves_no_worker_and_can_be_completed():
    games = numbered(1000) + BROKEN + numbered(20_000)
    pipes = {"stdin": subprocess.PIPE, "stderr": subprocess.PIPE, "encoding": "utf-8"}
    with subprocess.Popen([*KNIGHTS, "games", "import", "-"], **pipes) as process:
        process.stdin.write(games[:550_000])
        process.stdin.flush()
        assert "not a legal move" in process.stderr.readline()
        workers = psutil.Process(process.pid).children()
        process.kill()
        process.stderr.read()  # It ends once every worker has let go of it.
    assert workers
    assert (
        "0 imported, 1,000 already" in knights("games", "import", "-", given=numbered(1000)).stdout
    )


@needs_detector
def test_review_writes_annotated_games_past_a_bad_one(file):
    done = knights("review", file, *QUICK)
    assert done.returncode == 1
    assert "not a legal move" in done.stderr and "Black: accuracy" in done.stderr
    scholar, drawn = map(parse_game, split_games(done.stdout))
    blunder = list(scholar.mainline())[5]
    assert blunder.nags == {4} and blunder.comments[1].startswith("Blunder.")
    assert len(blunder.parent.variations) == 2
    assert "Eyeing f7." in done.stdout
    assert Review.of(drawn)


def test_review_never_overwrites_and_leaves_nothing_when_it_fails(file, tmp_path):
    before = file.read_bytes()
    assert knights("review", file, "--output", file, *QUICK).returncode == 2
    assert file.read_bytes() == before
    failed = knights("review", "-", "--output", tmp_path / "out.pgn", *QUICK, given="Hello")
    assert failed.returncode == 1 and "holds no game" in failed.stderr
    assert not (tmp_path / "out.pgn").exists()


@needs_detector
def test_a_store_in_a_read_only_folder_is_listed_without_writing_there(file, home, monkeypatch):
    knights("games", "import", file)
    monkeypatch.setattr(os, "access", lambda path, mode: False)  # Permissions do not bind root.
    library = Library(Store(reading=True))
    assert len(library.find()) == 2
    assert [path.name for path in (home / "data").iterdir()] == ["games.sqlite"]
    library.store.close()


def test_deleting_names_the_games_and_is_all_or_nothing():
    knights("games", "import", "-", given=SCHOLAR + DRAWN)
    refused = knights("games", "delete", 1, 3)
    assert refused.returncode == 1 and "there is no game 3" in refused.stderr
    assert "Sørensen, Bo" in knights("games", "delete", 1).stdout
    assert [game["id"] for game in json.loads(knights("games", "list", "--json").stdout)] == [2]


async def test_a_game_in_play_is_not_deleted():
    with closing(Store()) as store:
        table = Table(store, Setup())
        table.start(lambda manager: None)
        play(table.manager, "e4")
        assert "open in another Knights" in knights("games", "delete", 1).stderr
        table.close()
    assert knights("games", "delete", 1).returncode == 0


@needs_detector
def test_import_says_which_encoding_it_read_and_takes_another(tmp_path):
    path = tmp_path / "games.pgn.gz"
    path.write_bytes(gzip.compress('[White "Ботвинник, Михаил"]\n\n1. e4 *'.encode("cp1251")))
    assert "read as windows-1251" in knights("games", "import", path).stdout
    wrong = knights("games", "import", path, "--encoding", "koi8-r")
    assert "read as koi8-r" in wrong.stdout
    assert "“Ботвинник” there is “аНРБХММХЙ” here" in wrong.stderr and "--replace" in wrong.stderr
    names = [game["white"] for game in json.loads(knights("games", "list", "--json").stdout)]
    assert names == ["Ботвинник, Михаил"]
    replaced = knights("games", "import", path, "--encoding", "koi8-r", "--replace")
    assert "1 game corrected" in replaced.stdout
    assert "аНРБХММХЙ, лХУЮХК" in knights("games").stdout
    assert knights("games", "import", path, "--replace").returncode == 2
    assert knights("games", "import", path, "--encoding", "elvish").returncode == 2


def test_a_damaged_store_is_exported_and_the_way_on_works():
    knights("games", "import", "-", given=numbered(200))
    wipe(games_file(), page_with(games_file(), '[White "Player 70"]'))
    exported = knights("games", "export")
    assert exported.returncode == 1 and "Player 199" in exported.stdout
    assert "cannot be read" in exported.stderr and "`knights games repair`" in exported.stderr
    assert knights("games", "repair").returncode == 0
    again = knights("games", "export")
    assert (again.returncode, again.stdout) == (0, exported.stdout)


def test_listing_loads_no_chess_and_no_event_loop():
    command = [sys.executable, "-X", "importtime", *KNIGHTS[1:], "games", "list"]
    lines = subprocess.run(command, capture_output=True, text=True, check=True).stderr.splitlines()
    loaded = {line.split("|")[-1].strip() for line in lines}
    assert "sqlite3" in loaded and not loaded & {"chess", "asyncio", "msgspec", "rich"}


def test_help_has_a_short_flag():
    assert "--search" in knights("games", "list", "-h").stdout


@pytest.mark.parametrize("command", [("games", "import"), ("review", *QUICK)])
@needs_detector
def test_a_stray_byte_among_utf8_accents_garbles_no_name(tmp_path, command):
    path = tmp_path / "club.pgn"
    path.write_bytes(SCHOLAR.encode().replace(b"Eyeing", b"It\x92s") + DRAWN.encode())
    refused = knights(*command, path)
    assert refused.returncode == 1
    assert "line 3 is UTF-8, but line 7 is not" in refused.stderr and "--encoding" in refused.stderr
    assert refused.stdout + knights("games", "export").stdout == ""
    read = knights(*command, path, "--encoding", "utf-8")
    assert read.returncode == 0
    assert "Müller, Zoë" in read.stdout + knights("games", "export").stdout


def test_a_review_by_opening_finds_games_that_wait_to_be_indexed():
    knights("games", "import", "-", "--quick", given=SCHOLAR)
    assert "7 plies" in knights("review", "--search", "bishop's opening", *QUICK).stderr
