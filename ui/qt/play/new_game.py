"""The new-game screen: the terms beside the position that will be played, or the editor."""

from functools import cached_property

import chess
from PyQt6.QtCore import pyqtSignal
from PyQt6.QtGui import QKeyEvent, QKeySequence
from PyQt6.QtWidgets import QStackedLayout, QWidget

from knights.game.variant import variant_of
from ui.qt.board.area import BoardArea
from ui.qt.board.widget import BoardWidget
from ui.qt.editor.screen import PositionEditor
from ui.qt.play.terms_form import TermsForm
from ui.qt.shell import Shell
from ui.qt.widgets import add_shortcut


class NewGame(QWidget):
    wanted = pyqtSignal()
    cancelled = pyqtSignal()

    def __init__(self, shell: Shell) -> None:
        super().__init__()
        self.position = chess.Board()
        self.board = BoardWidget()
        self.form = TermsForm(shell, self.wanted.emit, self.cancelled.emit)
        self._terms = BoardArea(self.board, self.form)
        self._screens = QStackedLayout(self)
        self._screens.addWidget(self._terms)
        self.setFocusProxy(self.form.start)
        self.form.changed.connect(self._orient)
        self.form.variant.activated.connect(self.begin)
        self.form.set_up.clicked.connect(self._edit)
        add_shortcut(self._terms, "Ctrl+F", self.board.flip)
        self._orient()

    @cached_property
    def editor(self) -> PositionEditor:
        editor = PositionEditor()
        editor.accepted.connect(self.use)
        editor.cancelled.connect(self._show_terms)
        self._screens.addWidget(editor)
        return editor

    def begin(self) -> None:
        """A set-up position is for one game; Chess960 draws a new one each time."""
        self._preview(self.form.chosen_variant.start_position(), set_up=False)

    def use(self, position: chess.Board) -> None:
        self._preview(position.copy(stack=False), set_up=True)
        self.form.start.setFocus()

    def fen(self) -> str:
        return (self.position if self._terms.isVisible() else self.editor.panel.position).fen()

    def keyPressEvent(self, event: QKeyEvent | None) -> None:
        assert event
        event.setAccepted(event.matches(QKeySequence.StandardKey.Cancel))
        if event.isAccepted():
            self.cancelled.emit()

    def _edit(self) -> None:
        self.editor.edit(self.position, self.board.state.orientation)
        self._screens.setCurrentWidget(self.editor)
        self.editor.setFocus()

    def _preview(self, position: chess.Board, set_up: bool) -> None:
        self.position = position
        self.board.show_position(position)
        self.form.show_variant(variant_of(position), set_up)
        self._screens.setCurrentWidget(self._terms)

    def _show_terms(self) -> None:
        self._screens.setCurrentWidget(self._terms)
        self.form.start.setFocus()

    def _orient(self) -> None:
        plays_black = self.form.players.value == "engine" and self.form.color.value == "black"
        self.board.set_orientation(not plays_black)
