"""A player's name, material and clock."""

import math
from collections.abc import Mapping

import chess
from PyQt6.QtCore import QRectF, QSize, Qt, QTimer
from PyQt6.QtGui import QColor, QPainter, QPaintEvent, QPen
from PyQt6.QtWidgets import QLabel, QSizePolicy, QWidget

from knights.game.clock import Clock
from knights.manager import Manager
from ui.qt.game.material import Material
from ui.qt.theme import colors, scale
from ui.qt.translation import tr
from ui.qt.widgets import STRETCH, ElidedLabel, column, row, set_role
from ui.wording.game import clock_face, player_name

SHORT_OF_TIME = 20.0
TENTHS_BELOW = 10.0


class ClockFace(QLabel):
    """Wakes only when its digits are about to change."""

    def __init__(self) -> None:
        super().__init__()
        self._clock: Clock | None = None
        self._color = chess.WHITE
        self._tick = QTimer(self)
        self._tick.setSingleShot(True)
        self._tick.setTimerType(Qt.TimerType.PreciseTimer)
        self._tick.timeout.connect(self._read)
        self.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.setMinimumWidth(118)

    def follow(self, clock: Clock | None, color: chess.Color) -> None:
        self._clock, self._color = clock, color
        self._read()

    def _read(self) -> None:
        self._tick.stop()
        left = self._clock.left(self._color) if self._clock else math.inf
        self.setVisible(left != math.inf)
        if not self._clock or left == math.inf:
            return
        running = self._clock.running == self._color
        self.setText(clock_face(left))
        name = tr("White's clock: {time}") if self._color else tr("Black's clock: {time}")
        self.setAccessibleName(name.format(time=self.text()))
        if left <= 0 or (running and left < SHORT_OF_TIME):
            set_role(self, "short")
        else:
            set_role(self, "running" if running else "clock")
        if running and left > 0:
            step = 0.1 if left < TENTHS_BELOW else 1.0
            self._tick.start(max(10, math.ceil(left % step * 1000) + 1))


class _Disc(QWidget):
    """The player's colour, ringed while it is their move."""

    def __init__(self) -> None:
        super().__init__()
        self.color, self.on_move = chess.WHITE, False
        self.setFixedSize(26, 26)

    def paintEvent(self, event: QPaintEvent | None) -> None:
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            if self.on_move:
                painter.setPen(QPen(QColor(colors().good), 2))
                painter.drawEllipse(QRectF(2, 2, 22, 22))
            painter.setPen(QPen(QColor(colors().faint), 1))
            painter.setBrush(QColor("#fbfaf8" if self.color else "#1b1a18"))
            painter.drawEllipse(QRectF(5.5, 5.5, 15, 15))


class PlayerBar(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.name = ElidedLabel(role="heading")
        self.names: Mapping[str, str] = {}
        self.material = Material()
        self.clock = ClockFace()
        self._disc = _Disc()
        words = column(STRETCH, self.name, self.material, STRETCH, spacing=0)
        layout = row(self._disc, words, self.clock)
        layout.setStretch(1, 1)
        self.setLayout(layout)
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Fixed)

    def sizeHint(self) -> QSize:
        """The same with or without a clock and material, so that nothing jumps."""
        return QSize(0, round(50 * scale()))

    def minimumSizeHint(self) -> QSize:
        return self.sizeHint()

    def show_player(self, manager: Manager | None, color: chess.Color, shown: chess.Board) -> None:
        name = player_name(manager.seats[color]) if manager else ""
        self.name.setText(self.names.get(name, name))
        self.material.show_position(shown, color)
        self.clock.follow(manager.clock if manager else None, color)
        self._disc.color = color
        self._disc.on_move = bool(
            manager and not manager.game.result and manager.game.board.turn == color
        )
        self._disc.update()
