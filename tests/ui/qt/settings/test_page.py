import shlex
import sys

import chess
import pytest
from PyQt6.QtGui import QColor

from knights.files import settings
from protocols.engines.spec import on_path
from tests.doubles.window import keys, point, press, type_text, until
from ui.qt.theme import BOARDS, DARK


def test_theme_and_board_colours_apply_at_once_and_are_saved(window):
    board = window.open_page("play").view.board
    page = window.open_page("settings")
    press(page.theme.buttons["dark"])
    press(page.board.buttons["slate"])
    keys("Ctrl+1")
    picture = window.grab().toImage()
    assert picture.pixelColor(board.mapTo(window, point(board, "e4"))) == QColor(BOARDS["slate"][0])
    assert picture.pixelColor(window.width() - 2, 2) == QColor(DARK.window)
    assert (settings.load().theme, settings.load().board) == ("dark", "slate")


def test_switches_and_the_name_reach_the_game(window):
    page = window.open_page("settings")
    for switch in page.switches.values():
        switch.setFocus()
        keys("Space")
    page.name.setFocus()
    type_text("Vera")
    keys("Return", "Ctrl+1")
    view = window.page.view
    assert view.bottom.name.text() == "Vera"
    assert not view.board.choices.premoves and not view.board.motion.slides
    assert not settings.load().sound and not settings.load().coordinates


@pytest.mark.skipif(not on_path("stockfish"), reason="needs Stockfish")
def test_the_form_is_built_from_the_engines_options_and_they_reach_it(window):
    engines = window.open_page("settings").engines
    engines.box.setFocus()
    keys("Ctrl+A")
    type_text("stockfish")
    keys("Return")
    until(lambda: "Hash" in engines.controls)
    assert "MultiPV" not in engines.controls
    engines.controls["Hash"].setFocus()
    keys("Ctrl+A")
    type_text("8")
    keys("Return")
    assert settings.load().engine_options == {"stockfish": {"Hash": "8"}}

    window.change_settings(opponent="stockfish")
    play = window.open_page("play")
    press(play.console_button)
    until(lambda: "setoption name Hash value 8" in play.console.toPlainText())
    assert play.table.engines[chess.BLACK].spec.level == window.settings.level

    window.open_page("settings")
    press(engines.reset)
    assert settings.load().engine_options == {}


@pytest.mark.skipif(sys.platform != "linux", reason="a freedesktop.org menu")
def test_the_desktop_entry_starts_this_installation(window, tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path))
    python = tmp_path / "my chéss 100%" / "python"
    page = window.open_page("settings")
    monkeypatch.setattr(sys, "executable", str(python))
    press(page.add_to_menu)
    lines = (tmp_path / "applications/knights-chess.desktop").read_text("utf-8").splitlines()
    entry = dict(line.split("=", 1) for line in lines[1:])
    assert shlex.split(entry["Exec"].replace("%%", "%")) == [str(python), "-P", "-m", "ui.cli"]
    assert (tmp_path / f"icons/hicolor/scalable/apps/{entry['Icon']}.svg").is_file()
