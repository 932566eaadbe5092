"""The tables of a match: its games, its ranking and its crosstable."""

from collections.abc import Callable, Sequence
from typing import Any

from PyQt6.QtCore import QAbstractTableModel, QItemSelectionModel, QModelIndex, Qt, pyqtSignal
from PyQt6.QtGui import QKeyEvent, QResizeEvent
from PyQt6.QtWidgets import QHeaderView, QTableView

from knights.match.follow import GameRow
from knights.match.live import LiveGame
from knights.match.stats.wording import END_NAMES
from knights.text.language import pgettext
from knights.text.printable import printable
from ui.qt.translation import tr
from ui.qt.widgets import select_row
from ui.wording.game import score_in_print

_PADDING = 28
_ENDING_NEEDS = 70  # Letters of width, below which that column gives way to the names.
_ROOT = QModelIndex()
_DISPLAY = Qt.ItemDataRole.DisplayRole


class TextModel(QAbstractTableModel):
    """Rows are asked for as they come into view."""

    def __init__(self) -> None:
        super().__init__()
        self._titles: Sequence[str] = ()
        self._count = 0
        self._row: Callable[[int], Sequence[str]] = lambda _place: ()

    def show(self, titles: Sequence[str], count: int, row: Callable[[int], Sequence[str]]) -> None:
        self.beginResetModel()
        self._titles, self._count, self._row = titles, count, row
        self.endResetModel()

    def rowCount(self, parent: QModelIndex = _ROOT) -> int:
        return self._count

    def columnCount(self, parent: QModelIndex = _ROOT) -> int:
        return len(self._titles)

    def headerData(self, section: int, way: Qt.Orientation, role: int = _DISPLAY) -> Any:
        shown = way == Qt.Orientation.Horizontal and role == _DISPLAY
        return self._titles[section] if shown else None

    def data(self, index: QModelIndex, role: int = _DISPLAY) -> Any:
        return printable(self._row(index.row())[index.column()]) if role == _DISPLAY else None


class TextTable(QTableView):
    def __init__(self, name: str) -> None:
        super().__init__()
        self.rows = TextModel()
        self.setModel(self.rows)
        self.setAccessibleName(name)
        self.setSelectionBehavior(QTableView.SelectionBehavior.SelectRows)
        self.setSelectionMode(QTableView.SelectionMode.SingleSelection)
        self.setShowGrid(False)
        self.setWordWrap(False)
        self.setTextElideMode(Qt.TextElideMode.ElideMiddle)  # Two builds differ at the end.
        self.setTabKeyNavigation(False)
        columns, rows = self.horizontalHeader(), self.verticalHeader()
        assert columns is not None and rows is not None
        self.columns = columns
        rows.hide()
        rows.setDefaultSectionSize(self.fontMetrics().height() + 10)
        columns.setDefaultAlignment(Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter)
        columns.setSelectionModel(QItemSelectionModel(self.rows, columns))
        columns.setMinimumSectionSize(0)

    def show_rows(self, rows: list[list[str]]) -> None:
        """The first is the heading."""
        self.rows.show(rows[0], len(rows) - 1, lambda place: rows[place + 1])
        metrics = self.fontMetrics()
        for place, cells in enumerate(zip(*rows, strict=True)):
            widest = max(metrics.horizontalAdvance(cell[:24]) for cell in cells)
            self.setColumnWidth(place, widest + _PADDING)


class MatchGames(TextTable):
    """Those in progress, then the finished ones, the latest first."""

    picked = pyqtSignal()
    opened = pyqtSignal()
    _refilling = True  # Qt also reports a selection when the model is first set.

    def __init__(self) -> None:
        super().__init__(tr("Games"))
        self.live: list[LiveGame] = []
        self.finished: list[GameRow] = []
        self.chosen: int | None = None  # A game's number.
        self._places: dict[int, int] = {}  # In `finished`, by number.
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.doubleClicked.connect(self.opened)
        self._refill()

    def show_live(self, games: list[LiveGame]) -> None:
        before, self.live = self.live, [game for game in games if game.number not in self._places]
        if [game.number for game in before] != [game.number for game in self.live]:
            self._refill()

    def show_finished(self, kept: int, rows: list[GameRow]) -> None:
        self._places = self._places if kept else {}
        self._places.update((game.number, place) for place, game in enumerate(rows, kept))
        self.finished[kept:] = rows
        self.live = [game for game in self.live if game.number not in self._places]
        self._refill()

    def chosen_game(self) -> LiveGame | GameRow | None:
        place = self._chosen_row()
        return None if place is None else self._game(place)

    def choose_none(self) -> None:
        self.chosen = None
        self._refill()
        self.picked.emit()

    def selectionChanged(self, selected: Any, deselected: Any) -> None:
        super().selectionChanged(selected, deselected)
        if not self._refilling:
            rows = self.selectedIndexes()
            self.chosen = self._game(rows[0].row()).number if rows else None
            self.picked.emit()

    def keyPressEvent(self, event: QKeyEvent | None) -> None:
        assert event
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self.opened.emit()
        elif event.key() == Qt.Key.Key_Escape:
            self.choose_none()
        else:
            super().keyPressEvent(event)

    def resizeEvent(self, event: QResizeEvent | None) -> None:
        letters = self.width() / self.fontMetrics().horizontalAdvance("x")
        self.setColumnHidden(4, letters < _ENDING_NEEDS)
        super().resizeEvent(event)

    def _chosen_row(self) -> int | None:
        if self.chosen in self._places:
            return len(self.live) + len(self.finished) - 1 - self._places[self.chosen]
        return next((n for n, game in enumerate(self.live) if game.number == self.chosen), None)

    def _game(self, place: int) -> LiveGame | GameRow:
        live = len(self.live)
        return self.live[place] if place < live else self.finished[live - 1 - place]

    def _cells(self, place: int) -> Sequence[str]:
        game = self._game(place)
        if isinstance(game, LiveGame):
            return str(game.number), game.white.name, game.black.name, "…", tr("playing")
        result, ending = score_in_print(game.result), tr(END_NAMES[game.kind])
        return str(game.number), game.white, game.black, result, ending

    def _refill(self) -> None:
        """Somebody who has scrolled down keeps the same games in view."""
        bar = self.verticalScrollBar()
        assert bar is not None
        count = len(self.live) + len(self.finished)
        scrolled = bar.value() and bar.value() + count - self.rows.rowCount()
        sides = pgettext("column", "White"), pgettext("column", "Black")
        self._refilling = True
        self.rows.show(("#", *sides, tr("Result"), tr("Ending")), count, self._cells)
        if (place := self._chosen_row()) is not None:
            select_row(self, place)
        self._refilling = False
        self.columns.setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        for column, widest in ((0, f"{max(count, 10)}"), (3, max(tr("Result"), "½–½", key=len))):
            self.columns.setSectionResizeMode(column, QHeaderView.ResizeMode.Fixed)
            self.setColumnWidth(column, self.fontMetrics().horizontalAdvance(widest) + _PADDING)
        self.updateGeometries()
        bar.setValue(scrolled)
