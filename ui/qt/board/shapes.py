"""Arrows and circles."""

from PyQt6.QtCore import QLineF, QPointF, Qt
from PyQt6.QtGui import QColor, QPainter, QPainterPath, QPen

from ui.qt.board.geometry import Geometry
from ui.qt.board.state import Shape

COLORS = {"green": "#15781b", "red": "#a82020", "blue": "#0a4ba8", "yellow": "#e68f00"}


def color_for(modifiers: Qt.KeyboardModifier) -> str:
    shift = Qt.KeyboardModifier.ShiftModifier in modifiers
    if modifiers & (Qt.KeyboardModifier.AltModifier | Qt.KeyboardModifier.ControlModifier):
        return "yellow" if shift else "blue"
    return "red" if shift else "green"


def toggled(shapes: list[Shape], shape: Shape) -> list[Shape]:
    """Drawing a shape again removes it; drawing it in another colour recolours it."""
    others = [each for each in shapes if (each.origin, each.target) != (shape.origin, shape.target)]
    return others if shape in shapes else [*others, shape]


def paint_shape(painter: QPainter, geometry: Geometry, shape: Shape) -> None:
    color = QColor(COLORS[shape.color])
    color.setAlphaF(0.62)
    cell = geometry.cell
    line = QLineF(geometry.center(shape.origin), geometry.center(shape.target))
    painter.save()
    if shape.origin == shape.target:
        painter.setPen(QPen(color, cell / 15))
        painter.setBrush(Qt.BrushStyle.NoBrush)
        painter.drawEllipse(line.p1(), cell * 0.46, cell * 0.46)
    else:
        painter.translate(line.p1())
        painter.rotate(-line.angle())
        painter.scale(cell, cell)
        painter.fillPath(_arrow(line.length() / cell), color)
    painter.restore()


def _arrow(length: float) -> QPainterPath:
    """Along the x axis, in squares."""
    tail, neck, shaft, head = 0.22, length - 0.44, 0.08, 0.28
    side = [(tail, shaft), (neck, shaft), (neck, head)]
    path = QPainterPath(QPointF(length, 0))
    for x, y in reversed(side):
        path.lineTo(x, y)
    for x, y in side:
        path.lineTo(x, -y)
    return path
