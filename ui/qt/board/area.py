"""The largest square board that fits, with a panel of the same height beside it."""

from PyQt6.QtCore import QEvent, QSize
from PyQt6.QtWidgets import QWidget

MARGIN = 20
GAP = 18
GAUGE_WIDTH = 18
GAUGE_GAP = 8
PANEL_WIDTHS = (380, 440)
PANEL_HEIGHT = 600  # Beside a smaller board, the panel still takes this much if there is room.


class BoardArea(QWidget):
    def __init__(self, board: QWidget, panel: QWidget, gauge: QWidget | None = None) -> None:
        super().__init__()
        self._board, self._panel, self._gauge = board, panel, gauge
        for part in (gauge, board, panel):
            if part is not None:
                part.setParent(self)

    def minimumSizeHint(self) -> QSize:
        return QSize(320 + GAP + PANEL_WIDTHS[0] + 2 * MARGIN, max(560, self._least() + 2 * MARGIN))

    def event(self, event: QEvent | None) -> bool:
        if event and event.type() == QEvent.Type.LayoutRequest:
            self.updateGeometry()
        if event and event.type() in (QEvent.Type.Resize, QEvent.Type.LayoutRequest):
            self._arrange()
        return super().event(event)

    def _least(self) -> int:
        """The height below which the panel's controls would overlap."""
        return self._panel.minimumSizeHint().height()

    def _arrange(self) -> None:
        gauge = GAUGE_WIDTH + GAUGE_GAP if self._gauge is not None else 0
        width = self.width() - 2 * MARGIN - GAP - gauge
        height = self.height() - 2 * MARGIN
        side = min(height, width - PANEL_WIDTHS[0]) // 8 * 8
        panel_width = min(width - side, PANEL_WIDTHS[1])
        panel_height = max(side, min(height, max(PANEL_HEIGHT, self._least())))
        left = MARGIN + (width - side - panel_width) // 2 + gauge
        top = (self.height() - side) // 2
        if self._gauge is not None:
            self._gauge.setGeometry(left - gauge, top, GAUGE_WIDTH, side)
        self._board.setGeometry(left, top, side, side)
        panel_top = (self.height() - panel_height) // 2
        self._panel.setGeometry(left + side + GAP, panel_top, panel_width, panel_height)
