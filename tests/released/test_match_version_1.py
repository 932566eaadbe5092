"""The files in match/ were made by version 0.1.0, and its PGN was then cut within game 4."""

import json
import shutil
from pathlib import Path

import pytest

from knights.game.timecontrol import SECONDS, TimeControl
from knights.match.filewatch import checksum
from knights.match.manifest import read_manifest
from knights.match.options import read_settings
from knights.match.recall import recalled_settings
from knights.match.settings.config import Adjudication, DrawRule, ResignRule
from knights.match.settings.matchfile import read_match_file
from knights.text.errors import KnightsError
from protocols.hosting.match.runner import Display, Match
from tests.doubles.matches import games_in
from tests.doubles.system import needs_shell

OPENINGS = [1, 1, 2, 2, 3, 3, 0, 0]  # The book's lines, as the unbroken match played them.


@pytest.fixture
def folder(tmp_path, monkeypatch):
    folder = Path(shutil.copytree(Path(__file__).with_name("match"), tmp_path / "match"))
    (folder / "shuffler.sh").chmod(0o755)
    monkeypatch.chdir(tmp_path)
    return folder


def resume(folder):
    return Match(*read_settings(read_match_file(folder / "match.toml"), resume=True)).run()


def edit_manifest(folder, **fields):
    path = folder / "half.pgn.match.json"
    content = json.loads(path.read_text())
    content["settings"]["engine 1"] |= fields
    path.write_text(json.dumps(content))
    return path


def test_the_match_file_means_what_it_did(folder):
    config, options = read_settings(read_match_file(folder / "match.toml"))
    new, old = config.entrants
    rules = Adjudication(DrawRule(40, 8, 10), ResignRule(3, 600, two_sided=True), max_moves=60)
    assert (config.games, config.event, config.adjudication) == (8, "Zoë's test", rules)
    assert (new.clock.pgn(), old.clock.pgn(), old.clock.margin) == ("40/90+0.5", "30/move", 0.05)
    assert (new.options, old.options) == ({"Hash": "16"}, {"Hash": "8"})
    assert options.pgn == folder / "half.pgn"


@needs_shell
def test_the_half_finished_match_resumes_whole_and_is_upgraded(folder):
    pgn = folder / "half.pgn"
    kept = pgn.read_bytes().rpartition(b"[Event ")[0]
    summary = resume(folder)
    book = [f"{line} 0 1" for line in (folder / "book.epd").read_text().splitlines()]
    assert summary.complete and pgn.read_bytes().startswith(kept)
    assert [(game[0], book.index(game[4])) for game in games_in(pgn)] == [*enumerate(OPENINGS, 1)]
    assert read_manifest(folder / "half.pgn.match.json").version == 2
    assert resume(folder) == summary


@pytest.mark.parametrize(
    ("file", "old", "new", "cause"),
    [
        ("match.toml", "40/90", "40/91", "clock: was 40/90.0.5, is now 40/91"),
        ("match.toml", "Hash = 8", "Hash = 9", "engine 2 option Hash: was 8"),
        ("shuffler.sh", "cp 0", "cp 1", "program: was 73971467"),
    ],
)
@needs_shell
def test_a_change_is_still_refused(folder, file, old, new, cause):
    (folder / file).write_bytes((folder / file).read_bytes().replace(old.encode(), new.encode()))
    with pytest.raises(KnightsError, match=cause):
        resume(folder)
    assert read_manifest(folder / "half.pgn.match.json").version == 1


@needs_shell
def test_an_engine_that_played_without_its_network_does_not_go_on_with_it(folder):
    (folder / "net.nnue").write_text("weights")
    script, file = folder / "shuffler.sh", folder / "match.toml"
    script.write_text(script.read_text().replace("uciok", r"option name Net type string\nuciok"))
    file.write_bytes(file.read_bytes().replace(b"Hash = 8", b'Net = "net.nnue"'))
    with pytest.raises(KnightsError, match=r"did not find Net=net\.nnue"):
        resume(folder)


@pytest.mark.parametrize(
    ("words", "notation"),
    [
        ("no clock", "none"),
        ("10 s + 0.1 s a move", "10+0.1"),
        ("2 min for each move", "120/move"),
        ("5 min with a delay of 2 s", "300d2"),
        (
            "90 min for 40 moves + 30 s a move, then 1 min 0.5 s + 1 min a move",
            "40/5400+30, 60.5+60",
        ),
    ],
)
def test_every_kind_of_clock_is_read(folder, words, notation):
    stored = read_manifest(edit_manifest(folder, clock=words)).engines[0].clock
    assert stored == TimeControl.parse(notation, SECONDS).notation(SECONDS)


class Notices(Display):
    def __init__(self):
        self.lines = []

    def on_notice(self, text):
        self.lines.append(text)


def notices_of(settings):
    notices = Notices()
    assert Match(*read_settings(settings, resume=True), notices).run().complete
    return notices.lines


def at_level(folder, level, declared):
    """Settings for the match as if "new" had this level. Its engines note what they hear."""
    script = folder / "shuffler.sh"
    options = "".join(rf"option name {option}\n" for option in declared)
    note = f'echo "$line" >>"{folder}/heard.$$"\n'
    text = script.read_text().replace("uciok", f"{options}uciok")
    script.write_text(text.replace("case $line", f"{note}case $line"))
    path = edit_manifest(folder, level=level)
    content = json.loads(path.read_text())
    for engine in ("engine 1", "engine 2"):
        content["settings"][engine]["checksum"] = checksum(script)
    path.write_text(json.dumps(content))
    settings = read_match_file(folder / "match.toml")
    settings["engine"][0]["level"] = level
    return settings


def heard_by_new(folder):
    """Since the last call, the options and searches of its processes that played."""
    lines = set()
    for file in folder.glob("heard.*"):
        text = file.read_text()
        file.unlink()
        if "Hash value 16" in text and "\ngo " in text:
            lines |= {line for line in text.splitlines() if line.startswith(("setoption", "go "))}
    return lines - {"setoption name Hash value 16"}


@pytest.mark.parametrize(
    ("declared", "expected"),
    [
        (
            ["Skill Level type spin default 20 min 0 max 20"],
            {"setoption name Skill Level value 4", "go movetime 2000"},
        ),
        (
            ["UCI_Elo type spin default 1000 min 1000 max 1900", "UCI_LimitStrength type check"],
            {
                "setoption name UCI_LimitStrength value true",
                "setoption name UCI_Elo value 1200",
                "go movetime 2000",
            },
        ),
        ([], {"go movetime 2000 depth 3"}),
    ],
)
@needs_shell
def test_a_level_keeps_its_setting_through_every_resume(folder, declared, expected):
    settings = at_level(folder, 3, declared)
    assert "new keeps the strength that level 3 had" in notices_of(settings)[0]
    assert heard_by_new(folder) == expected
    manifest = read_manifest(folder / "half.pgn.match.json")
    bare = recalled_settings(manifest, folder / "half.pgn") | {"pgn": settings["pgn"]}
    for games, again in ((10, bare), (12, settings)):
        notices_of(again | {"games": games})
        assert heard_by_new(folder) == expected


@needs_shell
def test_another_level_is_refused(folder):
    settings = at_level(folder, 3, [])
    settings["engine"][0]["level"] = 4
    with pytest.raises(KnightsError, match="level: was 3, is now 4"):
        notices_of(settings)


@pytest.mark.parametrize(
    ("words", "clock", "is_told"),
    [
        ("1 min", "60", False),
        ("1 s + 1 s a move", "1+1", True),
        ("2 s for each move", "2/move", True),
    ],
)
@needs_shell
def test_builtin_goes_on_and_a_new_pace_is_told_once(folder, words, clock, is_told):
    edit_manifest(folder, command="builtin", options={}, checksum=None, clock=words, depth=1)
    settings = read_match_file(folder / "match.toml")
    del settings["options"]
    settings["engine"][0] |= {"command": "builtin", "tc": clock, "depth": 1}
    assert any("uses more of its time" in line for line in notices_of(settings)) == is_told
    watched = read_manifest(folder / "half.pgn.match.json").engines[0].loaded
    assert "search.py" in watched
    assert notices_of(settings) == []
