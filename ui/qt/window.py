"""The one window: a side bar, the pages, and what they share."""

import asyncio
import logging
from collections.abc import Coroutine
from dataclasses import replace
from importlib import import_module
from pathlib import Path
from typing import Any, TypeVar

import chess
from PyQt6 import sip
from PyQt6.QtCore import Qt, pyqtSignal
from PyQt6.QtGui import (
    QClipboard,
    QCloseEvent,
    QDragEnterEvent,
    QDropEvent,
    QIcon,
    QResizeEvent,
)
from PyQt6.QtWidgets import (
    QApplication,
    QLabel,
    QLineEdit,
    QPlainTextEdit,
    QStackedWidget,
    QTextEdit,
    QWidget,
)

from knights.files import settings
from knights.files.folders import log_folder
from knights.game import Game
from knights.text.errors import KnightsError
from protocols.engines.guard import GUARD
from ui.qt import sounds
from ui.qt.pages import Page, entries
from ui.qt.rail import Rail
from ui.qt.tab_order import move_focus
from ui.qt.theme import ART, application, apply_style_sheet, apply_theme, scale_for, style_hints
from ui.qt.toast import Toast
from ui.qt.translation import sentence, tr, translate_qt
from ui.qt.widgets import add_shortcut, column, row
from ui.wording.language import SYSTEM, speak

T = TypeVar("T")
P = TypeVar("P", bound=Page)
LEAST_WIDTH = 874


class MainWindow(QWidget):
    """The `Shell` of its pages."""

    settings_changed = pyqtSignal()
    guard_changed = pyqtSignal()
    closed = pyqtSignal()

    def __init__(self) -> None:
        super().__init__()
        self.pages: dict[str, Page] = {}
        self._waiting: set[QWidget] = set()
        self.sounds = sounds.Sounds(self)
        self._quitting = False
        self._tasks: set[asyncio.Task[Any]] = set()

        trouble = None
        speak(SYSTEM)  # For a mistake in the settings.
        try:
            self.settings = settings.load()
        except KnightsError as error:
            self.settings, trouble = settings.Settings(), error
        translate_qt(speak(self.settings.language))
        self.resize(self.settings.width, self.settings.height)
        self._follow_theme()
        style_hints().colorSchemeChanged.connect(self._follow_theme)

        GUARD.watch(self._follow_guard)

        self._stack = QStackedWidget()
        rail = Rail(self._visit, self.show_help)
        self.tabs = rail.tabs
        self.toast = Toast(self._stack)
        layout = column(row(rail, self.toast.host, spacing=0))
        layout.addStrut(LEAST_WIDTH)  # Unlike a minimum size, it lets a page ask for more.
        self.setLayout(layout)
        self.setWindowTitle("Knights")
        self.setWindowIcon(QIcon(str(ART / "knights.svg")))
        self.setAcceptDrops(True)
        if self.settings.maximized:
            self.setWindowState(Qt.WindowState.WindowMaximized)
        add_shortcut(self, "Ctrl+Q", self.close)
        add_shortcut(self, "Ctrl+V", lambda: self.paste(clipboard().text()))
        add_shortcut(self, "Ctrl+C", self._copy_selection_or_game)
        add_shortcut(self, "Ctrl+Shift+C", self.copy_fen)
        add_shortcut(self, "F11", self._toggle_full_screen)
        if trouble:
            self.report(trouble)

    # Pages.

    @property
    def page(self) -> Page:
        return next(page for page in self.pages.values() if page is self._stack.currentWidget())

    def open_page(self, name: str) -> Page:
        """Shows the page of that row in `entries()`."""
        if name not in self.pages:
            module = import_module(f"ui.qt.{name}.page")
            kind: type[Page] = getattr(module, entries()[name].class_name)
            self.pages[name] = kind(self)
            self._stack.addWidget(self.pages[name])
        self.show_page(self.pages[name])
        return self.pages[name]

    def open(self, kind: type[P]) -> P:
        """Shows the page of this class."""
        [name] = (name for name, entry in entries().items() if entry.class_name == kind.__name__)
        page = self.open_page(name)
        assert isinstance(page, kind)
        return page

    def show_page(self, page: QWidget) -> None:
        self._stack.setCurrentWidget(page)
        for name, tab in self.tabs.items():
            tab.setChecked(self.pages.get(name) is page)
        page.setFocus()
        self._show_badges()

    # Each imports its page when it is called, so that no page slows the launch.

    def resume(self, game_id: int) -> None:
        from ui.qt.play.page import PlayPage

        self.open(PlayPage).resume(game_id)

    def play_from(self, board: chess.Board) -> None:
        from ui.qt.play.page import PlayPage

        self.open(PlayPage).offer_new_game(board)

    def analyse(self, game: Game, review: bool = False, below: chess.Color = chess.WHITE) -> None:
        from ui.qt.analysis.page import AnalysisPage

        self.open(AnalysisPage).open_game(game, review, below)

    def analyse_stored(self, game_id: int, review: bool = False, plies: int = 0) -> None:
        from ui.qt.analysis.page import AnalysisPage

        self.open(AnalysisPage).open_stored(game_id, review, plies)

    def prepare_against(self, name: str, color: chess.Color, board: chess.Board) -> None:
        from ui.qt.analysis.page import AnalysisPage

        self.open(AnalysisPage).prepare_against(name, color, board)

    def review_games(self, ids: list[int]) -> None:
        from ui.qt.train.page import TrainPage

        self.open(TrainPage).review_games(ids)

    def show_player(self, name: str) -> None:
        from ui.qt.train.page import TrainPage

        self.open(TrainPage).show_player(name)

    def analyse_text(self, text: str) -> None:
        from ui.qt.analysis.page import AnalysisPage

        self.open(AnalysisPage).open_text(text)

    def import_text(self, text: str) -> None:
        from ui.qt.library.page import LibraryPage

        self.open(LibraryPage).open_text(text)

    def import_files(self, files: list[Path]) -> None:
        from ui.qt.library.page import LibraryPage

        self.open(LibraryPage).open_files(files)

    def show_engine_options(self, engine: str) -> None:
        from ui.qt.settings.page import SettingsPage

        self.open(SettingsPage).engines.show_engine(engine)

    def show_help(self) -> None:
        from ui.qt.help import HelpDialog

        (self.findChild(HelpDialog) or HelpDialog(self)).show()

    # Services.

    def change_settings(self, **changes: Any) -> None:
        changed = replace(self.settings, **changes)
        if changed == self.settings:
            return
        self.settings = changed
        self._follow_theme()
        self.settings_changed.emit()
        self.update()
        try:
            settings.save(**changes)
        except KnightsError as error:
            self.report(error)

    def notify(self, text: str, error: bool = False) -> None:
        self.toast.say(text, error)
        self.announce(text)

    def set_waiting(self, view: QWidget, waiting: bool) -> None:
        if waiting != (view in self._waiting):
            self._waiting ^= {view}
            self._show_badges()

    def announce(self, words: str) -> None:
        """For screen readers, which speak a change in the description of what has the focus."""
        if focused := self.focusWidget():
            focused.setAccessibleDescription(words)

    def report(self, error: BaseException) -> None:
        text = str(error)
        if not isinstance(error, KnightsError):
            logging.error("Unexpected error", exc_info=error)
            text = tr("Unexpected error: {error}. The details are in {log}.").format(
                error=repr(error), log=log_folder() / "knights.log"
            )
        self.notify(sentence(text), error=True)

    def spawn(self, coroutine: Coroutine[Any, Any, T]) -> "asyncio.Task[T]":
        task = asyncio.create_task(coroutine)
        self._tasks.add(task)
        task.add_done_callback(self._reap)
        return task

    def play_sound(self, name: str) -> None:
        """The first one comes a moment late, for it loads them all."""

        async def load() -> None:
            self.sounds.load(await asyncio.to_thread(sounds.prepare))
            self.sounds.play(name)

        if self.settings.sound and self.sounds.asked:
            self.sounds.play(name)
        elif self.settings.sound:
            self.sounds.asked = True
            self.spawn(load())

    def quit(self) -> None:
        self._quitting = True
        self.close()

    async def shut_down(self) -> None:
        GUARD.unwatch(self._follow_guard)
        closings = (page.shut_down() for page in self.pages.values())
        outcomes = await asyncio.gather(*closings, return_exceptions=True)
        for task in self._tasks:
            task.cancel()
        await asyncio.gather(*self._tasks, return_exceptions=True)
        for outcome in outcomes:
            if outcome:
                raise outcome

    # The clipboard, and things dropped on the window.

    def copy_fen(self) -> None:
        self._copy(self.page.fen(), tr("Position copied as FEN"))

    def copy_pgn(self) -> None:
        self._copy(self.page.pgn(), tr("Game copied as PGN"))

    def paste(self, text: str) -> None:
        if text.strip() and not self.page.paste(text):
            self.analyse_text(text)

    def dragEnterEvent(self, event: QDragEnterEvent | None) -> None:
        if event and (data := event.mimeData()) and (data.hasUrls() or data.hasText()):
            event.acceptProposedAction()

    def dropEvent(self, event: QDropEvent | None) -> None:
        if not event or not (data := event.mimeData()):
            return
        event.setDropAction(Qt.DropAction.CopyAction)  # A move would delete the original.
        event.accept()
        if files := [Path(url.toLocalFile()) for url in data.urls() if url.isLocalFile()]:
            self.import_files(files)
        else:
            self.paste(data.text())

    def setVisible(self, visible: bool) -> None:
        if visible and not application().styleSheet():
            apply_style_sheet()
        super().setVisible(visible)

    def focusNextPrevChild(self, next: bool) -> bool:
        return move_focus(self, next)

    def resizeEvent(self, event: QResizeEvent | None) -> None:
        self._follow_theme()

    def closeEvent(self, event: QCloseEvent | None) -> None:
        for page in self.pages.values():
            if event and not self._quitting and page.ask_before_quitting():
                event.ignore()
                self.setWindowState(self.windowState() & ~Qt.WindowState.WindowMinimized)
                self.show_page(page)
                return
        size = self.normalGeometry() if self.isMaximized() or self.isFullScreen() else self.rect()
        self.change_settings(width=size.width(), height=size.height(), maximized=self.isMaximized())
        self.closed.emit()

    def _visit(self, name: str) -> None:
        self.toast.hide()  # It spoke of the page that is left.
        self.open_page(name)

    def _show_badges(self) -> None:
        for name, page in self.pages.items():
            waits = any(
                not sip.isdeleted(view) and page.isAncestorOf(view) for view in self._waiting
            )
            self.tabs[name].set_badge(waits and page is not self._stack.currentWidget())

    def _follow_guard(self) -> None:
        self.guard_changed.emit()

    def _follow_theme(self) -> None:
        apply_theme(self.settings.theme, scale_for(self.size()))

    def _toggle_full_screen(self) -> None:
        self.setWindowState(self.windowState() ^ Qt.WindowState.WindowFullScreen)

    def _copy_selection_or_game(self) -> None:
        """Read-only text leaves this key to the window."""
        focused = self.focusWidget()
        if isinstance(focused, QPlainTextEdit | QTextEdit) and focused.textCursor().hasSelection():
            focused.copy()
        elif isinstance(focused, QLineEdit | QLabel) and focused.hasSelectedText():
            clipboard().setText(focused.selectedText())
        else:
            self.copy_pgn()

    def _copy(self, text: str | None, notice: str) -> None:
        if text:
            clipboard().setText(text)
            self.notify(notice)

    def _reap(self, task: "asyncio.Task[Any]") -> None:
        self._tasks.discard(task)
        if not task.cancelled() and (error := task.exception()):
            self.report(error)


def clipboard() -> QClipboard:
    board = QApplication.clipboard()
    assert board
    return board
