"""The evaluation bar beside the board, and the graph of a reviewed game."""

import chess
from PyQt6.QtCore import QEasingCurve, QPointF, QRectF, QSize, Qt, QVariantAnimation, pyqtSignal
from PyQt6.QtGui import QColor, QMouseEvent, QPainter, QPainterPath, QPaintEvent, QPen, QPolygonF
from PyQt6.QtWidgets import QWidget

from knights.game.thought import Thought, score_text
from knights.library.review import Review, winning_chances
from ui.qt.analysis.verdicts import BLACK_SIDE, WHITE_SIDE, nag_color
from ui.qt.shell import settings_around
from ui.qt.theme import colors
from ui.qt.translation import tr

GLIDE_MS = 250
RADIUS = 5
DOT = 3.5


def _white_share(score: int) -> float:
    """From 0 to 1. Only a mate fills the whole."""
    if Thought(score, 0).mate is not None:
        return float(score > 0)
    return winning_chances(score) / 100


def _rounded(painter: QPainter, area: QRectF) -> QPainterPath:
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    outline = QPainterPath()
    outline.addRoundedRect(area.adjusted(0.5, 0.5, -0.5, -0.5), RADIUS, RADIUS)
    return outline


def _fill_sides(painter: QPainter, outline: QPainterPath, white: QPainterPath) -> None:
    painter.fillPath(outline, QColor(BLACK_SIDE))
    painter.fillPath(outline.intersected(white), QColor(WHITE_SIDE))
    painter.strokePath(outline, QPen(QColor(colors().line)))


class EvaluationBar(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.score: int | None = None
        self._below = chess.WHITE
        self._share = 0.5
        self._glide = QVariantAnimation(self)
        self._glide.setDuration(GLIDE_MS)
        self._glide.setEasingCurve(QEasingCurve.Type.OutCubic)
        self._glide.valueChanged.connect(self._fill_to)
        self.setAccessibleName(tr("Evaluation"))

    def show_score(self, score: int | None) -> None:
        """White's score; without one the bar is faint."""
        if score == self.score:
            return
        self.score = score
        self.setAccessibleDescription("" if score is None else score_text(score))
        share = 0.5 if score is None else _white_share(score)
        self._glide.stop()
        if settings_around(self).animation and self.isVisible():
            self._glide.setStartValue(self._share)
            self._glide.setEndValue(share)
            self._glide.start()
        else:
            self._fill_to(share)
        self.update()

    def set_orientation(self, below: chess.Color) -> None:
        self._below = below
        self.update()

    def _fill_to(self, share: float) -> None:
        self._share = share
        self.update()

    def paintEvent(self, event: QPaintEvent | None) -> None:
        width, height = self.width(), self.height()
        white = QPainterPath()
        top = height * (1 - self._share) if self._below == chess.WHITE else 0
        white.addRect(0, top, width, height * self._share)
        with QPainter(self) as painter:
            painter.setOpacity(0.3 if self.score is None else 1)
            _fill_sides(painter, _rounded(painter, QRectF(self.rect())), white)
            painter.fillRect(QRectF(1, height / 2 - 1, width - 2, 2), QColor(colors().warning))


class EvaluationGraph(QWidget):
    chosen = pyqtSignal(int)  # plies into the main line

    def __init__(self) -> None:
        super().__init__()
        self._review = Review([0, 0], [])
        self._current: int | None = None
        self.setMinimumHeight(52)
        self.setMaximumHeight(120)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.setAccessibleName(tr("Evaluation graph"))

    def sizeHint(self) -> QSize:
        return QSize(200, 64)

    def show_review(self, review: Review) -> None:
        self._review = review
        self.update()

    def mark(self, plies: int | None) -> None:
        self._current = plies
        self.update()

    def point(self, plies: int) -> QPointF:
        scores = self._review.scores
        height = self.height() - 2 * DOT
        y = DOT + height * (1 - _white_share(scores[plies]))
        return QPointF(self.width() * plies / (len(scores) - 1), y)

    def mousePressEvent(self, event: QMouseEvent | None) -> None:
        assert event
        last = len(self._review.scores) - 1
        plies = max(0, min(round(event.position().x() / self.width() * last), last))
        if plies != self._current:
            self.chosen.emit(plies)

    def mouseMoveEvent(self, event: QMouseEvent | None) -> None:
        self.mousePressEvent(event)  # It comes only while a button is down.

    def paintEvent(self, event: QPaintEvent | None) -> None:
        area, count = QRectF(self.rect()), len(self._review.scores)
        white = QPainterPath()
        curve = [self.point(plies) for plies in range(count)]
        white.addPolygon(QPolygonF([area.bottomLeft(), *curve, area.bottomRight()]))
        with QPainter(self) as painter:
            _fill_sides(painter, _rounded(painter, area), white)
            painter.fillRect(QRectF(1, area.center().y(), area.width() - 2, 1), QColor("#80909090"))
            if self._current is not None and self._current < count:
                x = min(max(curve[self._current].x(), 2), area.width() - 2)
                painter.fillRect(QRectF(x - 1, 1, 2, area.height() - 2), QColor(colors().accent))
            painter.setPen(QPen(QColor(WHITE_SIDE), 1))
            for move in self._review.moves:
                if move.verdict:
                    painter.setBrush(QColor(nag_color(move.verdict.nag)))
                    painter.drawEllipse(curve[move.plies], DOT, DOT)
