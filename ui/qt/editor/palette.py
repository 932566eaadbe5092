"""The editor's tools. A piece is picked and then placed, or dragged onto the board."""

import chess
from PyQt6.QtCore import QEvent, QObject, QSize, Qt
from PyQt6.QtGui import QCursor, QIcon, QMouseEvent
from PyQt6.QtWidgets import QAbstractButton

from ui.qt.board.pieces import piece_pixmap
from ui.qt.editor.board import HAND, RUBBER, EditorBoard
from ui.qt.translation import sentence, tr
from ui.qt.widgets import Segmented, set_role, set_tip
from ui.wording.moves import piece_in_words

TOOL_SIZE = 36


class Palette(Segmented):
    def __init__(self, board: EditorBoard) -> None:
        super().__init__(dict.fromkeys([HAND, *"KQRBNP", RUBBER, *"kqrbnp"], ""), "", columns=7)
        self._board = board
        self._pieces: dict[QObject | None, chess.Piece] = {}
        set_role(self, "palette")
        for letter, button in self.buttons.items():
            set_role(button, "piece")
            button.setFixedHeight(TOOL_SIZE + 10)
            if letter in (HAND, RUBBER):
                name = tr("Move pieces") if letter == HAND else tr("Remove pieces")
                button.set_icon("hand" if letter == HAND else "trash")
            else:
                self._pieces[button] = chess.Piece.from_symbol(letter)
                name = piece_in_words(self._pieces[button])
                button.setIcon(QIcon(piece_pixmap(letter, TOOL_SIZE, self.devicePixelRatioF())))
                button.setIconSize(QSize(TOOL_SIZE, TOOL_SIZE))
                button.installEventFilter(self)
            button.setAccessibleName(name)
            set_tip(button, sentence(name))
        self.chosen.connect(self._pick)

    def eventFilter(self, watched: QObject | None, event: QEvent | None) -> bool:
        """A pressed button hears the mouse wherever it goes, and the piece rides as the cursor."""
        if not isinstance(event, QMouseEvent) or not isinstance(watched, QAbstractButton):
            return False
        piece, board = self._pieces[watched], self._board
        if event.type() == QEvent.Type.MouseMove and Qt.MouseButton.LeftButton in event.buttons():
            pixmap = piece_pixmap(piece.symbol(), board.grid.cell, self.devicePixelRatioF())
            watched.setCursor(QCursor(pixmap))
        elif event.type() == QEvent.Type.MouseButtonRelease:
            watched.setCursor(Qt.CursorShape.PointingHandCursor)
            square = board.grid.square_at(board.mapFromGlobal(event.globalPosition()))
            if square is not None and event.button() == Qt.MouseButton.LeftButton:
                board.put(piece, square)
        return False

    def _pick(self, tool: str) -> None:
        self._board.tool = tool
        self._board.select(None)
