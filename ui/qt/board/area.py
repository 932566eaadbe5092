"""The largest board that fits, with a panel beside it and a splitter between them."""

from PyQt6.QtCore import QEvent, QPoint, QRectF, QSize, Qt, pyqtSignal
from PyQt6.QtGui import QColor, QMouseEvent, QPainter, QPaintEvent
from PyQt6.QtWidgets import QWidget

from ui.qt.board.widget import BoardWidget
from ui.qt.shell import settings_around, shell_around
from ui.qt.theme import colors, scale
from ui.qt.translation import tr
from ui.qt.widgets import set_tip

MARGIN = 20
GAP = 18
GAUGE_WIDTH = 18
GAUGE_GAP = 8
SMALLEST_BOARD = 320
LEAST_HEIGHT = 540
PANEL_WIDTHS = (380, 440)  # the least, and the most that it takes unasked
PANEL_HEIGHT = 600  # Beside a smaller board, the panel still takes this much if there is room.


class BoardArea(QWidget):
    """Not a QSplitter, which would leave a gap beside a board that has to stay square."""

    def __init__(self, board: BoardWidget, panel: QWidget, gauge: QWidget | None = None) -> None:
        super().__init__()
        self._board, self._panel, self._gauge = board, panel, gauge
        self._dragged_width: int | None = None
        self.splitter = _Grip()
        for part in (gauge, board, panel, self.splitter):
            if part is not None:
                part.setParent(self)
        board.reshaped.connect(self._arrange)
        self.splitter.dragged.connect(self._drag)
        self.splitter.released.connect(lambda: self._remember(self._dragged_width))
        self.splitter.reset.connect(lambda: self._remember(0))

    def minimumSizeHint(self) -> QSize:
        width = SMALLEST_BOARD + GAP + PANEL_WIDTHS[0] + 2 * MARGIN
        return QSize(width, max(LEAST_HEIGHT, self._least() + 2 * MARGIN))

    def event(self, event: QEvent | None) -> bool:
        kind = event.type() if event else None
        if kind == QEvent.Type.LayoutRequest:
            self.updateGeometry()
        if kind in (QEvent.Type.Resize, QEvent.Type.LayoutRequest, QEvent.Type.Show):
            self._arrange()
        return super().event(event)

    def _least(self) -> int:
        """The height below which the panel's controls would overlap."""
        return self._panel.minimumSizeHint().height()

    def _drag(self, to: QPoint) -> None:
        self._dragged_width = max(1, self.width() - MARGIN - GAP // 2 - self.mapFromGlobal(to).x())
        self._arrange()

    def _remember(self, width: int | None) -> None:
        if width is not None and (shell := shell_around(self)):
            shell.change_settings(panel_width=min(width, self._panel.width()))
        self._dragged_width = None
        self._arrange()

    def _arrange(self) -> None:
        gauge = GAUGE_WIDTH + GAUGE_GAP if self._gauge is not None else 0
        width = self.width() - 2 * MARGIN - GAP - gauge
        height = self.height() - 2 * MARGIN
        least, most = (round(each * scale()) for each in PANEL_WIDTHS)
        if asked := self._dragged_width or settings_around(self).panel_width:
            least = most = max(least, min(asked, width - SMALLEST_BOARD))
        across = self._board.squares_across
        cell = int(min(height / 8, (width - least) / across))
        side, board_width = 8 * cell, int(across * cell) + (across != 8)
        panel_width = min(width - board_width, most)
        panel_height = max(side, min(height, max(round(PANEL_HEIGHT * scale()), self._least())))
        spare = width - board_width - panel_width
        # Once it has been dragged, the panel keeps to the edge, so that the splitter stays put.
        left = MARGIN + (spare if asked else spare // 2) + gauge
        top = (self.height() - side) // 2
        if self._gauge is not None:
            self._gauge.setGeometry(left - gauge, top, GAUGE_WIDTH, side)
        self._board.setGeometry(left, top, board_width, side)
        self.splitter.setGeometry(left + board_width, top, GAP, side)
        panel_top = (self.height() - panel_height) // 2
        self._panel.setGeometry(left + board_width + GAP, panel_top, panel_width, panel_height)


class _Grip(QWidget):
    dragged = pyqtSignal(QPoint)  # on the screen
    released = pyqtSignal()
    reset = pyqtSignal()

    def __init__(self) -> None:
        super().__init__()
        self.setCursor(Qt.CursorShape.SplitHCursor)
        set_tip(self, tr("Drag to resize; double-click to reset"))

    def paintEvent(self, event: QPaintEvent | None) -> None:
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(QColor(colors().line))
            painter.drawRoundedRect(QRectF(GAP / 2 - 2, self.height() / 2 - 18, 4, 36), 2, 2)

    def mousePressEvent(self, event: QMouseEvent | None) -> None:
        """Taking the press brings the moves that follow it."""

    def mouseMoveEvent(self, event: QMouseEvent | None) -> None:
        assert event
        self.dragged.emit(event.globalPosition().toPoint())

    def mouseReleaseEvent(self, event: QMouseEvent | None) -> None:
        self.released.emit()

    def mouseDoubleClickEvent(self, event: QMouseEvent | None) -> None:
        self.reset.emit()
