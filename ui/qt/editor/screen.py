"""The editor as a page shows it: its board beside its panel."""

import chess
from PyQt6.QtCore import pyqtSignal
from PyQt6.QtGui import QKeyEvent, QKeySequence
from PyQt6.QtWidgets import QWidget

from ui.qt.board.area import BoardArea
from ui.qt.editor.board import EditorBoard
from ui.qt.editor.panel import EditorPanel
from ui.qt.widgets import add_shortcut, row


class PositionEditor(QWidget):
    accepted = pyqtSignal(object)  # a legal position; its board tells the variant
    cancelled = pyqtSignal()

    def __init__(self) -> None:
        super().__init__()
        self.board = EditorBoard()
        self.panel = EditorPanel(self.board, self._accept, self.cancelled.emit)
        self.setLayout(row(BoardArea(self.board, self.panel)))
        self.setFocusProxy(self.board)
        add_shortcut(self, "Ctrl+F", self.board.flip)

    def edit(self, position: chess.Board, below: chess.Color = chess.WHITE) -> None:
        self.board.set_orientation(below)
        self.panel.load(position)

    def keyPressEvent(self, event: QKeyEvent | None) -> None:
        assert event
        event.setAccepted(event.matches(QKeySequence.StandardKey.Cancel))
        if event.isAccepted():
            self.cancelled.emit()

    def _accept(self) -> None:
        self.accepted.emit(self.panel.position.copy(stack=False))
