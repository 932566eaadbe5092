"""A table whose rows can hold further rows."""

from collections.abc import Sequence
from html import escape

from PyQt6.QtCore import Qt
from PyQt6.QtGui import QResizeEvent
from PyQt6.QtWidgets import QHeaderView, QTreeWidget, QTreeWidgetItem

_ROOMY = 34  # Heights of a line.
_FIGURES = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter


class FigureTree(QTreeWidget):
    """Words in the first column, and figures in the others."""

    def __init__(self, name: str, headings: Sequence[str], spare: Sequence[int] = ()) -> None:
        """The `spare` columns give way to the words where the table is narrow."""
        super().__init__()
        self._spare = spare
        self.setAccessibleName(name)
        self.setHeaderLabels(headings)
        self.setIndentation(14)
        self.setUniformRowHeights(True)
        self.setExpandsOnDoubleClick(False)
        header = self.header()
        assert header is not None
        header.setStretchLastSection(False)
        header.setMinimumSectionSize(30)
        header.setSectionResizeMode(QHeaderView.ResizeMode.ResizeToContents)
        header.setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
        _align(self.headerItem())

    def resizeEvent(self, event: QResizeEvent | None) -> None:
        super().resizeEvent(event)
        for column in self._spare:
            self.setColumnHidden(column, self.width() < _ROOMY * self.fontMetrics().height())

    def add(self, parent: QTreeWidgetItem | None, *cells: str) -> QTreeWidgetItem:
        item = QTreeWidgetItem(parent or self.invisibleRootItem(), cells)
        item.setToolTip(0, f"<qt>{escape(cells[0])}</qt>")
        _align(item)
        return item

    def add_group(self, title: str) -> QTreeWidgetItem:
        item, font = self.add(None, title), self.font()
        font.setBold(True)
        item.setFont(0, font)
        item.setFirstColumnSpanned(True)
        return item


def _align(item: QTreeWidgetItem | None) -> None:
    assert item is not None
    for column in range(1, item.columnCount()):
        item.setTextAlignment(column, _FIGURES)
