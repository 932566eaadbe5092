import gzip
from contextlib import closing, suppress

import pytest
from hypothesis import HealthCheck, given, seed, settings
from hypothesis import strategies as st

from knights.library.training import puzzles
from knights.library.training.exercise import Feedback
from knights.library.training.puzzles import import_puzzles
from knights.library.training.repertoire import import_repertoire
from knights.library.training.trainer import Trainer
from knights.store.training import TrainingStore
from knights.text.errors import KnightsError
from tests.doubles.training import BACK_RANK, CSV_HEADING, REPERTOIRE, csv_row

SAVED = {
    "csv": CSV_HEADING + csv_row(),
    "csv without a heading": csv_row(),
    "csv from a spreadsheet": "\ufeff" + (CSV_HEADING + csv_row()).replace(",", ";"),
    "quoted csv": '"' + csv_row().strip().replace(",", '","') + '"\r\n',
    "compressed csv": gzip.compress((CSV_HEADING + csv_row()).encode()),
    "epd": f'{BACK_RANK} w - - bm Re8+!; pv Re8+ Rxe8 Rxe8#; id "bm h3; mate";\n',
    "pgn": f'[FEN "{BACK_RANK} w - - 0 1"]\n\n1. Re8+ Rxe8 2. Rxe8# *\n',
    "pgn with a lead": f'[FEN "{BACK_RANK} b - - 0 1"]\n\n1... Rb8 2. Re8+ Rxe8 3. Rxe8# 1-0\n',
}


def play(attempt, san):
    return attempt.play(attempt.board.parse_san(san))


@pytest.mark.parametrize("form", SAVED)
def test_a_puzzle_is_the_same_in_every_form(training, written, form):
    *_, done = import_puzzles(training, written(SAVED[form]))
    assert (done.added, done.skipped) == (1, 0)
    attempt = Trainer(training).next()
    assert [play(attempt, "Re8+"), play(attempt, "Rxe8#")] == [Feedback.GO_ON, Feedback.SOLVED]


def test_epd_gives_several_best_moves_and_moves_to_avoid(training, written):
    list(import_puzzles(training, written(f"{BACK_RANK} w - - bm h3 g3; am Kh1;")))
    attempt = Trainer(training).next()
    assert [play(attempt, "Kh1"), play(attempt, "g3")] == [Feedback.AS_BEFORE, Feedback.SOLVED]


def test_a_position_with_another_solution_is_another_puzzle(training, written):
    text = "".join(f"{BACK_RANK} w - - {each};\n" for each in ("am h3", "bm h3", "bm h3"))
    *_, done = import_puzzles(training, written(text))
    assert (done.found, done.added) == (3, 2)


def test_bad_rows_are_named_and_a_second_import_adds_nothing(training, written):
    path = written(CSV_HEADING + csv_row(0) + "nonsense\n" + csv_row(1))
    *_, done = import_puzzles(training, path)
    assert done.added == 2 and "line 3" in done.problems[0]
    *_, again = import_puzzles(training, path)
    assert (again.added, again.found, again.deck) == (0, 2, done.deck)


def test_whole_games_are_no_puzzles_and_leave_no_deck(training, written):
    with pytest.raises(KnightsError, match="needs a FEN tag"):
        list(import_puzzles(training, written("1. e4 e5 *")))
    assert len(training.decks(0)) == 1


def test_an_illegal_solution_is_removed_when_its_turn_comes(training, written):
    list(import_puzzles(training, written(csv_row(0).replace("e1e8", "e1d8") + csv_row(1))))
    trainer = Trainer(training)
    assert "p1" in trainer.next().exercise.origin
    assert (trainer.unsound, trainer.decks()[1].new) == (1, 1)


def test_new_puzzles_follow_the_solver(training, written):
    rows = (csv_row(n, rating) for n, rating in enumerate([2500, 1160, 1240, 1200, 1280]))
    list(import_puzzles(training, written("".join(rows))))
    trainer, origins = Trainer(training), []
    for _ in range(3):
        attempt = trainer.next()
        play(attempt, "Re8+"), play(attempt, "Rxe8#")
        origins.append(attempt.exercise.origin.split(" · ")[2])
    assert origins == ["1200", "1240", "1280"]


def test_an_archive_that_unpacks_past_the_limit_is_refused(training, written, monkeypatch):
    monkeypatch.setattr(puzzles, "MAX_PUZZLE_FILE", 10**6)
    with pytest.raises(KnightsError, match="too large"):
        list(import_puzzles(training, written(gzip.compress(csv_row().encode() + b" \n" * 10**6))))


@seed(1)
@settings(max_examples=150, deadline=None, suppress_health_check=list(HealthCheck))
@given(
    st.sampled_from([REPERTOIRE, *(text for text in SAVED.values() if isinstance(text, str))]),
    st.integers(0, 200),
    st.integers(0, 6),
    st.text('abe18 ,;"/\n-0KkQq@(){}[]²', max_size=6),
)
def test_damaged_files_give_exercises_or_a_clear_error(tmp_path_factory, text, at, cut, noise):
    folder = tmp_path_factory.mktemp("fuzz")
    (path := folder / "deck").write_bytes((text[:at] + noise + text[at + cut :]).encode())
    with closing(TrainingStore(folder / "training.sqlite")) as store:
        for steps in (import_puzzles(store, path), import_repertoire(store, path, True)):
            with suppress(KnightsError):
                list(steps)
        attempt = Trainer(store).next()
        assert attempt is None or any(attempt.board.legal_moves)
