"""Draws what variants add to a board: goal squares, explosions, counted checks and pockets."""

import chess
from PyQt6.QtCore import QPointF, QRectF, Qt
from PyQt6.QtGui import QBrush, QColor, QPainter, QPainterPath, QPen, QRadialGradient

from ui.qt.board.geometry import Geometry
from ui.qt.board.marks import CHECKS_TO_WIN
from ui.qt.board.pieces import piece_pixmap
from ui.qt.board.pockets import IN_SLOT
from ui.qt.board.state import BoardState
from ui.qt.theme import colors

BLAST = 3.2  # squares across
GOLD = QColor(255, 196, 0, 85)
GOLD_EDGE = QColor("#b97d00")
COUNT = QColor("#1c6bba")
CHECK = QColor("#d42020")
WHITE = QColor("white")


def paint_goal(painter: QPainter, geometry: Geometry, goal: chess.Bitboard) -> None:
    area = QPainterPath()
    for square in chess.SquareSet(goal):
        area.addRect(geometry.rect(square))
    painter.fillPath(area, GOLD)
    painter.strokePath(area.simplified(), QPen(GOLD_EDGE, max(1.5, geometry.cell / 24)))


def paint_explosion(
    painter: QPainter, geometry: Geometry, square: chess.Square, progress: float
) -> None:
    """A flash that spreads and dims to a scorch, which stays until the next move."""
    radius = geometry.cell * BLAST / 2 * (0.5 + progress / 2)
    strength = 1 - 0.4 * progress
    glow = QRadialGradient(geometry.center(square), radius)
    stops = ((0, 255, 238, 130, 255), (0.3, 255, 140, 10, 245), (0.7, 205, 45, 10, 170))
    for place, red, green, blue, alpha in (*stops, (1, 120, 20, 0, 0)):
        glow.setColorAt(place, QColor(red, green, blue, round(alpha * strength)))
    painter.fillRect(geometry.around(geometry.center(square), BLAST) & geometry.whole(), glow)


def paint_checks(painter: QPainter, rect: QRectF, suffered: int) -> None:
    """Three pips beside a king, filled as it is checked."""
    radius = rect.width() * 0.065
    painter.setPen(QPen(QColor(40, 30, 20), max(1, radius / 4)))
    for pip in range(CHECKS_TO_WIN):
        painter.setBrush(CHECK if pip < suffered else WHITE)
        centre = rect.topLeft() + QPointF(1.6 * radius, (1.6 + 2.4 * pip) * radius)
        painter.drawEllipse(centre, radius, radius)


def paint_pockets(painter: QPainter, geometry: Geometry, state: BoardState, chosen: QColor) -> None:
    slots = geometry.slots()
    for first, last in ((slots[0], slots[4]), (slots[5], slots[9])):
        tray = QPainterPath()
        tray.addRoundedRect(geometry.rect(first) | geometry.rect(last), 6, 6)
        painter.fillPath(tray, QColor(colors().tray))
    for slot in slots:
        rect, count = geometry.rect(slot), state.pockets[slot]
        if slot == state.selected:
            painter.fillRect(rect, chosen)
        painter.setOpacity(1 if count else 0.14)
        symbol = IN_SLOT[slot].symbol()
        painter.drawPixmap(rect.topLeft(), piece_pixmap(symbol, rect.width(), geometry.ratio))
        painter.setOpacity(1)
        if count > 1:
            _paint_count(painter, rect, count)


def _paint_count(painter: QPainter, rect: QRectF, count: int) -> None:
    side = max(12, rect.width() * 0.38)
    disc = QRectF(rect.right() - side - 1, rect.bottom() - side - 1, side, side)
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(QBrush(COUNT))
    painter.drawEllipse(disc)
    font = painter.font()
    font.setPixelSize(round(side * 0.68))
    font.setBold(True)
    painter.setFont(font)
    painter.setPen(WHITE)
    painter.drawText(disc, Qt.AlignmentFlag.AlignCenter, str(count))
