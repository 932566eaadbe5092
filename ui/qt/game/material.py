"""The pieces that a player is up, and by how many pawns."""

import chess
from PyQt6.QtCore import QPointF, Qt
from PyQt6.QtGui import QColor, QPainter, QPaintEvent, QPixmap
from PyQt6.QtWidgets import QWidget

from ui.qt.board.pieces import piece_pixmap
from ui.qt.theme import colors
from ui.qt.translation import tr

VALUES = {chess.QUEEN: 9, chess.ROOK: 5, chess.BISHOP: 3, chess.KNIGHT: 3, chess.PAWN: 1}
SIZE = 18


class Material(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.surplus: dict[chess.PieceType, int] = {}
        self.lead = 0
        self.setFixedHeight(SIZE)

    def show_position(self, board: chess.Board, color: chess.Color) -> None:
        margins = {
            kind: len(board.pieces(kind, color)) - len(board.pieces(kind, not color))
            for kind in VALUES
        }
        self.surplus = {kind: count for kind, count in margins.items() if count > 0}
        self.lead = max(0, sum(VALUES[kind] * count for kind, count in margins.items()))
        words = tr("Ahead in material by {pawns}").format(pawns=self.lead)
        self.setAccessibleName(words if self.lead else "")
        self.update()

    def paintEvent(self, event: QPaintEvent | None) -> None:
        with QPainter(self) as painter:
            left = -2.0
            for kind, count in self.surplus.items():
                for _piece in range(count):
                    painter.drawPixmap(QPointF(left, 0), self._silhouette(kind))
                    left += SIZE * 0.5
                left += SIZE * 0.45
            if self.lead:
                painter.setPen(QColor(colors().muted))
                area = self.rect().adjusted(round(left) + 4, 0, 0, 0)
                painter.drawText(area, Qt.AlignmentFlag.AlignVCenter, f"+{self.lead}")

    def _silhouette(self, kind: chess.PieceType) -> QPixmap:
        pixmap = piece_pixmap(chess.piece_symbol(kind), SIZE, self.devicePixelRatioF()).copy()
        with QPainter(pixmap) as painter:
            painter.setCompositionMode(QPainter.CompositionMode.CompositionMode_SourceIn)
            painter.fillRect(pixmap.rect(), QColor(colors().muted))
        return pixmap
