"""How a player stands, apart from the board: the pieces that they are up, and checks given."""

from collections import Counter
from functools import cache

import chess
from chess.variant import SuicideBoard
from PyQt6.QtCore import QPointF, QSize, Qt
from PyQt6.QtGui import QColor, QPainter, QPaintEvent, QPixmap
from PyQt6.QtWidgets import QSizePolicy, QWidget

from knights.game.variant import variant_named, variant_of
from knights.text.language import ngettext
from ui.qt.board.marks import CHECKS_TO_WIN, checks_given
from ui.qt.board.pieces import piece_pixmap
from ui.qt.board.pockets import IN_SLOT, pocket_counts
from ui.qt.theme import colors
from ui.qt.translation import tr

VALUES = {chess.QUEEN: 9, chess.ROOK: 5, chess.BISHOP: 3, chess.KNIGHT: 3, chess.PAWN: 1}
MOST_DRAWN = 8  # of a kind


class Material(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.surplus: dict[chess.PieceType, int] = {}
        self.lead = 0
        self.tally = ""  # what the variant counts
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)

    def show_position(self, board: chess.Board, color: chess.Color) -> None:
        # Against the variant's start, or a horde would begin 28 pawns up.
        now, start = _margins(board, color), _start_margins(variant_of(board).name, color)
        margins = {kind: now[kind] - start[kind] for kind in VALUES}
        self.tally = ""
        if isinstance(board, SuicideBoard):  # More is worse, and a queen counts as a pawn does.
            left, margins = board.occupied_co[color].bit_count(), {}
            words = ngettext("{count} piece left", "{count} pieces left", left)
            self.tally = words.format(count=left)
        elif (given := checks_given(board, color)) is not None:
            self.tally = tr("Checks: {given} of {needed}").format(given=given, needed=CHECKS_TO_WIN)
        self.surplus = {kind: count for kind, count in margins.items() if count > 0}
        self.lead = max(0, sum(VALUES[kind] * count for kind, count in margins.items()))
        ahead = tr("Ahead in material by {pawns}").format(pawns=self.lead) if self.lead else ""
        self.setAccessibleName(", ".join(filter(None, (self.tally, ahead))))
        self.setVisible(bool(self.surplus or self.tally))
        self.update()

    def sizeHint(self) -> QSize:
        return QSize(0, self.fontMetrics().height() + 2)

    def paintEvent(self, event: QPaintEvent | None) -> None:
        size = self.height()
        with QPainter(self) as painter:
            painter.setPen(QColor(colors().muted))
            painter.drawText(self.rect(), Qt.AlignmentFlag.AlignVCenter, self.tally)
            left = self.fontMetrics().horizontalAdvance(self.tally) + (8.0 if self.tally else -2.0)
            for kind, count in self.surplus.items():
                for _piece in range(min(count, MOST_DRAWN)):
                    painter.drawPixmap(QPointF(left, 0), self._silhouette(kind, size))
                    left += size * 0.5
                left += size * 0.45
            if self.lead:
                area = self.rect().adjusted(round(left) + 4, 0, 0, 0)
                painter.drawText(area, Qt.AlignmentFlag.AlignVCenter, f"+{self.lead}")

    def _silhouette(self, kind: chess.PieceType, size: int) -> QPixmap:
        pixmap = piece_pixmap(chess.piece_symbol(kind), size, self.devicePixelRatioF()).copy()
        with QPainter(pixmap) as painter:
            painter.setCompositionMode(QPainter.CompositionMode.CompositionMode_SourceIn)
            painter.fillRect(pixmap.rect(), QColor(colors().muted))
        return pixmap


@cache
def _start_margins(variant: str, color: chess.Color) -> dict[chess.PieceType, int]:
    return _margins(variant_named(variant).board_class(), color)


def _margins(board: chess.Board, color: chess.Color) -> dict[chess.PieceType, int]:
    """How many more of each kind `color` has, on the board and in hand."""
    in_hand = Counter({IN_SLOT[slot]: count for slot, count in pocket_counts(board).items()})

    def count(kind: chess.PieceType, side: chess.Color) -> int:
        return board.pieces_mask(kind, side).bit_count() + in_hand[chess.Piece(kind, side)]

    return {kind: count(kind, color) - count(kind, not color) for kind in VALUES}
