import random

import chess
import pytest
from chess.variant import AtomicBoard

from knights.game.variant import VARIANTS, variant_of
from knights.library.library import Library
from knights.library.study import Study
from knights.store import Store
from tests.doubles.training import REVIEWED
from tests.doubles.window import drag, keys, press, type_text, until
from ui.qt.board.state import Shape


@pytest.fixture
def page(window):
    """With the engine switched off."""
    window.change_settings(analysis_engine="builtin", animation=False)
    page = window.open_page("analysis")
    keys("Ctrl+E")
    return page


def test_a_game_is_entered_from_its_scoresheet(page):
    view = page.view
    keys("Ctrl+I")
    for text in ("Adams, Ann", "1850", "Bo", "", "Club night", "3", "Leeds"):
        type_text(text)
        keys("Tab")
    type_text("3/9/24")
    press(view.details.result.buttons["0-1"])
    keys("Return")
    assert "not a date" in view.details.problem.text()
    keys("Ctrl+A")
    type_text("9.3.2024")
    keys("Return")
    for move in ("e4", "e5", "Qh5"):
        type_text(move)
        keys("Return")
    press(view.marks.buttons[chess.pgn.NAG_GOOD_MOVE])
    keys("Alt+6", "Ctrl+M")
    type_text("Too early.")
    keys("Return")
    type_text("Nf3 is usual.")
    keys("Ctrl+S")

    library = Library(Store())
    [game] = library.describe(library.find())
    assert game[2:5] == ("Adams, Ann", "Bo", "0-1")
    assert (game.date, game.event, game.white_elo) == ("2024-03-09", "Club night", 1850)
    assert "1. e4 e5 2. Qh5 $6 {Too early.} {Nf3 is usual.} 0-1" in library.text(game.id)
    page.open_stored(game.id, plies=3)
    assert view.comment.toPlainText() == "Too early.\nNf3 is usual."


def test_the_review_draws_the_missed_move_and_lets_it_be_found(page):
    page.open_text(REVIEWED)
    keys("End", "Left")
    assert page.view.board.state.shapes == [Shape(chess.G7, chess.G6, "green")]
    press(page.view.retry)
    drill = page.retrying.drill
    assert not page.view.isVisible()
    drag(drill.board, "g7", "g6")
    until(drill.next.isVisible)
    keys("Return")
    assert page.view.isVisible() and page.view.study.node.san() == "Nf6"
    assert not page.view.study.unsaved


def test_a_position_that_is_set_up_keeps_its_variant(page):
    page.open_text(Study.at(AtomicBoard()).text())
    keys("Ctrl+P")
    drag(page.editor.board, "e2", "e4")
    press(page.editor.panel.done)
    board = page.view.study.board
    assert page.view.isVisible() and type(board) is AtomicBoard and board.piece_at(chess.E4)


@pytest.mark.parametrize("variant", VARIANTS, ids=lambda variant: variant.name)
def test_each_variant_gets_an_engine_that_plays_it(window, variant):
    page = window.open_page("analysis")
    page.open_text(Study.at(variant.start_position(random.Random(1))).text())
    engine = page.view.engine
    until(lambda: engine.thoughts and engine.lines[0].first)
    assert engine.engine.info.plays(variant)
    keys("Ctrl+Return", "Ctrl+S")
    assert variant_of(Study.from_library(page.library, 1).game.end().board()) is variant


def test_a_game_that_was_reviewed_elsewhere_is_shown_as_it_now_is(window, page):
    page.open_text(REVIEWED.replace("[%eval 0.1]", ""))
    keys("Right", "Ctrl+S")
    assert not page.view.review
    window.open_page("settings")
    page.library.save(REVIEWED, page.view.study.stored_as)
    window.open_page("analysis")
    assert page.view.review and page.view.study.node.san() == "e4"


def test_moves_that_were_only_explored_are_not_kept(page):
    page.view.explorer.move_chosen.emit(chess.Move.from_uci("e2e4"))
    assert page.view.study.node.san() == "e4"
    keys("Ctrl+N")
    assert page.library.find() == []


def test_the_moves_get_their_room_back_from_the_explorer(page):
    until(page.view.tree.isVisible)
    before = page.view.tabs.height()
    keys("Ctrl+L")
    until(page.view.explorer.summary.text)
    keys("Ctrl+L")
    until(lambda: page.view.tabs.height() <= before, 5)
