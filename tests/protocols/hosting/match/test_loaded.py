"""An engine is also the files that it uses unasked."""

import shutil
import sys
import time
from pathlib import Path

import pytest

from knights.match.manifest import read_manifest
from knights.match.recount import recount
from knights.text.errors import KnightsError
from protocols.engines.options import EngineInfo
from protocols.engines.spec import EngineSpec
from protocols.hosting.match.loaded import loaded_files
from tests.doubles.matches import SCRIPTED, Spectator, games_in, instant, play, scripted

QUICK = {"depth": 1, "max_moves": 1, "pgn": "t.pgn"}
on_linux = pytest.mark.skipif(sys.platform != "linux", reason="only Linux tells")


@pytest.fixture
def wrapped(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    instant(tmp_path, 1)
    shutil.copy(SCRIPTED, "mine.py")
    for name in ("net.bin", "notes.txt", "book.lrn"):
        Path(name).write_text("first")

    def wrapped(script, **settings):
        Path("run.sh").write_text(f"#!/bin/sh\n{script}\n")
        Path("run.sh").chmod(0o755)
        return play("uci:./run.sh", "uci:./run.sh", **QUICK, **settings)

    return wrapped


def rebuild(name):
    shutil.copy(name, "next")
    with open("next", "ab") as file:
        file.write(b"\n")
    Path("next").replace(name)


@on_linux
@pytest.mark.parametrize(
    ("script", "file"),
    [
        ("exec ./instant 1", "instant"),
        ("./instant 1 | cat", "instant"),
        (f"exec {sys.executable} mine.py", "mine.py"),
        ("exec ./instant 1 3<net.bin", "net.bin"),
    ],
)
def test_a_change_behind_a_wrapper_stops_the_match_and_its_resuming(wrapped, script, file):
    shutil.copy(file, "kept")
    with pytest.raises(KnightsError, match=f"{file} changed during the match"):
        wrapped(script, games=4, display=Spectator(lambda _spectator: rebuild(file)))
    assert len(games_in(Path("t.pgn"))) == 1
    with pytest.raises(KnightsError, match=f"a uses files that have changed: {file}"):
        wrapped(script, games=4, resume=True)
    Path("kept").replace(file)
    assert wrapped(script, games=4, resume=True).games == 4


@on_linux
def test_a_link_to_another_build_is_another_engine(wrapped):
    Path("current").symlink_to("instant")
    wrapped("exec ./current 1")
    shutil.copy("instant", "newer")
    rebuild("newer")
    Path("current").unlink()
    Path("current").symlink_to("newer")
    with pytest.raises(KnightsError, match="have changed: current, instant"):
        wrapped("exec ./current 1", games=4, resume=True)


@on_linux
def test_files_that_the_engine_writes_stop_nothing(wrapped):
    def write(_spectator):
        for name in ("notes.txt", "made.txt", "book.lrn"):
            rebuild(name)

    script = "echo $$ >made.txt; exec ./instant 1 3<notes.txt 4>>notes.txt 5<made.txt 6<book.lrn"
    assert wrapped(script, display=Spectator(write)).complete
    assert wrapped(script, games=4, resume=True).games == 4


def test_builtin_does_not_resume_as_another_version(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    engines, path = ("builtin", instant(tmp_path, 1)), Path("t.pgn.match.json")
    play(*engines, **QUICK)
    assert play(*engines, **QUICK, resume=True).complete
    search = read_manifest(path).engines[0].loaded["search.py"]
    path.write_text(path.read_text().replace('"search.py"', '"xboard.py": "0", "search.py"'))
    assert play(*engines, **QUICK, resume=True).complete
    path.write_text(path.read_text().replace(search, "00000000"))
    with pytest.raises(KnightsError, match=r"a uses files that have changed: search\.py"):
        play(*engines, **QUICK, resume=True)


# Reads and closes what its first lines say, and then is the scripted engine.
READER = """\
import os, runpy, sys
from glob import glob
{start}
runpy.run_path(sys.argv.pop(1), run_name="__main__")
"""


@pytest.fixture
def reader(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def reader(start, *files):
        Path("nets").mkdir()
        for name in files:
            Path(name).write_text("first")
        Path("mine.py").write_text(READER.format(start=start))
        time.sleep(0.05)  # A file as young as the engine is taken for its work.
        engine = f"uci:{sys.executable} mine.py {SCRIPTED}"
        return lambda **settings: play(engine, scripted(), **QUICK, **settings)

    return reader


def files_told_of(spectator):
    return [Path(text.split()[0]).name for text in spectator.notices if "has changed" in text]


def after_game(number, change):
    return Spectator(lambda spectator: len(spectator.outcomes) == number and change())


@pytest.mark.parametrize(
    ("start", "file"),
    [
        ("print('option name EvalFile type string default nets/v' + '1.x')", "nets/v1.x"),
        ("open('default.nnue').close()", "default.nnue"),
        ("open(os.path.join('nets', 'weights.txt')).close()", "nets/weights.txt"),
        ("open(sys.argv[0][:-3] + '.ini').close()", "mine.ini"),
        ("open(glob('*.onnx')[0]).close()", "any.onnx"),
    ],
)
def test_a_change_in_a_file_that_was_read_and_closed_stops_the_match(reader, start, file):
    match = reader(start, file)
    with pytest.raises(KnightsError, match=f"{Path(file).name} changed during the match"):
        match(games=4, display=after_game(1, lambda: rebuild(file)))
    assert len(games_in(Path("t.pgn"))) == 1
    with pytest.raises(KnightsError, match=f"a uses files that have changed: {Path(file).name}"):
        match(games=4, resume=True)
    Path(file).write_text("first")
    assert match(games=4, resume=True).games == 4


@on_linux
def test_turning_a_link_to_another_network_stops_the_match(reader):
    def turn():
        Path("default.nnue").unlink()
        Path("default.nnue").symlink_to("nets/v2")

    match = reader("open('default.nnue').close()", "nets/v1", "nets/v2")
    rebuild("nets/v2")
    Path("default.nnue").symlink_to("nets/v1")
    with pytest.raises(KnightsError, match=r"default\.nnue changed during the match"):
        match(games=4, display=after_game(1, turn))


def test_a_match_does_not_resume_without_its_default_network(reader):
    match = reader("os.path.exists('default.nnue')", "default.nnue")
    match()
    Path("default.nnue").unlink()
    with pytest.raises(KnightsError, match=r"have changed: default\.nnue"):
        match(games=4, resume=True)


@pytest.mark.parametrize(
    ("strings", "used"),
    [
        (b"search.cpp\0failed:big.nnuein use\0", ["big.nnue"]),
        (b"see example.org/mine/ for help\0.shstrtab\0\x91.pt\xf3", []),
        (b"%s.pgn\0example.org/help.html\0", []),
        (b"\0.pt\0", ["latest.pt"]),
    ],
)
def test_a_binary_names_its_network_but_not_the_work_beside_it(tmp_path, strings, used):
    (tmp_path / "engine").write_bytes(b"\x7fELF\0" + strings)
    others = "search.cpp mine other.nnue latest.pt engine.sh engine.pgn engine.html"
    for name in ("big.nnue", *others.split()):
        (tmp_path / name).touch()
    spec = EngineSpec((str(tmp_path / "engine"),), folder=str(tmp_path))
    found = loaded_files(spec, None, time.time() + 1, EngineInfo("uci"))
    assert [file.name for file in found] == used


def test_files_that_merely_lie_beside_an_engine_stop_nothing(reader):
    files = ("other.nnue", "notes.txt", "train.py")
    match = reader(
        '"""See train.py."""\nopen("default.nnue").close()  # Not other.nnue.',
        "default.nnue",
        *files,
    )
    assert match(games=4, display=after_game(3, lambda: list(map(rebuild, files)))).complete


def test_what_an_engine_writes_under_any_name_stops_neither_the_match_nor_its_resuming(reader):
    start = """
import atexit
def note(name):
    with open(name, "a") as file:
        file.write(".")
def heard(lines):
    for line in lines:
        if line.startswith("go"):
            note("seen.txt"), note("fresh.txt")
            if open("seen.txt").read().count(".") > 2:
                note("hash.bin")
        yield line
note("started.txt"), atexit.register(note, "state.ini")
sys.stdin, rarely = heard(sys.stdin), "errors.txt"
"""
    match = reader(start, "seen.txt", "started.txt", "state.ini", "errors.txt", "hash.bin")
    spectator = after_game(3, lambda: rebuild("errors.txt"))
    assert match(games=4, display=spectator).complete
    assert sorted(files_told_of(spectator)) == ["hash.bin", "seen.txt"]
    assert Path("state.ini").read_text() == "first."
    for games in (6, 8):
        assert match(games=games, resume=True).games == games


def test_a_change_in_a_file_of_unknown_use_is_told_also_after_a_stop(reader):
    match = reader("open('book.bin').close()", "book.bin")
    quiet, told = Spectator(), Spectator()
    match()
    match(games=4, resume=True, display=quiet)
    time.sleep(0.05)
    rebuild("book.bin")
    time.sleep(0.05)
    assert match(games=6, resume=True, display=told).complete
    assert (files_told_of(quiet), files_told_of(told)) == ([], ["book.bin"])


@on_linux
@pytest.mark.parametrize("change", [Path.unlink, Path("older").replace])
def test_a_file_of_unknown_use_that_is_taken_away_or_swapped_is_told_of(reader, change):
    match = reader("open('book.bin').close()", "book.bin", "older")
    spectator = after_game(1, lambda: change(Path("book.bin")))
    assert match(games=4, display=spectator).complete
    assert files_told_of(spectator) == ["book.bin"]


@pytest.mark.parametrize("mixed", [[], ["a"]])
def test_stats_tell_of_a_file_that_two_matches_saw_differently(reader, mixed):
    match = reader("open('mine.nnue').close()", "mine.nnue")
    match()
    for suffix in (".pgn", ".pgn.match.json"):
        Path(f"t{suffix}").rename(f"first{suffix}")
    if mixed:
        rebuild("mine.nnue")
        time.sleep(0.05)
    match()
    assert recount([Path("first.pgn"), Path("t.pgn")]).mixed == mixed
