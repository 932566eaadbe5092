"""The new-game screen: the terms or the editor, beside the position that will be played."""

import chess
from PyQt6.QtCore import pyqtSignal
from PyQt6.QtGui import QKeyEvent, QKeySequence
from PyQt6.QtWidgets import QStackedWidget, QWidget

from knights.game.variant import STANDARD, variant_named
from ui.qt.board.area import BoardArea
from ui.qt.play.editor import Editor
from ui.qt.play.editor_board import EditorBoard
from ui.qt.play.terms_form import CUSTOM, TermsForm
from ui.qt.shell import Shell
from ui.qt.widgets import add_shortcut, row


class NewGame(QWidget):
    wanted = pyqtSignal()
    cancelled = pyqtSignal()

    def __init__(self, shell: Shell) -> None:
        super().__init__()
        self.position = chess.Board()
        self.board = EditorBoard()
        self.form = TermsForm(shell.settings, self.wanted.emit, self.cancelled.emit)
        self.editor = Editor(self.board, lambda: self.use(self.editor.position))
        self._panels = QStackedWidget()
        self._panels.addWidget(self.form)
        self._panels.addWidget(self.editor)
        self.setLayout(row(BoardArea(self.board, self._panels)))
        self.setFocusProxy(self.form.start)
        self.form.changed.connect(self._orient)
        self.form.position.chosen.connect(self._choose)
        self.form.options_wanted.connect(shell.show_engine_options)
        shell.guard_changed.connect(self.form.refresh)
        add_shortcut(self, "Ctrl+F", self.board.flip)
        self._orient()

    def begin(self) -> None:
        """A set-up position is for one game; Chess960 draws a new one each time."""
        if self.form.position.value == CUSTOM:
            self.form.position.set_value(STANDARD.name)
        self.form.refresh()
        self._choose(self.form.position.value)

    def use(self, position: chess.Board) -> None:
        self.form.position.set_value(CUSTOM)
        self._preview(position.copy(stack=False))
        self.form.start.setFocus()

    def keyPressEvent(self, event: QKeyEvent | None) -> None:
        assert event
        if not event.matches(QKeySequence.StandardKey.Cancel):
            event.ignore()
        elif self._panels.currentWidget() is self.editor:
            self.use(self.position)
        else:
            self.cancelled.emit()

    def _choose(self, start: str) -> None:
        if start == CUSTOM:
            self.editor.load(self.position)
            self._panels.setCurrentWidget(self.editor)
            self.board.setFocus()
        else:
            self._preview(variant_named(start).start_position())

    def _preview(self, position: chess.Board) -> None:
        self.position = position
        self.board.show_setup(position, editable=False)
        self._panels.setCurrentWidget(self.form)

    def _orient(self) -> None:
        plays_black = self.form.players.value == "engine" and self.form.color.value == "black"
        self.board.set_orientation(not plays_black)
