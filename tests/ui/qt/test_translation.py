"""The window through the catalogues that are shipped."""

import chess
import pytest
from PyQt6.QtWidgets import QDialogButtonBox

from knights.files import settings
from knights.offers import Action
from tests.doubles.window import drag, keys, press, shown_window, type_text, until
from ui.qt.translation import translate_qt
from ui.qt.window import clipboard
from ui.wording.language import speak


@pytest.fixture
def german(loop, monkeypatch):
    monkeypatch.setenv("LANGUAGE", "de")
    with shown_window() as window:
        window.change_settings(players="people", analysis_engine="builtin")
        yield window
    translate_qt(speak("en"))


def play(*moves):
    for move in moves:
        type_text(move)
        keys("Return")


def test_a_game_is_played_in_german_and_copied_in_english(german):
    view = german.open_page("play").view
    assert (german.tabs["play"].text(), view.status.headline.text()) == ("Spielen", "Weiß am Zug")
    undo = view.action_bar.buttons[Action.UNDO]
    play("e4", "e5", "Lc4", "Ke7")
    assert undo.toolTip() == "Strg+Z"
    keys("Ctrl+Z")
    assert len(view.manager.game.plies) == 3
    play("Td5")
    assert view.entry.placeholderText() == "'Td5' ist hier nicht möglich"
    play("sc6", "Dh5", "Nf6", "Dxf7")
    assert view.status.headline.text() == "1–0  Weiß gewinnt durch Schachmatt"
    moves = view.moves.table.model()
    assert [moves.index(line, 1).data() for line in range(4)] == ["e4", "Lc4", "Dh5", "Dxf7#"]
    keys("Ctrl+C")
    assert "1. e4 e5 2. Bc4 Nc6 3. Qh5 Nf6 4. Qxf7#" in clipboard().text()

    press(view.status.analyse)
    analysis = german.page.view
    assert "Dxf7#" in analysis.tree.toPlainText() and "Qxf7#" in german.page.pgn()
    keys("Left")
    until(lambda: analysis.engine.lines[0].text() == "4. Dxf7#")


def test_a_promotion_takes_the_german_letter(german):
    german.open_page("analysis")
    german.paste("7k/P7/8/8/8/8/8/K7 w - - 0 1")
    board = german.page.view.board
    drag(board, "a7", "a8")
    type_text("t")
    assert board.state.pieces[chess.A8] == chess.Piece.from_symbol("R")


def test_qts_own_words_follow(german):
    buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Cancel)
    assert buttons.buttons()[0].text() == "Abbrechen"


def test_a_language_chosen_in_the_settings_is_spoken_from_the_next_start(german):
    box = german.open_page("settings").language
    box.setFocus()
    keys("End")
    assert box.currentText() == "Español (traducido por un modelo)"
    assert "beim nächsten Start" in german.toast.text.text()
    assert settings.load().language == "es"
    with shown_window() as window:
        assert window.tabs["play"].text() == "Jugar"
