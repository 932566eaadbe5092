"""The list of games: its columns, its sorting, and a selection that outlives a refresh."""

from PyQt6.QtCore import QEvent, QItemSelection, QItemSelectionModel, QPoint, Qt, pyqtSignal
from PyQt6.QtGui import QColor, QContextMenuEvent, QKeyEvent, QPainter, QPaintEvent, QResizeEvent
from PyQt6.QtWidgets import QHeaderView, QTableView

from knights.store import Store
from knights.store.listing import Listed, Order
from ui.qt.library.model import COLUMNS, GamesModel
from ui.qt.theme import colors
from ui.qt.translation import tr
from ui.qt.widgets import select_row

# In a narrow window these give way to the names, the first ones first.
_SPARED = (
    [Order.EVENT],
    [Order.LENGTH],
    [Order.DATE],
    [Order.ECO],
    [Order.WHITE_ELO, Order.BLACK_ELO],
)
_LEAST_NAME = "Kasparov, Garry"


class GamesTable(QTableView):
    picked = pyqtSignal()
    opened = pyqtSignal()
    sorted = pyqtSignal()
    menu_wanted = pyqtSignal(QPoint)
    typed = pyqtSignal(str)

    def __init__(self, store: Store) -> None:
        super().__init__()
        self.games = GamesModel(store)
        self._if_empty = ""
        self.setModel(self.games)
        self.setAccessibleName(tr("Games"))
        self.setSelectionBehavior(QTableView.SelectionBehavior.SelectRows)
        self.setShowGrid(False)
        self.setWordWrap(False)
        self.setTabKeyNavigation(False)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.doubleClicked.connect(self.opened)
        self._set_up_headers()

    @property
    def order(self) -> tuple[Order, bool]:
        """And whether it is descending."""
        header = self.horizontalHeader()
        assert header is not None
        if header.sortIndicatorSection() < 0:
            return Order.LATEST, True
        descending = header.sortIndicatorOrder() == Qt.SortOrder.DescendingOrder
        return COLUMNS[header.sortIndicatorSection()], descending

    def current(self) -> Listed | None:
        row = self.currentIndex().row()
        return self.games.game(row) if row >= 0 else None

    def selected_ids(self) -> list[int]:
        selected = self.selectionModel()
        assert selected is not None
        ranges = selected.selection()
        spans = sorted({(ranges[n].top(), ranges[n].bottom()) for n in range(len(ranges))})
        return [game for top, bottom in spans for game in self.games.ids[top : bottom + 1]]

    def show_games(self, ids: list[int], if_empty: str) -> None:
        bar = self.verticalScrollBar()
        assert bar is not None
        row, scrolled = self.currentIndex().row(), bar.value()
        # Someone who has not left the first row is shown what is new.
        current = self.games.ids[row] if row > 0 else None
        self._if_empty = if_empty
        if ids == self.games.ids:
            self.games.read_again()
            self.picked.emit()
            if viewport := self.viewport():
                viewport.update()
            return
        self.games.show_games(ids)
        self._fit_columns()
        if current is not None and current in ids:
            select_row(self, ids.index(current))
            if ids.index(current) == row:
                bar.setValue(scrolled)
        elif ids:
            select_row(self, 0)
        else:
            self.picked.emit()

    def selectionChanged(self, selected: QItemSelection, deselected: QItemSelection) -> None:
        super().selectionChanged(selected, deselected)
        self.picked.emit()

    def keyboardSearch(self, search: str | None) -> None:
        self.typed.emit(search or "")

    def keyPressEvent(self, event: QKeyEvent | None) -> None:
        assert event
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self.opened.emit()
        elif event.key() in (Qt.Key.Key_Home, Qt.Key.Key_End) and self.games.ids:
            self.selectRow(0 if event.key() == Qt.Key.Key_Home else len(self.games.ids) - 1)
        else:
            super().keyPressEvent(event)

    def resizeEvent(self, event: QResizeEvent | None) -> None:
        self._fit_columns()
        super().resizeEvent(event)

    def changeEvent(self, event: QEvent | None) -> None:
        super().changeEvent(event)
        if event and event.type() == QEvent.Type.FontChange:
            self._fit_columns()

    def contextMenuEvent(self, event: QContextMenuEvent | None) -> None:
        if event and self.current():
            place = event.globalPos()
            if event.reason() is QContextMenuEvent.Reason.Keyboard and (view := self.viewport()):
                place = view.mapToGlobal(self.visualRect(self.currentIndex()).bottomLeft())
            self.menu_wanted.emit(place)

    def paintEvent(self, event: QPaintEvent | None) -> None:
        super().paintEvent(event)
        if not self.games.ids and (viewport := self.viewport()):
            with QPainter(viewport) as painter:
                painter.setPen(QColor(colors().muted))
                flags = Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextWordWrap
                painter.drawText(viewport.rect(), flags, self._if_empty)

    def _fit_columns(self) -> None:
        columns, rows, metrics = self.horizontalHeader(), self.verticalHeader(), self.fontMetrics()
        assert columns is not None and rows is not None
        if rows.defaultSectionSize() != metrics.height() + 16:
            rows.setDefaultSectionSize(metrics.height() + 16)
        first = (self.games.game(row) for row in range(min(len(self.games.ids), 50)))
        unfinished = any(game and game.unfinished for game in first)
        samples = {
            Order.WHITE_ELO: "0000",
            Order.BLACK_ELO: "0000",
            Order.RESULT: tr("Unfinished") if unfinished else "½–½",
            Order.LENGTH: "000",
            Order.DATE: "0000-00-00",
            Order.ECO: "D00",
        }
        widths = dict.fromkeys(COLUMNS, metrics.horizontalAdvance(_LEAST_NAME))
        for order, sample in samples.items():
            place = COLUMNS.index(order)
            title = self.games.headerData(place, Qt.Orientation.Horizontal)
            widths[order] = max(map(metrics.horizontalAdvance, (sample, title))) + 28
            columns.setSectionResizeMode(place, QHeaderView.ResizeMode.Fixed)
            columns.resizeSection(place, widths[order])
        for spared in _SPARED:
            hidden = sum(widths.values()) > self.width() - 14  # Less a scroll bar.
            for order in spared:
                self.setColumnHidden(COLUMNS.index(order), hidden)
                widths[order] *= not hidden

    def _set_up_headers(self) -> None:
        columns, rows = self.horizontalHeader(), self.verticalHeader()
        assert columns is not None and rows is not None
        rows.hide()
        columns.setDefaultAlignment(Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter)
        # With the table's selection, each repaint would ask every row whether a column is selected.
        columns.setSelectionModel(QItemSelectionModel(self.games, columns))
        columns.setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        columns.setSortIndicator(-1, Qt.SortOrder.AscendingOrder)
        columns.setSortIndicatorShown(True)
        columns.setSortIndicatorClearable(True)
        columns.sectionPressed.disconnect()  # Qt would select the whole column.
        columns.sortIndicatorChanged.connect(self.sorted)
