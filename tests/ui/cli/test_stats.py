import json
import random
import subprocess
import sys
from datetime import date

import pytest

from knights.game import Game, Terms
from knights.game.variant import VARIANTS
from knights.match.main_line import MainLine
from knights.match.read_pgn import read_history
from knights.match.stats.report import report_page
from knights.match.stats.summary import summarise
from knights.match.stats.tally import Tally
from knights.pgn.split import split_games
from knights.pgn.write import game_text
from tests.doubles.matches import instant, play
from ui.cli.stats import command


def games(white, black, *results):
    tags = f'[Date "2020.03.04"]\n[White "{white}"]\n[Black "{black}"]\n'
    return "".join(f'{tags}[Result "{result}"]\n\n{result}\n\n' for result in results)


def match(one, other, wins, losses):
    first = games(one, other, *["1-0"] * wins, *["0-1"] * losses)
    return first + games(other, one, *["0-1"] * wins, *["1-0"] * losses)


def stats(*arguments, cwd, piped=""):
    command = [sys.executable, "-m", "ui.cli", "stats", *arguments]
    return subprocess.run(command, cwd=cwd, input=piped, capture_output=True, text=True)


def test_files_and_a_pipe_are_fitted_together(tmp_path):
    (tmp_path / "a.pgn").write_text(match("twin", "weak", 3, 1))
    (tmp_path / "b.pgn").write_text(match("copy", "strong", 1, 3))
    arguments = ("a.pgn", "b.pgn", "-", "--anchor", "weak=1000", "--json", "--report", "r.html")
    summary = json.loads(
        stats(*arguments, cwd=tmp_path, piped=match("strong", "weak", 9, 1)).stdout
    )
    ratings = {engine["name"]: round(engine["rating"]) for engine in summary["engines"]}
    assert ratings == {"twin": 1191, "copy": 1191, "weak": 1000, "strong": 1382}
    page = (tmp_path / "r.html").read_text()
    assert "Played on 2020-03-04" in page and "Adjudication" in page


def test_a_name_that_stood_for_two_builds_is_pointed_out(tmp_path):
    for seed in (2, 3):
        play(instant(tmp_path, 1), instant(tmp_path, seed), pgn=tmp_path / f"{seed}.pgn")
    assert json.loads(stats("2.pgn", "3.pgn", "--json", cwd=tmp_path).stdout)["mixed"] == ["b"]
    assert "\nb had other files" in stats("2.pgn", "3.pgn", cwd=tmp_path).stdout


def test_groups_and_perfect_scores_get_a_word(tmp_path):
    piped = match("a", "b", 2, 1) + match("c", "d", 1, 1) + match("e", "a", 2, 0)
    text = stats(cwd=tmp_path, piped=piped).stdout
    assert "only within a group" in text and "against each opponent: e" in text


def test_two_engines_take_an_anchor(tmp_path):
    text = stats("--anchor", "b=2500", cwd=tmp_path, piped=match("a", "b", 3, 1)).stdout
    assert "2690.8" in text and "anchor" in text


@pytest.mark.parametrize(("anchor", "cause"), [("x=1", "Found: a, b"), ("a=nan", "write it like")])
def test_a_wrong_anchor_is_named(tmp_path, anchor, cause):
    done = stats("--anchor", anchor, cwd=tmp_path, piped=match("a", "b", 1, 1))
    assert done.returncode == 2 and cause in done.stderr


def test_a_report_has_its_date_and_nobodys_folders():
    tally = Tally(["a", "b"])
    heading = ["Openings: /home/ann/my books/uho.epd, in order", r"a: 40/60, Net=C:\ann\n.nnue"]
    page = report_page(summarise(tally), tally, None, heading)
    assert "Openings: uho.epd, in order" in page and "a: 40/60, Net=n.nnue" in page
    assert date.today().isoformat() in page


@pytest.mark.parametrize("variant", VARIANTS, ids=lambda variant: variant.name)
@pytest.mark.parametrize("comment", ["", "-0.10/5 0.1s", "a (b) 1-0 e4"])
@pytest.mark.parametrize("skipped", [0, 1])
def test_a_games_moves_are_read_back_without_replaying_them(variant, comment, skipped):
    chance, game = random.Random(2), Game(Terms.of(variant.board()))
    while len(game.plies) < 80 and (moves := list(game.board.legal_moves)):
        game.push(chance.choice(moves))
    sans = [ply.san for ply in game.plies[skipped:]]
    tags = {"White": "a", "Black": "b", "Result": "1-0"}
    text = game_text(tags, sans, [comment] * len(sans), first_ply=skipped)
    (played,) = read_history(split_games(text)).games
    assert (played.plies, played.digest) == (len(sans), MainLine.of("", sans).digest)


@pytest.mark.parametrize("shape", ["swiss", "knockout"])
def test_byes_and_placings_are_those_of_the_match(tmp_path, capsys, shape):
    engines = [instant(tmp_path, seed) for seed in range(1, 6)]
    played = play(*engines, format=shape, pgn=tmp_path / "t.pgn", concurrency=2)
    command.main([str(tmp_path / "t.pgn"), "--json"], standalone_mode=False)
    counted = json.loads(capsys.readouterr().out)
    assert played.byes and len(played.placings) == 5
    assert (counted["placings"], counted["byes"]) == (played.placings, played.byes)
