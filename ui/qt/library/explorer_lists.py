"""The explorer's two lists: the moves of a position, and the games that reach it."""

from collections.abc import Sequence

from PyQt6.QtCore import QEvent, QModelIndex, QRectF, Qt, pyqtSignal
from PyQt6.QtGui import QColor, QKeyEvent, QPainter, QPainterPath
from PyQt6.QtWidgets import (
    QHeaderView,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QTableWidget,
    QTableWidgetItem,
)

from knights.text.printable import printable
from ui.qt.theme import colors
from ui.qt.widgets import select_row

OUTCOMES = Qt.ItemDataRole.UserRole
_SHADES = ("#f4f2ef", "#9b968f", "#2f2d2a")  # White's wins, draws and Black's, in either theme.


class ShortList(QTableWidget):
    """A click or Return chooses a row. The `wide` columns share the room that the others leave."""

    chosen = pyqtSignal(int)

    def __init__(self, name: str, titles: Sequence[str], wide: Sequence[int]) -> None:
        super().__init__(0, len(titles))
        self.setAccessibleName(name)
        self.setHorizontalHeaderLabels(titles)
        self.setSelectionBehavior(QTableWidget.SelectionBehavior.SelectRows)
        self.setSelectionMode(QTableWidget.SelectionMode.SingleSelection)
        self.setEditTriggers(QTableWidget.EditTrigger.NoEditTriggers)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)  # A click leaves the keys with the board.
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setShowGrid(False)
        self.setWordWrap(False)
        self.setTabKeyNavigation(False)
        columns, rows = self.horizontalHeader(), self.verticalHeader()
        assert columns is not None and rows is not None
        rows.hide()
        columns.setDefaultAlignment(Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter)
        columns.setSectionsClickable(False)
        columns.setResizeContentsPrecision(30)
        columns.setSectionResizeMode(QHeaderView.ResizeMode.ResizeToContents)
        for place in wide:
            columns.setSectionResizeMode(place, QHeaderView.ResizeMode.Stretch)
        self.cellClicked.connect(lambda line, _place: self.chosen.emit(line))
        self._fit_rows()

    def show_rows(self, rows: Sequence[Sequence[str]]) -> None:
        self.setRowCount(0)
        self.setRowCount(len(rows))
        for line, texts in enumerate(rows):
            for place, text in enumerate(texts):
                self.setItem(line, place, QTableWidgetItem(printable(text)))
        if self.hasFocus():
            select_row(self, 0)

    def keyPressEvent(self, event: QKeyEvent | None) -> None:
        assert event
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter) and self.currentRow() >= 0:
            self.chosen.emit(self.currentRow())
        elif event.key() in (Qt.Key.Key_Left, Qt.Key.Key_Right):
            event.ignore()  # They step through the game.
        else:
            super().keyPressEvent(event)

    def changeEvent(self, event: QEvent | None) -> None:
        if event and event.type() == QEvent.Type.FontChange:
            self._fit_rows()
        super().changeEvent(event)

    def _fit_rows(self) -> None:
        if (rows := self.verticalHeader()) is not None:
            rows.setMinimumSectionSize(1)
            rows.setDefaultSectionSize(self.fontMetrics().height() + 7)
            self.setMinimumHeight(3 * rows.defaultSectionSize())


class OutcomeBar(QStyledItemDelegate):
    """Draws a cell's OUTCOMES in place of its text, which is for screen readers."""

    def initStyleOption(self, option: QStyleOptionViewItem | None, index: QModelIndex) -> None:
        super().initStyleOption(option, index)
        if option:
            option.text = ""

    def paint(
        self, painter: QPainter | None, option: QStyleOptionViewItem, index: QModelIndex
    ) -> None:
        super().paint(painter, option, index)
        counts = index.data(OUTCOMES) or ()
        if not (painter and sum(counts)):
            return
        area, outline = QRectF(option.rect).adjusted(2.5, 6.5, -4.5, -6.5), QPainterPath()
        outline.addRoundedRect(area, 3, 3)
        painter.save()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setClipPath(outline)
        left = area.left()
        for count, shade in zip(counts, _SHADES, strict=True):
            width = area.width() * count / sum(counts)
            painter.fillRect(QRectF(left, area.top(), width, area.height()), QColor(shade))
            left += width
        painter.setClipping(False)
        painter.setPen(QColor(colors().faint))
        painter.drawPath(outline)
        painter.restore()
