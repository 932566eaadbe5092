"""One line of play, in two columns."""

from collections.abc import Sequence
from typing import Any

from PyQt6.QtCore import (
    QAbstractTableModel,
    QEvent,
    QItemSelectionModel,
    QModelIndex,
    Qt,
    pyqtSignal,
)
from PyQt6.QtGui import QColor
from PyQt6.QtWidgets import QHeaderView, QSizePolicy, QTableView

from knights.game import Ply
from ui.qt.theme import colors
from ui.qt.translation import tr
from ui.qt.widgets import set_role
from ui.wording.moves import ply_in_words, shown_move

Role = Qt.ItemDataRole
_ROOT = QModelIndex()


class _Moves(QAbstractTableModel):
    def __init__(self) -> None:
        super().__init__()
        self.plies: list[Ply] = []
        self.first_ply = 0

    def count_at(self, index: QModelIndex) -> int | None:
        """How many plies have been played once this cell's has."""
        count = 2 * index.row() + index.column() - self.first_ply % 2
        return count if index.column() and 0 < count <= len(self.plies) else None

    def index_of(self, count: int) -> QModelIndex:
        line, side = divmod(count - 1 + self.first_ply % 2, 2)
        return self.index(line, side + 1) if count else _ROOT

    def rowCount(self, parent: QModelIndex = _ROOT) -> int:
        return (len(self.plies) + self.first_ply % 2 + 1) // 2 if self.plies else 0

    def columnCount(self, parent: QModelIndex = _ROOT) -> int:
        return 3

    def data(self, index: QModelIndex, role: int = Role.DisplayRole) -> Any:
        if role == Role.ForegroundRole and not index.column():
            return QColor(colors().muted)
        if role not in (Role.DisplayRole, Role.AccessibleTextRole):
            return None
        if not index.column():
            return str(self.first_ply // 2 + index.row() + 1)
        if (count := self.count_at(index)) is None:
            return ""
        ply = self.plies[count - 1]
        return shown_move(ply.san) if role == Role.DisplayRole else ply_in_words(ply)


class MoveTable(QTableView):
    chosen = pyqtSignal(int)  # the number of plies to show

    def __init__(self) -> None:
        super().__init__()
        self._moves = _Moves()
        self._current = 0
        set_role(self, "moves")
        self.setModel(self._moves)
        self.setAccessibleName(tr("Moves"))
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)  # The arrow keys step from the board.
        self.setSelectionMode(QTableView.SelectionMode.NoSelection)
        self.setShowGrid(False)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        columns, rows = self.horizontalHeader(), self.verticalHeader()
        assert columns is not None and rows is not None
        columns.hide()
        rows.hide()
        columns.setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        columns.setSectionResizeMode(0, QHeaderView.ResizeMode.Fixed)
        self._fit_font()
        self.clicked.connect(self._choose)

    def show_plies(self, plies: Sequence[Ply], first_ply: int, current: int) -> None:
        self._moves.beginResetModel()
        self._moves.plies, self._moves.first_ply = list(plies), first_ply
        self._moves.endResetModel()
        self._current = current
        if selection := self.selectionModel():
            selection.select(
                self._moves.index_of(current), QItemSelectionModel.SelectionFlag.Select
            )
        self.updateGeometries()

    def updateGeometries(self) -> None:
        """Also when an offer squeezes the list, the current move stays in view."""
        super().updateGeometries()
        if self._moves.plies:
            self.scrollTo(self._moves.index_of(max(1, self._current)))

    def changeEvent(self, event: QEvent | None) -> None:
        super().changeEvent(event)
        if event and event.type() == QEvent.Type.FontChange:
            self._fit_font()

    def _fit_font(self) -> None:
        columns, rows = self.horizontalHeader(), self.verticalHeader()
        assert columns is not None and rows is not None
        rows.setDefaultSectionSize(self.fontMetrics().height() + 12)
        columns.resizeSection(0, self.fontMetrics().horizontalAdvance("0000") + 18)

    def _choose(self, index: QModelIndex) -> None:
        if count := self._moves.count_at(index):
            self.chosen.emit(count)
