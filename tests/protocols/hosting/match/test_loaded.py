"""An engine is also the files that it uses unasked."""

import shutil
import sys
from pathlib import Path

import pytest

from knights.match.manifest import read_manifest
from knights.text.errors import KnightsError
from tests.doubles.matches import SCRIPTED, Spectator, games_in, instant, play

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
    with pytest.raises(KnightsError, match="have changed: instant"):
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
    path.write_text(path.read_text().replace(search, "00000000"))
    with pytest.raises(KnightsError, match=r"a uses files that have changed: search\.py"):
        play(*engines, **QUICK, resume=True)
