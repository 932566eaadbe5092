import random
import subprocess
import sys

import pytest

from knights.files import settings
from knights.game.variant import VARIANTS
from knights.library.library import Library
from knights.library.review import Review
from knights.library.study import Study
from knights.store import Store
from tests.doubles.library import DRAWN, SCHOLAR, take_in
from tests.doubles.training import BACK_RANK, REPERTOIRE, REVIEWED, csv_row

QUICKLY = ("--engine", "builtin", "--depth", "2")


def knights(*arguments, typed="", status=0):
    command = [sys.executable, "-m", "ui.cli", *map(str, arguments)]
    done = subprocess.run(command, input=typed, capture_output=True, encoding="utf-8")
    assert done.returncode == status, done.stderr
    return done.stdout + done.stderr


@pytest.fixture
def library():
    return Library(Store())


def reviewed(library):
    return [n for n in sorted(library.find()) if Review.of(Study.from_library(library, n).game)]


def test_a_mistake_is_found_by_a_review_and_any_good_move_solves_it(library):
    take_in(library, SCHOLAR + DRAWN)
    assert "train me NAME" in knights("review", "--mine", *QUICKLY)
    assert "1 game" in knights("train", "me", "Bo", "Sorensen")
    knights("review", "--mine", *QUICKLY)
    assert reviewed(library) == [1]
    assert "My mistakes: 0 due, 1 new" in knights("train", "list")
    assert "No games are waiting" in knights("review", "--mine", *QUICKLY)


def test_the_engine_judges_moves_other_than_the_solution(library):
    settings.save(analysis_engine="builtin")  # Stockfish 11 can think less of Qe7.
    take_in(library, REVIEWED)
    knights("train", "me", "Zoë Müller")
    said = knights("train", "--text", typed="Nf6\nKe9\na6\nQe7\n")
    expected = ["Nf6 was played", "move to avoid", "not a move", "better move. Try", "as good"]
    assert [said.index(words) for words in expected] == sorted(map(said.index, expected))
    assert "g6" not in said and "0 of 1" in said


def test_a_puzzle_keeps_its_solution_and_theme_until_asked(tmp_path):
    (path := tmp_path / "puzzles.csv").write_text(csv_row())
    assert "1 added" in knights("train", "import", path)
    said = knights("train", "--text", typed="h3\nquit\n")
    assert "Try again" in said and "Re8" not in said and "mateIn2" not in said
    knights("train", "remove", 2)
    knights("train", "--text", "--deck", 2, status=2)


def test_a_bare_position_gets_its_solution_from_the_engine(tmp_path):
    (path := tmp_path / "one.fen").write_text(f"{BACK_RANK} w - - 0 1")
    knights("train", "import", path)
    assert "The solution: 1. Re8+" in knights("train", "--text", typed="solution\n")


def test_departures_name_who_left_the_repertoire(library, tmp_path):
    take_in(library, '[White "Ann"]\n\n1. e4 c5 2. Nf3 *\n')
    (path := tmp_path / "white.pgn").write_text(REPERTOIRE)
    knights("train", "import", "--repertoire", "white", path)
    knights("train", "me", "Ann")
    assert "You played 2. Nf3; your repertoire has c3" in knights("train", "departures")


def test_a_killed_review_goes_on_where_it_stopped(library):
    take_in(library, "".join(SCHOLAR.replace("Club", f"Club {n}") for n in range(3)))
    command = [sys.executable, "-m", "ui.cli", "review", "--search", "club", "--engine", "builtin"]
    with subprocess.Popen(command, stderr=subprocess.PIPE) as process:
        assert process.stderr.readline().startswith(b"Game ")
        process.kill()
    left = 3 - len(reviewed(library))
    assert knights("review", "--resume", *QUICKLY).count("Game ") == left > 0
    assert reviewed(library) == [1, 2, 3]


def test_every_variant_is_reviewed(library):
    chance = random.Random(1)
    for variant in VARIANTS:
        board = variant.start_position(chance)
        while len(board.move_stack) < 6 and not board.is_game_over():
            board.push(chance.choice(list(board.legal_moves)))
        Study.at(board).save(library)
    knights("review", "--search", "", "--depth", "2")
    assert len(reviewed(library)) == len(VARIANTS)
