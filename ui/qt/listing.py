"""A sorted table of things that come and go all the time."""

from collections.abc import Callable, Sequence
from typing import Any, Generic, NamedTuple, TypeVar

from PyQt6.QtCore import QAbstractTableModel, QModelIndex, Qt, pyqtSignal
from PyQt6.QtGui import QKeyEvent, QMouseEvent, QPainter, QPaintEvent, QPalette
from PyQt6.QtWidgets import QAbstractItemView, QHeaderView, QTableView

from ui.qt.theme import scale

T = TypeVar("T")
_ROOT = QModelIndex()
_TEXT = int(Qt.ItemDataRole.DisplayRole)
ROW_HEIGHT = 28


class Column(NamedTuple):
    title: str
    width: int  # More if its title needs it. 0 shares what is left.
    text: Callable[[Any], str]
    key: Callable[[Any], Any]


class _Rows(QAbstractTableModel):
    """Only the rows in view are ever turned into text."""

    def __init__(self, columns: Sequence[Column]) -> None:
        super().__init__()
        self.columns = columns
        self.items: list[Any] = []

    def replace(self, items: list[Any]) -> None:
        """Not a reset, which would lose the scroll position and a half-made double click."""
        before, after = len(self.items), len(items)
        if after > before:
            self.beginInsertRows(_ROOT, before, after - 1)
        elif after < before:
            self.beginRemoveRows(_ROOT, after, before - 1)
        self.items = items
        if after > before:
            self.endInsertRows()
        elif after < before:
            self.endRemoveRows()

    def rowCount(self, parent: QModelIndex = _ROOT) -> int:
        return len(self.items)

    def columnCount(self, parent: QModelIndex = _ROOT) -> int:
        return len(self.columns)

    def data(self, index: QModelIndex, role: int = _TEXT) -> str | None:
        if role == _TEXT:
            return self.columns[index.column()].text(self.items[index.row()])
        return None

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = _TEXT) -> Any:
        is_title = role == _TEXT and orientation is Qt.Orientation.Horizontal
        return self.columns[section].title if is_title else None


class Listing(QTableView, Generic[T]):
    """The selection stays with its item as rows shift, and goes when the item does."""

    picked = pyqtSignal()
    chosen = pyqtSignal(object)

    def __init__(self, name: str, columns: Sequence[Column], sort_by: int, empty: str) -> None:
        super().__init__()
        self.rows = _Rows(columns)
        self._empty = empty
        self.setModel(self.rows)
        self.setAccessibleName(name)
        self.setSelectionBehavior(QAbstractItemView.SelectionBehavior.SelectRows)
        self.setSelectionMode(QAbstractItemView.SelectionMode.SingleSelection)
        self.setTabKeyNavigation(False)
        self.setShowGrid(False)
        self.setWordWrap(False)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        head, side, selection = (
            self.horizontalHeader(),
            self.verticalHeader(),
            self.selectionModel(),
        )
        assert head is not None and side is not None and selection is not None
        self._head, self._selection = head, selection
        side.hide()
        side.setDefaultSectionSize(ROW_HEIGHT)
        head.setHighlightSections(False)
        head.setDefaultAlignment(Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter)
        head.setSortIndicator(sort_by, Qt.SortOrder.AscendingOrder)
        for number, column in enumerate(columns):
            if column.width:
                width = max(round(column.width * scale()), head.sectionSizeHint(number))
                head.resizeSection(number, width)
            else:
                head.setSectionResizeMode(number, QHeaderView.ResizeMode.Stretch)
        head.sortIndicatorChanged.connect(lambda: self.show_items(self.rows.items))
        selection.selectionChanged.connect(self.picked)

    @property
    def current(self) -> T | None:
        selected = self._selection.selectedIndexes()
        return self.rows.items[selected[0].row()] if selected else None

    def show_items(self, items: Sequence[T]) -> None:
        current = self.current
        key = self.rows.columns[self._head.sortIndicatorSection()].key
        backwards = self._head.sortIndicatorOrder() is Qt.SortOrder.DescendingOrder
        self.rows.replace(sorted(items, key=key, reverse=backwards))
        self.setAutoScroll(False)
        self.pick(current)
        self.setAutoScroll(True)
        if viewport := self.viewport():
            viewport.update()

    def pick(self, item: T | None) -> None:
        rows = (number for number, each in enumerate(self.rows.items) if each is item)
        if item is not None and (found := next(rows, None)) is not None:
            self.setCurrentIndex(self.rows.index(found, 0))
        else:
            self.clearSelection()

    def choose(self) -> None:
        if (item := self.current) is not None:
            self.chosen.emit(item)

    def keyPressEvent(self, event: QKeyEvent | None) -> None:
        if event and event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self.choose()
        else:
            super().keyPressEvent(event)

    def mouseDoubleClickEvent(self, event: QMouseEvent | None) -> None:
        """Takes what the first click picked, even if another row has slid under the pointer."""
        if event and self.indexAt(event.pos()).isValid():
            self.choose()

    def paintEvent(self, event: QPaintEvent | None) -> None:
        super().paintEvent(event)
        if not self.rows.items and (viewport := self.viewport()):
            with QPainter(viewport) as painter:
                painter.setPen(self.palette().color(QPalette.ColorRole.PlaceholderText))
                flags = Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextWordWrap
                painter.drawText(viewport.rect(), flags, self._empty)
