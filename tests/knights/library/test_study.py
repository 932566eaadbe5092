import pytest

from knights.library.study import Study
from knights.pgn.tree import tree_movetext
from tests.doubles.library import DRAWN, take_in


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
