import shlex
import sys

import chess
import pytest
from PyQt6.QtTest import QTest
from PyQt6.QtWidgets import QApplication

from knights.library.library import Library
from knights.library.review import MoveVerdict
from knights.pgn.tree import tree_movetext
from knights.store import Store
from protocols.engines.spec import on_path
from tests.doubles.library import SCHOLAR, start_game, take_in
from tests.doubles.locked_store import locked_store
from tests.doubles.window import LEFT, NO_KEY, RIGHT, drag, keys, press, type_text, until


@pytest.fixture
def page(window):
    """With the engine switched off."""
    window.change_settings(analysis_engine="builtin")
    page = window.open_page("analysis")
    keys("Ctrl+E")
    return page


@pytest.fixture
def library():
    library = Library(Store())
    take_in(library, SCHOLAR)
    return library


def paste(text):
    QApplication.clipboard().setText(text)
    keys("Ctrl+V")


def moves(page):
    return tree_movetext(page.view.study.game)


def test_a_tree_is_built_and_edited_with_mouse_and_keys(page):
    view = page.view
    drag(view.board, "e2", "e4")
    drag(view.board, "e7", "e5")
    keys("Left")
    type_text("c5")
    keys("Return")
    assert moves(page) == "1. e4 e5 (1... c5) *"
    keys("Alt+Up")
    assert view.study.node.san() == "e5"
    keys("Alt+Down", "Ctrl+Up")
    assert moves(page) == "1. e4 c5 (1... e5) *"
    sideline = view.study.game.next().variations[1]
    QTest.mouseClick(view.tree.viewport(), LEFT, NO_KEY, view.tree.place_of(sideline))
    assert view.board.state.last_move == sideline.move
    keys("Del")
    assert moves(page) == "1. e4 c5 *"
    keys("Ctrl+Z")
    assert moves(page) == "1. e4 c5 (1... e5) *"


def test_comments_and_arrows_are_saved_with_the_game(page, library):
    page.open_stored(1)
    keys("Right", "Ctrl+M")
    type_text("<b>Best</b> by test")
    keys("Esc")
    drag(page.view.board, "g1", "f3", RIGHT)
    until(lambda: "{[%cal Gg1f3]} {<b>Best</b> by test}" in library.text(1))
    assert "<b>Best</b> by test" in page.view.tree.toPlainText()
    keys("Right")
    assert page.view.board.drawn == []
    keys("Left")
    assert page.view.board.drawn == [(chess.G1, chess.F3, "green")]


def test_a_half_typed_comment_stays_with_its_own_move(page):
    paste("1. e4 e5")
    keys("Right", "Ctrl+M")
    type_text("Mine")
    press(page.view.navigation.buttons[1])
    assert moves(page) == "1. e4 {Mine} 1... e5 *"


def test_positions_are_pasted_and_copied_and_work_is_never_dropped(page):
    drag(page.view.board, "d2", "d4")
    fen = "7k/8/6K1/8/8/8/8/R7 w - - 0 1"
    paste(f" {fen}\r\n")
    QApplication.clipboard().clear()
    keys("Ctrl+Shift+C")
    assert QApplication.clipboard().text() == fen
    assert "1. d4" in page.library.text(1)


def test_a_bad_paste_names_the_cause_and_changes_nothing(page, qtbot):
    paste("1. e4 e5")
    with qtbot.captureExceptions() as raised:
        paste("8/8/8/8/8/8/8/K7 w - - 0 1")
    assert "not legal" in str(raised[0][1])
    assert moves(page) == "1. e4 e5 *"


def test_the_engine_moves_the_bar_and_its_line_can_be_played(page):
    view = page.view
    paste("r7/8/8/8/8/6k1/8/7K b - - 0 1")
    keys("Ctrl+E")
    until(lambda: view.engine.score.text() == "#-1")
    assert view.bar.score < 0
    assert view.board.state.shapes == [(chess.A8, chess.A1, "blue")]
    press(view.engine.lines[0])
    assert moves(page) == "1... Ra1# *"
    until(lambda: view.engine.score.text() == "0-1")


@pytest.mark.skipif(not on_path("stockfish"), reason="needs Stockfish")
def test_a_uci_engine_gives_several_lines_and_rests_out_of_view(page, window):
    window.change_settings(analysis_engine="stockfish", analysis_lines=4)
    keys("Ctrl+E")
    engine = page.view.engine
    until(lambda: len({line.first for line in engine.lines} - {None}) == 4)
    keys("Ctrl+5")
    assert engine.engine.pid is None


def test_one_click_reviews_and_the_review_stays_with_the_game(page, window, library):
    library_page = window.open_page("library")
    until(lambda: library_page.table.games.ids)
    press(library_page.preview.review)
    view, panel = page.view, page.view.reviewing
    assert panel.progress.isVisible()
    until(panel.graph.isVisible)
    press(panel.counts[chess.BLACK, MoveVerdict.BLUNDER])
    assert view.study.node.san() == "Nf6"
    assert view.comment.toPlainText().startswith("Blunder.")
    assert "Nf6??" in view.tree.toPlainText()
    QTest.mouseClick(panel.graph, LEFT, NO_KEY, panel.graph.point(2).toPoint())
    assert view.study.node.san() == "e5"
    accuracy = panel.accuracies[chess.BLACK].text()
    view.board.setFocus()
    keys("Ctrl+N")
    assert not panel.graph.isVisible()
    page.open_stored(1)
    assert panel.graph.isVisible() and panel.accuracies[chess.BLACK].text() == accuracy
    assert library.find() == [1]


def test_a_game_just_played_is_reviewed_in_its_place(page, window):
    window.analyse(start_game(page.library.store, "f3 e5 g4 Qh4#").game, review=True)
    until(page.view.reviewing.graph.isVisible)
    assert page.library.find() == [1]
    assert "Blunder." in page.library.text(1)


def test_a_stopped_review_leaves_the_game_as_it_was(page, library):
    page.open_stored(1)
    keys("Ctrl+R")
    press(page.view.reviewing.stop)
    assert page.view.reviewing.start.isVisible()
    assert "%eval" not in page.pgn()


def test_a_broken_engine_is_reported_once_and_switched_off(page, window):
    window.change_settings(analysis_engine="uci:" + shlex.join([sys.executable, "-c", "exit(3)"]))
    said = []
    window.notify = lambda text, error=False: said.append(text)
    keys("Ctrl+E")
    until(lambda: said)
    assert "exit status 3" in said[0]
    assert not page.view.engine.switch.isChecked()


def test_a_damaged_game_is_pasted_as_far_as_it_is_sound_and_the_damage_is_named(page, window):
    paste('[White "Anna"]\n\n1. e4 e5 2. Nf3 Ke6 3. d4 *')
    assert [node.san() for node in page.view.study.game.mainline()] == ["e4", "e5", "Nf3"]
    assert "Ke6" in window.toast.text.text() and "d4" in page.pgn()


def test_of_two_equal_games_the_one_that_was_played_is_opened(page, window):
    first, second = (start_game(page.library.store, "f3 e5 g4 Qh4#").game for _ in range(2))
    for game, game_id in ((first, 1), (second, 2)):
        window.analyse(game)
        assert page.view.study.stored_as == game_id
    page.library.delete([1])
    window.analyse(first)
    assert page.view.study.stored_as is None and "Qh4#" in page.pgn()


def test_saving_waits_for_a_locked_store_without_holding_the_window(page, library):
    drag(page.view.board, "d2", "d4")
    with locked_store():
        press(page.view.save_button)
        assert page.view.study.unsaved
    until(lambda: page.view.study.stored_as)
    assert "1. d4" in library.text(page.view.study.stored_as)
