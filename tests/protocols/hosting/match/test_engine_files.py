"""An engine's files are found from where they were named, and may not change during a match."""

import os
import shutil
import sys
from pathlib import Path

import pytest

from knights.match.options import read_settings
from knights.match.settings.matchfile import read_match_file
from knights.text.errors import KnightsError
from protocols.hosting.match.runner import Match
from tests.doubles.live import installed
from tests.doubles.matches import INSTANT, SCRIPTED, Spectator, games_in, instant, play
from tests.doubles.syzygy import write_rook_table
from ui.cli import cutechessview
from ui.cli.matchflags import with_flags

QUICK = {"depth": 1, "max_moves": 1}


@pytest.fixture
def here(tmp_path, monkeypatch):
    """The current folder has a script and a book for 1. h4; `sub` has one for 1. g4."""
    monkeypatch.chdir(tmp_path)
    (tmp_path / "sub").mkdir()
    for folder, move in ((tmp_path, "h2h4"), (tmp_path / "sub", "g2g4")):
        shutil.copy(SCRIPTED, folder / "mine.py")
        (folder / "book.bin").write_text(move)
    return tmp_path


def mine(folder=""):
    options = {"BookFile": f"{folder}book.bin", "Debug Log File": f"{folder}mine.txt"}
    return {"command": f"uci:{sys.executable} {folder}mine.py", "options": options}


def first_moves(pgn):
    return [game[-1][0].uci() for game in games_in(Path(pgn))]


@pytest.mark.parametrize(
    ("flags", "moves"),
    [
        ({}, ["g2g4", "g2g4"]),
        ({"options": ["BookFile=book.bin"]}, ["h2h4", "h2h4"]),
        ({"assignments": ["1.option.BookFile=book.bin"]}, ["h2h4", "g2g4"]),
        ({"options": ["BookFile=book.bin"], "assignments": ["2.folder=sub"]}, ["h2h4", "g2g4"]),
    ],
)
def test_an_option_is_found_from_the_match_file_or_from_the_shell(here, flags, moves):
    command = f"uci:{sys.executable} mine.py"
    text = f"depth = 1\nmax-moves = 1\noptions.BookFile = 'book.bin'\nengines = ['{command}']"
    (here / "sub/match.toml").write_text(text)
    settings = read_match_file(Path("sub/match.toml"))
    Match(*read_settings(with_flags(settings, {"pgn": "out.pgn"}, [command], **flags))).run()
    assert first_moves("out.pgn") == moves


def test_cutechess_looks_in_dir_first_and_then_in_the_shells_folder(here):
    (here / "bare").mkdir()
    engine = ["-engine", f"cmd={sys.executable} {here / 'mine.py'}"]
    flags = (
        "-each proto=uci tc=60 option.BookFile=book.bin -games 2 -maxmoves 1 -pgnout out.pgn min"
    )
    cutechessview.play([*engine, "dir=sub", *engine, "dir=bare", *flags.split()])
    lines = (here / "out.pgn").read_text().splitlines()
    assert [line[:5] for line in lines if line.startswith("1. ")] == ["1. g4", "1. h4"]


def test_a_match_resumes_from_another_folder_and_after_moving(here, monkeypatch):
    monkeypatch.chdir("sub")
    write_rook_table(here / "sub")
    summary = play(mine(), mine(), pgn="out.pgn", games=4, syzygy=".", **QUICK)
    monkeypatch.chdir(here)
    (here / "sub").rename("moved")
    pgn = Path("moved/out.pgn")
    again = {"pgn": pgn, "games": 4, "syzygy": "moved", "resume": True, **QUICK}
    pgn.write_bytes(pgn.read_bytes()[: pgn.stat().st_size // 2])
    assert play(mine("moved/"), mine("moved/"), **again) == summary
    assert first_moves(pgn) == ["g2g4"] * 4
    with pytest.raises(
        KnightsError, match=r"checksum of book\.bin"
    ):  # The other book of that name.
        play(mine(), mine(), **again)


def change(path):
    """As a build does: the running program keeps the old file."""
    shutil.copy(path, "new")
    with open("new", "ab") as file:
        file.write(b"\n")
    os.replace(path, "old")  # Windows lets a running program be moved, but not replaced.
    os.replace("new", path)


@pytest.mark.parametrize("file", ["mine.py", "search.py", "book.bin", INSTANT])
def test_a_changed_file_stops_the_match_until_it_is_restored(here, file):
    (here / "mine.py").write_text("import search")
    shutil.copy(SCRIPTED, here / "search.py")
    engines = mine(), instant(here, 1)
    settings = {"pgn": here / "out.pgn", "games": 8, "concurrency": 2, **QUICK}
    shutil.copy(file, "backup")
    spectator = Spectator(lambda seen: len(seen.outcomes) == 2 and change(file))
    with pytest.raises(KnightsError, match=f"{file} changed during the match"):
        play(*engines, display=spectator, **settings)
    assert len(games_in(here / "out.pgn")) == 2
    with pytest.raises(KnightsError, match=f"checksum of {file}"):
        play(*engines, resume=True, **settings)
    os.replace("backup", file)
    assert play(*engines, resume=True, **settings).games == 8


def test_a_file_that_is_only_touched_and_a_growing_log_stop_nothing(here):
    (here / "mine.txt").touch()
    spectator = Spectator(lambda _: (here / "mine.py").touch())
    assert play(mine(), mine(), display=spectator, restart=True, games=3, **QUICK).complete
    assert (here / "mine.txt").read_text().count("started") > 2


def test_a_variant_set_behind_the_arbiters_back_is_refused_before_game_one(here):
    with pytest.raises(KnightsError, match="UCI_Variant=atomic"):
        play(mine(), mine(), options={"UCI_Variant": "atomic"}, pgn="out.pgn", **QUICK)
    assert not Path("out.pgn").exists()


def test_an_engine_without_setboard_forfeits_nothing_for_castling_rights(here):
    installed("fairymax")
    can_be_told = "rnbqkbnr/pp1pppp1/8/2p4p/6P1/7N/PPPPPP1P/RNBQKB1R w - - 0 3"
    cannot = "r3k2r/pppppppp/8/8/8/8/PPPPPPPP/RN1QKB1R w Qkq - 0 1"
    (here / "book.epd").write_text(f"{cannot}\n{can_be_told}\n")
    spectator = Spectator()
    settings = {"openings": "book.epd", "depth": 3, "max_moves": 30, "pgn": "out.pgn"}
    assert not play("fairymax", "fairymax", display=spectator, **settings).forfeits
    assert [game[4] for game in games_in(here / "out.pgn")] == [can_be_told] * 2
    assert f"castling rights of {cannot}" in spectator.notices[0]
