"""The games that match a search, as a table. Only the rows in view are read from the store."""

from typing import Any

from PyQt6.QtCore import QAbstractTableModel, QModelIndex, Qt, pyqtSignal
from PyQt6.QtGui import QColor

from knights.game.variant import STANDARD, find_variant
from knights.store import Store
from knights.store.listing import Listed, Order, describe
from knights.text.errors import KnightsError
from knights.text.language import pgettext
from knights.text.printable import printable
from ui.qt.theme import colors
from ui.qt.translation import tr
from ui.wording.game import score_in_print
from ui.wording.library import players_of

Role = Qt.ItemDataRole
COLUMNS = (
    Order.WHITE, Order.WHITE_ELO, Order.BLACK, Order.BLACK_ELO, Order.RESULT, Order.LENGTH,
    Order.DATE, Order.ECO, Order.EVENT,
)  # fmt: skip
_STRONG = (Order.WHITE, Order.BLACK, Order.RESULT)
_ROOT = QModelIndex()
_READ_AHEAD = 60
_MOST_KEPT = 5_000


def result_text(game: Listed) -> str:
    return tr("Unfinished") if game.unfinished else score_in_print(game.score)


def occasion_text(game: Listed) -> str:
    """The event, after the variant if it is one."""
    variant = find_variant(game.variant)
    title = tr(variant.title) if variant and variant is not STANDARD else ""
    return " · ".join(filter(None, (title, game.occasion)))


class GamesModel(QAbstractTableModel):
    failed = pyqtSignal(KnightsError)

    def __init__(self, store: Store) -> None:
        super().__init__()
        self.ids: list[int] = []
        self._store = store
        self._read: dict[int, Listed | None] = {}
        self._titles = (
            pgettext("column", "White"),
            tr("Elo"),
            pgettext("column", "Black"),
            tr("Elo"),
            tr("Result"),
            tr("Moves"),
            tr("Date"),
            tr("ECO"),
            tr("Event"),
        )

    def show_games(self, ids: list[int]) -> None:
        self.beginResetModel()
        self.ids, self._read = ids, {}
        self.endResetModel()

    def read_again(self) -> None:
        self._read.clear()

    def game(self, row: int) -> Listed | None:
        """None if it has been deleted meanwhile, or cannot be read."""
        if self.ids[row] not in self._read:
            if len(self._read) > _MOST_KEPT:
                self._read.clear()
            ids = self.ids[row : row + _READ_AHEAD]
            self._read.update(dict.fromkeys(ids))
            try:
                self._read.update((game.id, game) for game in describe(self._store, ids))
            except KnightsError as error:
                self.failed.emit(error)
        return self._read[self.ids[row]]

    def rowCount(self, parent: QModelIndex = _ROOT) -> int:
        return len(self.ids)

    def columnCount(self, parent: QModelIndex = _ROOT) -> int:
        return len(COLUMNS)

    def headerData(self, section: int, way: Qt.Orientation, role: int = Role.DisplayRole) -> Any:
        shown = way == Qt.Orientation.Horizontal and role == Role.DisplayRole
        return self._titles[section] if shown else None

    def data(self, index: QModelIndex, role: int = Role.DisplayRole) -> Any:
        if role not in (Role.DisplayRole, Role.ForegroundRole, Role.ToolTipRole):
            return None
        game, column = self.game(index.row()), index.column()
        if game is None:
            return None
        if role == Role.DisplayRole:
            white, black = players_of(game)
            cells = (
                white, game.white_elo or "", black, game.black_elo or "",
                result_text(game), game.moves, game.date, game.eco, occasion_text(game),
            )  # fmt: skip
            return printable(str(cells[column]))
        if role == Role.ToolTipRole:
            return game.opening if COLUMNS[column] is Order.ECO else None
        if COLUMNS[column] is Order.RESULT and game.unfinished:
            return QColor(colors().accent)
        return QColor(colors().muted) if COLUMNS[column] not in _STRONG else None
