import pytest

from knights.library.review import Review
from knights.library.study import Study
from knights.pgn.tree import tree_movetext
from tests.doubles.library import DRAWN, take_in
from tests.doubles.training import REVIEWED


def play(study, moves):
    for san in moves.split():
        study.play(study.board.parse_san(san))


@pytest.fixture
def study(library):
    take_in(library, DRAWN.replace("d4", "d4 {Old [%clk 0:05:00] words}"))
    return Study.from_library(library, 1)


def test_playing_on_after_the_end_does_not_lengthen_the_game(study, library):
    for _ in range(2):
        study.go(study.game.end())
        play(study, "c4 e6")
    study.save(library)
    assert study.stored_as == 1
    assert "1... d5 (1... d5 2. c4 e6) 1/2-1/2" in library.text(1)


def test_a_promoted_variation_makes_another_game_without_a_result(study, library):
    play(study, "e4 c5")
    study.promote()
    study.save(library)
    assert study.stored_as == 2
    assert (library.raw(1).result, library.raw(2).result) == ("1/2-1/2", "*")


def test_a_new_comment_keeps_the_clock(study):
    study.step(1)
    assert study.comment == "Old words"
    study.set_comment("New")
    assert (study.comment, study.node.clock()) == ("New", 300)


def test_undo_brings_back_the_moves_and_the_place(study):
    play(study, "e4 c5 Nf3")
    study.step(-1)
    before = tree_movetext(study.game), study.board
    study.delete()
    assert "c5" not in tree_movetext(study.game)
    study.undo()
    assert (tree_movetext(study.game), study.board) == before


def test_an_edit_keeps_a_review_that_was_stored_meanwhile(library):
    take_in(library, "1. e4 e5 2. Bc4 Nc6 3. Qh5 Nf6 4. Qxf7# 1-0")
    study = Study.from_library(library, 1)
    study.set_comment("Mine")
    library.save(f'[ReviewEngine "Engine"]\n{REVIEWED}', 1)
    study.save(library)
    text = " ".join(library.text(1).split())
    assert "{Mine}" in text and "{Blunder. g6 was best.} (3... g6 4. Qf3)" in text
    study.undo()
    study.save(library)
    assert "Mine" not in library.text(1) and Review.of(Study.from_library(library, 1).game)


def test_a_mate_in_another_line_of_a_game_is_no_win_for_its_player(study):
    play(study, "f3")
    study.promote()
    play(study, "e5 g4 Qh4#")
    assert study.has_players and study.game.headers["Result"] == "*"
