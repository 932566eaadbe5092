import os
import signal
import subprocess
import sys
import wave
from importlib.metadata import version

import chess
import pytest
from PyQt6 import sip
from PyQt6.QtCore import QMimeData, QPoint, QPointF, QRect, Qt, QUrl
from PyQt6.QtGui import QDropEvent
from PyQt6.QtTest import QTest
from PyQt6.QtWidgets import QAbstractButton, QApplication, QDialog, QLabel, QTabBar, QWidget

from knights.files.settings import settings_file
from knights.game.variant import ATOMIC
from knights.store import Store
from knights.text.errors import KnightsError
from tests.doubles.window import (
    LEFT,
    NO_KEY,
    drag,
    finish,
    keys,
    running_loop,
    shown_window,
    type_text,
    until,
)
from ui.qt import pages, sounds, theme
from ui.qt.board.area import BoardArea
from ui.qt.game.opening import OpeningLabel
from ui.qt.listing import Column, Listing
from ui.qt.window import clipboard

GAME = '[White "Anna"]\n[Black "Ben"]\n\n1. e4 e5 2. Nf3 *\n'


def test_pages_are_built_on_first_visit_and_reached_by_key(window):
    window.open_page("play")
    assert list(window.pages) == ["play"]
    for number, name in enumerate(pages.entries(), 1):
        keys(f"Ctrl+{number}")
        assert window.page is window.pages[name] and window.tabs[name].isChecked()
    assert (window.width(), window.height()) == (1280, 720)


@pytest.mark.parametrize("screen", [*pages.entries(), "new game", "editor"])
def test_tab_reaches_every_control_and_each_has_a_name(window, screen):
    window.change_settings(analysis_engine="builtin")
    page = window.open_page(screen if screen in pages.entries() else "play")
    if screen in ("new game", "editor"):
        keys("Ctrl+N")
    if screen == "editor":
        page.new_game.form.set_up.click()
    reached = set()
    for _ in range(50):
        keys("Tab")
        reached.add(QApplication.focusWidget())
    buttons = [b for b in window.findChildren(QAbstractButton) if b.isVisible() and b.isEnabled()]
    for button in buttons:
        if button.focusPolicy() != Qt.FocusPolicy.NoFocus:  # One of a group stands for the rest.
            assert set(button.group().buttons() if button.group() else [button]) & reached
    for control in reached:
        if isinstance(control, QTabBar):  # A screen reader reads the tab.
            assert control.tabText(control.currentIndex())
        else:
            is_button = isinstance(control, QAbstractButton)
            assert control.accessibleName() or (is_button and control.text())


def test_the_focus_stays_near_a_button_that_hides_itself(window):
    window.change_settings(players="people")
    view = window.open_page("play").view
    drag(view.board, "e2", "e4")
    view.action_bar.buttons["undo"].setFocus()
    keys("Space")
    assert view.action_bar.isAncestorOf(QApplication.focusWidget())


def test_the_window_remembers_its_size(loop):
    with shown_window() as window:
        window.resize(1000, 640)
    with shown_window() as window:
        assert (window.width(), window.height()) == (1000, 640)


def test_copying_gives_the_position_and_the_game(window):
    window.change_settings(players="people")
    page = window.open_page("play")
    drag(page.view.board, "e2", "e4")
    keys("Ctrl+Shift+C")
    assert clipboard().text() == page.view.manager.game.board.fen()
    page.view.entry.setFocus()
    keys("Ctrl+C")
    assert "1. e4 *" in clipboard().text()


def test_a_pasted_game_opens_in_analysis(window):
    window.change_settings(analysis_engine="builtin")
    window.open_page("play")
    clipboard().setText(GAME)
    keys("Ctrl+V")
    assert window.page is window.pages["analysis"] and "2. Nf3" in window.page.pgn()


def test_a_dropped_file_goes_to_the_library_and_is_only_copied(window, tmp_path, monkeypatch):
    opened = []
    monkeypatch.setattr(window.open_page("library"), "open_files", opened.extend)
    window.open_page("play")
    path = tmp_path / "mes parties d'été.pgn"
    data = QMimeData()
    data.setUrls([QUrl.fromLocalFile(str(path))])
    either = Qt.DropAction.MoveAction | Qt.DropAction.CopyAction
    drop = QDropEvent(QPointF(300, 300), either, data, LEFT, NO_KEY)
    window.dropEvent(drop)
    assert opened == [path] and window.page is window.pages["library"]
    assert drop.dropAction() == Qt.DropAction.CopyAction


def test_a_failing_task_becomes_a_message(window):
    async def fail():
        raise KnightsError("the <b>disk</b> is full")

    window.spawn(fail())
    until(window.toast.isVisible)
    assert window.toast.text.text() == "The <b>disk</b> is full"


def test_a_thread_that_outlives_the_loop_is_refused_but_its_own_may_finish(qapp, caplog):
    with running_loop(qapp) as loop:
        loop.run_in_executor(None, sum, range(3_000_000))
    assert not caplog.records
    with pytest.raises(RuntimeError, match="closed"):
        loop.call_soon_threadsafe(print)


def test_broken_settings_are_named_and_kept_and_a_game_still_starts(loop):
    settings_file().parent.mkdir(parents=True)
    settings_file().write_text("theme = dark\n")
    with shown_window() as window:
        assert "line 1" in window.toast.text.text()
        window.change_settings(players="people")
        page = window.open_page("play")
        type_text("e4")
        keys("Return")
        assert page.view.position.piece_at(chess.E4)
    assert settings_file().read_text() == "theme = dark\n"


def test_a_store_that_cannot_be_opened_is_named(home, window):
    (home / "data").write_text("in the way")
    page = window.open_page("play")
    assert "Cannot open the stored games" in page.new_game.form.problem.text()


def test_the_theme_follows_the_system(window, monkeypatch):
    hints = theme.style_hints()
    for scheme, colors in ((Qt.ColorScheme.Dark, theme.DARK), (Qt.ColorScheme.Light, theme.LIGHT)):
        # The offscreen platform has no colour scheme of its own to change.
        monkeypatch.setattr(type(hints), "colorScheme", lambda _, scheme=scheme: scheme)
        hints.colorSchemeChanged.emit(scheme)
        assert theme.colors() is colors


def test_sounds_are_short_audible_files(qapp):
    pytest.importorskip("PyQt6.QtMultimedia", exc_type=ImportError)
    files = sounds.prepare()
    assert files.keys() == sounds.SOUNDS.keys()
    for path in files.values():
        with wave.open(str(path)) as sound:
            assert 0.05 < sound.getnframes() / sound.getframerate() < 1.5
            assert max(memoryview(sound.readframes(sound.getnframes())).cast("h")) > 5000


def test_without_multimedia_there_is_silence(monkeypatch):
    monkeypatch.setitem(sys.modules, "PyQt6.QtMultimedia", None)
    assert sounds.prepare() == {}


@pytest.mark.parametrize(("end", "status"), [(signal.SIGINT, 0), (signal.SIGKILL, -signal.SIGKILL)])
def test_a_move_that_was_shown_outlives_the_program(end, status):
    program = """
from PyQt6.QtCore import QTimer
from tests.doubles.window import drag
from ui.qt.app import run_window_on
from ui.qt.play.page import PlayPage

def move(page):
    drag(page.view.board, "e2", "e4")
    print(page.fen(), flush=True)

raise SystemExit(run_window_on(PlayPage, lambda page: QTimer.singleShot(0, lambda: move(page))))
"""
    environment = {**os.environ, "PYTHONPATH": os.pathsep.join(sys.path)}
    command = [sys.executable, "-c", program]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, env=environment) as window:
        assert "4P3" in window.stdout.readline()
        window.send_signal(end)
        assert window.wait() == status
    store = Store()
    assert store.load(store.unfinished("local")[0]).game.plies[0].san == "e4"
    store.close()


@pytest.mark.parametrize("error", [False, True])
@pytest.mark.parametrize("words", ["Saved", "A long story. " * 30])
def test_a_notice_covers_no_control_and_goes_with_its_page(window, words, error):
    page = window.open_page("play")
    window.notify(words, error)
    QTest.qWait(1)
    notice = QRect(window.toast.mapTo(window, QPoint()), window.toast.size())
    assert window.rect().contains(notice)
    for control in page.findChildren(QWidget):
        if control.isVisible() and control.focusPolicy() != Qt.FocusPolicy.NoFocus:
            assert not notice.intersects(QRect(control.mapTo(window, QPoint()), control.size()))
    keys("Ctrl+1")
    assert not window.toast.isVisible()


def test_text_grows_with_the_window_and_shrinks_again(window):
    view = window.open_page("play").view
    drag(view.board, "e2", "e4")
    moves = view.moves.table
    texts = (view.status.headline, moves, view.top.name, view.entry, window.tabs["play"])

    def sizes(width, height):
        window.resize(width, height)
        QTest.qWait(1)
        return [each.font().pointSizeF() for each in texts]

    usual = sizes(1366, 768)
    assert sizes(1920, 1080) == pytest.approx([1.3 * size for size in usual], abs=0.6)
    assert sizes(1366, 768) == usual


def test_the_splitter_is_dragged_remembered_and_reset(loop):
    with shown_window() as window:
        view = window.open_page("play").view
        usual, splitter = view.board.width(), view.findChild(BoardArea).splitter
        QTest.mousePress(splitter, LEFT)
        QTest.mouseMove(splitter, QPoint(-200, 50))
        QTest.mouseRelease(splitter, LEFT)
        smaller = view.board.width()
        assert smaller < usual - 100
    with shown_window() as window:
        view = window.open_page("play").view
        QTest.qWait(1)
        assert view.board.width() == smaller
        QTest.mouseDClick(view.findChild(BoardArea).splitter, LEFT)
        assert view.board.width() == usual


def test_help_has_the_keys_the_variants_and_the_version(window):
    window.open_page("play")
    keys("F1")
    (dialog,) = window.findChildren(QDialog)
    texts = [each.text() for each in dialog.findChildren(QLabel)]
    assert dialog.isVisible() and not dialog.isModal()
    assert {"Type a move", ATOMIC.rule, version("knights")} <= set(texts)


def test_a_second_application_in_one_process_is_translated_too():
    program = """
from PyQt6 import sip
from PyQt6.QtCore import QCoreApplication
from ui.qt.translation import translate_qt

for language in ("de", "es"):
    app = QCoreApplication([])
    translate_qt(language)
    print(app.translate("QPlatformTheme", "Cancel"))
    sip.delete(app)
"""
    environment = {**os.environ, "PYTHONPATH": os.pathsep.join(sys.path)}
    said = subprocess.check_output([sys.executable, "-c", program], text=True, env=environment)
    assert said.split() == ["Abbrechen", "Cancelar"]


def test_a_label_that_goes_while_the_names_load_is_left_alone(loop, caplog):
    label, board = OpeningLabel(), chess.Board()
    board.push_san("e4")
    label.show_position(board)
    sip.delete(label)
    survivor = OpeningLabel()
    survivor.show_position(board)
    until(survivor.text)
    finish(loop.run_in_executor(None, int))
    assert not caplog.records


def test_a_page_that_scrolls_cannot_be_squeezed_away(window):
    window.open_page("online")
    window.resize(1, 1)
    assert window.width() == 874


def test_a_column_is_as_wide_as_its_title(window):
    listing = Listing("", [Column("Feinwertung nach Buchholz", 20, str, str)], 0, "")
    assert listing.columnWidth(0) > listing.fontMetrics().horizontalAdvance("Feinwertung nach")
