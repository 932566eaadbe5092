"""Seeks as dots: the longer the game the further right, the stronger the player the higher."""

import math
from collections.abc import Sequence
from functools import lru_cache

from PyQt6.QtCore import QPointF, QRectF, Qt, pyqtSignal
from PyQt6.QtGui import QColor, QMouseEvent, QPainter, QPaintEvent, QPen, QPixmap, QResizeEvent
from PyQt6.QtWidgets import QWidget

from protocols.online.lobby import OnlineSeek, OnlineTerms
from ui.qt.theme import colors
from ui.qt.translation import tr
from ui.qt.widgets import set_tip
from ui.wording.online import player_in_words, terms_in_words

WEAKEST, STRONGEST = 700, 2700
LONGEST = 90.0  # minutes
DOT = 10
_CELL = 5  # Of dots that would all but cover one another, one is drawn.
_MINUTE_MARKS = (1, 3, 5, 10, 15, 30, 60)
_RATING_MARKS = (1000, 1500, 2000, 2500)
_CENTER = Qt.AlignmentFlag.AlignCenter


def duration(terms: OnlineTerms) -> float:
    """Minutes for forty moves, which is how servers tell blitz from standard."""
    return terms.minutes + terms.increment * 2 / 3 or math.inf


class SeekGraph(QWidget):
    picked = pyqtSignal(object)
    chosen = pyqtSignal(object)

    def __init__(self) -> None:
        super().__init__()
        self.dots: dict[tuple[int, int], OnlineSeek] = {}
        self._seeks: Sequence[OnlineSeek] = ()
        self._marked: OnlineSeek | None = None
        self.setMouseTracking(True)
        self.setMinimumSize(240, 180)
        self.setAccessibleName(tr("Seek graph; the table holds the same seeks"))

    def show_seeks(self, seeks: Sequence[OnlineSeek]) -> None:
        self._seeks = seeks
        width, height = self.width(), self.height()
        self.dots = {_cell(seek, width, height): seek for seek in seeks}
        self.update()

    def mark(self, seek: OnlineSeek | None) -> None:
        if seek is not self._marked:
            self._marked = seek
            self.update()

    def place(self, seek: OnlineSeek) -> QPointF:
        return QPointF(*_cell(seek, self.width(), self.height()))

    def resizeEvent(self, event: QResizeEvent | None) -> None:
        self.show_seeks(self._seeks)

    def mouseMoveEvent(self, event: QMouseEvent | None) -> None:
        seek = self._near(event)
        self.setCursor(Qt.CursorShape.PointingHandCursor if seek else Qt.CursorShape.ArrowCursor)
        if seek:
            set_tip(
                self, f"{player_in_words(seek.name, seek.rating)}: {terms_in_words(seek.terms)}"
            )
        else:
            set_tip(self, "")

    def mousePressEvent(self, event: QMouseEvent | None) -> None:
        self.picked.emit(self._near(event))

    def mouseDoubleClickEvent(self, event: QMouseEvent | None) -> None:
        if self._marked:
            self.chosen.emit(self._marked)

    def paintEvent(self, event: QPaintEvent | None) -> None:
        shades, ratio = colors(), self.devicePixelRatioF()
        stamps = {rated: _dot(shades.accent, rated, ratio) for rated in (False, True)}
        with QPainter(self) as painter:
            self._paint_axes(painter)
            for (x, y), seek in self.dots.items():
                stamp = _dot(shades.warning, True, ratio) if seek.own else stamps[seek.terms.rated]
                painter.drawPixmap(x - DOT // 2, y - DOT // 2, stamp)
            if self._marked:
                painter.setRenderHint(QPainter.RenderHint.Antialiasing)
                painter.setPen(QPen(QColor(shades.text), 2))
                painter.drawEllipse(self.place(self._marked), DOT - 2, DOT - 2)

    def _paint_axes(self, painter: QPainter) -> None:
        width, height = self.width(), self.height()
        font = painter.font()
        font.setPointSizeF(font.pointSizeF() * 0.85)
        painter.setFont(font)
        line, words = QColor(colors().line), QColor(colors().muted)
        for rating in (None, *_RATING_MARKS):
            y = _height_of(rating, height)
            painter.setPen(line)
            painter.drawLine(44, y, width, y)
            painter.setPen(words)
            painter.drawText(QRectF(0, y - 10, 42, 20), _CENTER, str(rating or tr("none")))
        legend = QRectF(0, 0, width, 16)
        painter.drawText(legend, Qt.AlignmentFlag.AlignRight, tr("● rated   ○ unrated"))
        for minutes in _MINUTE_MARKS:
            x = _distance_of(minutes, width)
            text = str(minutes) if minutes > 1 else tr("1 min")
            painter.drawText(QRectF(x - 25, height - 18, 50, 18), _CENTER, text)

    def _near(self, event: QMouseEvent | None) -> OnlineSeek | None:
        if not event or not self.dots:
            return None
        pointer = event.pos().x(), event.pos().y()
        nearest = min(self.dots, key=lambda cell: math.dist(cell, pointer))
        return self.dots[nearest] if math.dist(nearest, pointer) <= DOT else None


def _cell(seek: OnlineSeek, width: int, height: int) -> tuple[int, int]:
    return _distance_of(duration(seek.terms), width), _height_of(seek.rating, height)


@lru_cache(maxsize=1024)
def _distance_of(minutes: float, width: int) -> int:
    share = math.log(min(max(minutes, 1), LONGEST), LONGEST)
    return round((60 + share * (width - 72)) / _CELL) * _CELL


@lru_cache(maxsize=8192)
def _height_of(rating: int | None, height: int) -> int:
    """Players without a rating have a line of their own at the bottom."""
    floor = height - 30
    if rating is not None:
        share = (min(max(rating, WEAKEST), STRONGEST) - WEAKEST) / (STRONGEST - WEAKEST)
        floor -= round(14 + share * (height - 68))
    return round(floor / _CELL) * _CELL


@lru_cache(maxsize=16)
def _dot(color: str, filled: bool, ratio: float) -> QPixmap:
    """Drawn once: stamping a pixmap is many times quicker than a smooth circle."""
    stamp = QPixmap(math.ceil(DOT * ratio), math.ceil(DOT * ratio))
    stamp.setDevicePixelRatio(ratio)
    stamp.fill(Qt.GlobalColor.transparent)
    with QPainter(stamp) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(QPen(QColor(color), 1.6))
        if filled:
            painter.setBrush(QColor(color))
        painter.drawEllipse(QRectF(1, 1, DOT - 2, DOT - 2))
    return stamp
