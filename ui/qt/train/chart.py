"""A player's score and accuracy over time."""

from collections.abc import Mapping

from PyQt6.QtCore import QPointF, QRectF, Qt
from PyQt6.QtGui import QColor, QPainter, QPaintEvent, QPen, QPolygonF
from PyQt6.QtWidgets import QWidget

from knights.library.profile import ScoreLine
from ui.qt.theme import colors
from ui.qt.translation import tr

DOT = 3


class ScoreChart(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self._periods: Mapping[str, ScoreLine] = {}
        self.setMinimumHeight(8 * self.fontMetrics().height())
        self.setAccessibleName(tr("Score over time"))

    def show_periods(self, periods: Mapping[str, ScoreLine]) -> None:
        self._periods = periods
        self.update()

    def paintEvent(self, event: QPaintEvent | None) -> None:
        metrics, shades, flags = self.fontMetrics(), colors(), Qt.AlignmentFlag
        line, left = metrics.height(), metrics.horizontalAdvance("100%") + 8
        area = QRectF(self.rect()).adjusted(left, 1.6 * line, -2 * DOT, -line - 4)
        times = [_months(period) for period in self._periods]

        def point(time: int, percent: float) -> QPointF:
            share = (time - times[0]) / (times[-1] - times[0]) if len(times) > 1 else 0.5
            y = area.bottom() - area.height() * percent / 100
            return QPointF(area.left() + area.width() * share, y)

        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(QColor(shades.muted))
            for percent in (0, 50, 100):
                y = area.bottom() - area.height() * percent / 100
                painter.fillRect(QRectF(area.left(), y, area.width(), 1), QColor(shades.line))
                scale = QRectF(0, y - line / 2, left - 6, line)
                painter.drawText(scale, flags.AlignRight, f"{percent}%")
            below, names = (
                QRectF(area.left(), area.bottom() + 4, area.width(), line),
                [*self._periods],
            )
            if len(names) > 1:
                painter.drawText(below, flags.AlignLeft, names[0])
                painter.drawText(below, flags.AlignRight, names[-1])
            else:
                painter.drawText(below, flags.AlignHCenter, "".join(names))
            lines, x = self._periods.values(), area.left()
            for title, color, values in (
                (tr("Score"), shades.accent, [each.percent for each in lines]),
                (tr("Accuracy"), shades.good, [each.accuracy for each in lines]),
            ):
                pairs = zip(times, values, strict=True)
                if points := [point(time, value) for time, value in pairs if value is not None]:
                    painter.setPen(QPen(QColor(color), 2))
                    painter.setBrush(QColor(color))
                    painter.drawText(QPointF(x, metrics.ascent()), title)
                    x += metrics.horizontalAdvance(title) + line
                    painter.drawPolyline(QPolygonF(points))
                    for each in points:
                        painter.drawEllipse(each, DOT - 1, DOT - 1)


def _months(period: str) -> int:
    return 12 * int(period[:4]) + int(period[5:] or 0)
