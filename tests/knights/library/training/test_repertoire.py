import chess
import pytest

from knights.library.library import Library
from knights.library.training.exercise import Feedback
from knights.library.training.repertoire import departures, import_repertoire
from knights.library.training.trainer import Trainer
from knights.store import Store
from tests.doubles.library import take_in
from tests.doubles.training import REPERTOIRE, Calendar


@pytest.fixture
def deck(training, written):
    *_, done = import_repertoire(training, written(REPERTOIRE), chess.WHITE)
    return done.deck


def test_each_position_is_asked_once_with_all_its_moves(training, deck):
    trainer, asked = Trainer(training, Calendar()), []
    while attempt := trainer.next():
        asked.append([attempt.board.san(line[0]) for line in attempt.lines])
        assert attempt.play(attempt.lines[-1][0]) is Feedback.SOLVED
    assert asked == [["e4"], ["Nf3", "Bc4"], ["Bb5", "Bc4"], ["c3"], ["Nf3"]]


def test_a_good_move_outside_the_repertoire_is_wrong(training, deck):
    assert Trainer(training).next().play(chess.Move.from_uci("d2d4")) is Feedback.WRONG


def test_an_edited_file_keeps_the_schedule_of_what_stays(training, deck, written):
    trainer = Trainer(training, Calendar())
    trainer.next().play(chess.Move.from_uci("e2e4"))
    *_, done = import_repertoire(training, written("1. e4 e6 2. d4 *"), chess.WHITE)
    assert (done.deck, done.added) == (deck, 1)
    assert [(each.size, each.new) for each in trainer.decks()[1:]] == [(2, 1)]


def test_departures_are_counted_and_transpositions_are_none(training, deck):
    games = [
        "e4 c5 Nf3 d6",
        "e4 c5 (1... e5 2. Nf3) Nf3 e6",
        "e4 e6 d4",
        "Nf3 Nc6 e4 e5 Bb5 a6",
        "e4 e5",
    ]
    library = Library(Store())
    take_in(library, "".join(f'[White "A"]\n\n{moves} *\n\n' for moves in games))
    found = departures(library, [1, 2, 3, 4, 5, 99], training.lines(deck))
    assert [(each.board.san(each.played), each.games) for each in found] == [
        ("Nf3", [1, 2]),
        ("e6", [3]),
    ]
