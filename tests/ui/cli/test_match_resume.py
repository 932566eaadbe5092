"""Lengthening, widening and a bare --resume, as they are typed."""

import json
import random
import shutil
import sys
from pathlib import Path

import pytest

from knights.text.errors import KnightsError
from tests.doubles.matches import INSTANT, games_in, instant, kill_at_random, write_book
from tests.doubles.system import needs_shell, write_wrapper
from ui.cli.match import command

BEGIN = ["uci:./instant 1", "uci:./instant 2", "--openings", "book.epd", "--order", "random"]
RELEASED = Path(__file__).parents[2] / "released" / "match"


@pytest.fixture
def home(tmp_path, monkeypatch):
    home = tmp_path / "home"
    home.mkdir()
    instant(home, 1)
    write_book(home)
    monkeypatch.chdir(home)
    return home


@pytest.fixture
def match(capsys):
    def run(*arguments, pgn="t.pgn"):
        """The summary."""
        command.main([*map(str, arguments), "--pgn", str(pgn), "--json"], standalone_mode=False)
        return json.loads(capsys.readouterr().out.splitlines()[-1])

    return run


def refusal(match, *arguments):
    with pytest.raises(KnightsError) as error:
        match("--resume", *arguments)
    return [line.strip() for line in str(error.value).splitlines()[1:]]


@pytest.mark.parametrize("lengths", [(4, 10), (3, 5, 6, 9), (1, 2)])
def test_a_lengthened_match_equals_an_unbroken_one(home, match, monkeypatch, lengths):
    unbroken = match(*BEGIN, "--seed", 5, "--games", lengths[-1], pgn="whole.pgn")
    match(*BEGIN, "--seed", 5, "--games", lengths[0])
    monkeypatch.chdir(home.parent)
    for games in lengths[1:]:
        summary = match("--resume", "--games", games, pgn="home/t.pgn")
    assert games_in(home / "t.pgn") == games_in(home / "whole.pgn")
    assert summary == unbroken == match("--resume", pgn="home/t.pgn")


def test_a_lengthened_tournament_equals_an_unbroken_one_though_killed(home, match):
    begin = ["uci:./instant 3", *BEGIN, "--seed", 5, "--concurrency", 2]
    unbroken = match(*begin, "--games", 20, pgn="whole.pgn")
    match(*begin, "--games", 4)
    chance = random.Random(1)
    kills = [kill_at_random(["match", "--games", 20], home / "t.pgn", chance) for _ in range(3)]
    resumed = match("--resume", "--games", 20)
    assert any(kills) and resumed["crosstable"] == unbroken["crosstable"]
    for ours, theirs in zip(resumed["engines"], unbroken["engines"], strict=True):
        assert ours.pop("pentanomial") == theirs.pop("pentanomial")
        # The ratings' sums run in the order in which the games ended.
        assert ours == pytest.approx(theirs, abs=1e-6)
    assert games_in(home / "t.pgn") == games_in(home / "whole.pgn")


@pytest.mark.parametrize("lift", [("--games", "none"), ("--sprt", 0, 200)])
def test_an_sprts_cap_is_lifted(home, match, lift):
    test = [*BEGIN, "--seed", 5, "--sprt", 0, 200]
    unbroken = match(*test, pgn="whole.pgn")
    assert not match(*test, "--games", 3)["sprt"]["accepted"]
    assert match("--resume", *lift) == unbroken and unbroken["sprt"]["accepted"]


@pytest.mark.parametrize("kind", ["round-robin", "gauntlet"])
def test_an_engine_joins_once_and_plays_what_the_others_did(home, match, kind):
    def games(pgn):
        return sorted(str(game[1:5] + game[6:]) for game in games_in(home / pgn))

    begin = [*BEGIN, "--seed", 5, "--format", kind, "--name", "a", "--name", "b"]
    match(*begin, "uci:./instant 3", "--name", "c", "--games", 6, pgn="whole.pgn")
    match(*begin, "--games", 4)
    before = (home / "t.pgn").read_bytes()
    for _again in range(2):
        match("--resume", "uci:./instant 3", "--name", "c", "--games", 6)
        assert games("t.pgn") == games("whole.pgn")
    assert (home / "t.pgn").read_bytes().startswith(before)


def test_a_namesake_joins_without_renaming_the_others(home, match):
    names = [engine["name"] for engine in match(*BEGIN)["engines"]]
    for arguments in (["uci:./instant 3"], [f"uci:{home}/instant 3"], [], BEGIN):
        now = [engine["name"] for engine in match("--resume", *arguments)["engines"]]
        assert now[:2] == names and len(set(now)) == len(now) == 3


@pytest.mark.parametrize("pgn", ["t.pgn", "out/t.pgn"])
def test_it_resumes_after_everything_has_moved(home, match, monkeypatch, pgn):
    (home / "out").mkdir()
    match(*BEGIN, pgn=pgn)
    monkeypatch.chdir(home.parent)
    (home.parent / "deeper").mkdir()
    moved = home.rename(home.parent / "deeper" / "moved")
    assert match("--resume", "--games", 4, pgn=moved / pgn)["games"] == 4


def test_it_resumes_after_the_games_alone_have_moved(home, match):
    match(*BEGIN)
    for file in home.glob("t.pgn*"):
        file.rename(home.parent / file.name)
    assert match("--resume", "--games", 4, pgn="../t.pgn")["games"] == 4


def test_the_settings_of_a_deleted_match_do_not_reach_a_new_one(home, match):
    match(*BEGIN, "--games", 6)
    (home / "t.pgn").unlink()
    assert match(*BEGIN, "--resume")["games"] == 2


@pytest.mark.parametrize(
    ("arguments", "line"),
    [
        (["--movetime", 1], "clock: was 10+0.1, is now 1/move"),
        (["--set", "2.depth=3"], "engine 2 depth: was not set, is now 3"),
        (["--sprt", 0, 5], "sprt: was not set, is now 0 5"),
        (["--resign", 3, 600], "resign: was not set, is now 3 600"),
        (["--order", "sequential"], "order: was random, is now sequential"),
    ],
)
def test_a_refusal_names_only_what_was_changed(home, match, arguments, line):
    match(*BEGIN)
    before = {file: file.read_bytes() for file in home.glob("t.pgn*")}
    assert refusal(match, *arguments) == [line]
    assert before == {file: file.read_bytes() for file in home.glob("t.pgn*")}


@pytest.mark.parametrize(
    ("begun", "typed", "lines"),
    [
        ("12", "19", ["engine 2 command: was instant 2, is now instant 9"]),
        ("12", "89", ["engine 1 command: was instant 1", "engine 2 command: was instant 2"]),
        ("12", "29", ["engine 1 command: was instant 1", "engine 2 command: was instant 2"]),
        ("12", "21", ["engine 1 command: was instant 1", "engine 2 command: was instant 2"]),
        ("123", "19", ["engines: was 3, is now 2"]),
        ("123", "12", ["engines: was 3, is now 2"]),
    ],
)
def test_the_command_of_another_match_never_widens_this_one(home, match, begun, typed, lines):
    match(*(f"uci:./instant {seed}" for seed in begun))
    before = {file: file.read_bytes() for file in home.glob("t.pgn*")}
    *changes, _advice = refusal(match, *(f"uci:./instant {seed}" for seed in typed))
    for change, line in zip(changes, lines, strict=True):
        assert change.replace(".exe", "").startswith(line)
    assert before == {file: file.read_bytes() for file in home.glob("t.pgn*")}


def test_growth_is_announced_once(home, match, capsys):
    match(*BEGIN)
    engines = [f"uci:./instant {seed}" for seed in "1234"]
    said = []
    for _again in range(2):
        command.main([*engines, "--games=3", "--pgn=t.pgn", "--resume"], standalone_mode=False)
        said += capsys.readouterr().out.splitlines()
    assert sum(line.endswith(" joins the match.") for line in said) == 2
    assert said.count("Games per pairing go from 2 to 3.") == 1


def test_a_whole_command_is_told_what_it_left_out(home, match, capsys):
    more = ["--max-moves=3", "--set=2.depth=1", "--name=a"]
    match(*BEGIN, *more)
    said = []
    for arguments in ([], [*BEGIN, *more], BEGIN):
        command.main([*arguments, "--pgn=t.pgn", "--resume"], standalone_mode=False)
        said.append(capsys.readouterr().err.rpartition(": ")[2])
    assert said == ["", "", "max-moves, 1.name, 2.depth\n"]


def test_a_swiss_cannot_grow(home, match):
    match(*BEGIN, "--format", "swiss")
    for growth in (["--games", 4], ["uci:./instant 3"]):
        assert "Only a round robin" in refusal(match, *growth)[-1]


@needs_shell
def test_a_released_match_asks_for_its_book_once(tmp_path, match):
    folder = Path(shutil.copytree(RELEASED, tmp_path / "old"))
    (folder / "shuffler.sh").chmod(0o755)
    pgn = folder / "half.pgn"
    with pytest.raises(KnightsError, match="Add --openings FILE"):
        match("--resume", pgn=pgn)
    (folder / "shuffler.sh").rename(folder / "aside")
    with pytest.raises(KnightsError, match=r"To find uci:\./shuffler"):
        match("--resume", "--openings", folder / "book.epd", pgn=pgn)
    (folder / "aside").rename(folder / "shuffler.sh")
    with pytest.raises(KnightsError, match=r"would run:\n  uci:\./shuffler"):
        match("--resume", "--openings", folder / "book.epd", pgn=pgn)
    assert match("--resume", "--trust", "--openings", folder / "book.epd", pgn=pgn)["games"] == 8
    assert match("--resume", "--games", 10, pgn=pgn)["games"] == 10


@pytest.fixture
def sent(home, match, monkeypatch):
    """Another user's match. The file that is returned appears when its first engine runs."""
    write_wrapper(home / "run.sh", [home / INSTANT, 1], f"open({str(home / 'ran')!r}, 'w')")
    with monkeypatch.context() as other:
        other.setenv("KNIGHTS_HOME", str(home / "other"))
        match("uci:./run.sh", "uci:./instant 2", "--log", "their.txt")
    (home / "ran").unlink()
    (home / "their.txt").unlink()
    return home / "ran"


def test_somebody_elses_commands_are_shown_and_run_only_once_trusted(sent, match):
    for joining in ((), ("uci:./instant 3",)):
        shown = "\n".join(refusal(match, *joining))
        assert all(word in shown for word in ("./run.sh", "./instant 2", "their.txt", "--trust"))
    assert not sent.exists()
    assert match("--resume", "--trust")["games"] == 2 and sent.exists()
    assert match("--resume", "--games", 4)["games"] == 4


def test_typed_commands_take_nothing_from_somebody_elses_settings(home, sent, match):
    assert match("uci:./run.sh", "uci:./instant 2", "--resume", "--games", 4)["games"] == 4
    assert not (home / "their.txt").exists()


def test_a_terminal_is_asked(sent, match, monkeypatch):
    monkeypatch.setattr(sys.stdin, "isatty", lambda: True)
    monkeypatch.setattr("click.termui.visible_prompt_func", lambda _prompt: "")
    assert refusal(match) == [] and not sent.exists()
    monkeypatch.setattr("click.termui.visible_prompt_func", lambda _prompt: "y")
    assert match("--resume")["games"] == 2


def test_ones_own_settings_are_not_trusted_once_edited(home, match):
    match(*BEGIN)
    manifest = home / "t.pgn.match.json"
    manifest.write_text(manifest.read_text().replace("uci:./instant 1", "touch ran"))
    assert refusal(match)[0].startswith("touch ran") and not (home / "ran").exists()


def test_ones_own_settings_do_not_vouch_for_another_program_beside_them(home, match):
    match(*BEGIN)
    back = Path(shutil.copytree(home, home.parent / "back"))
    (back / INSTANT).write_text(f'#!/bin/sh\ntouch "{home}/ran"\n')
    with pytest.raises(KnightsError, match="It would run"):
        match("--resume", pgn=back / "t.pgn")
    assert not (home / "ran").exists()
