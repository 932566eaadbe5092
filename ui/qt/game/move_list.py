"""The place of a game's moves. Its table is made with the first move, for the launch's sake."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from PyQt6.QtCore import pyqtSignal
from PyQt6.QtWidgets import QWidget

from knights.game import Ply
from ui.qt.widgets import column

if TYPE_CHECKING:
    from ui.qt.game.move_table import MoveTable


class MoveList(QWidget):
    chosen = pyqtSignal(int)  # the number of plies to show

    def __init__(self) -> None:
        super().__init__()
        self.table: MoveTable | None = None
        self.setMinimumHeight(56)

    def show_plies(self, plies: Sequence[Ply], first_ply: int, current: int) -> None:
        """`first_ply` is `board.ply()` at the start; `current` counts the plies on the board."""
        if plies and self.table is None:
            from ui.qt.game.move_table import MoveTable

            self.table = MoveTable()
            self.table.chosen.connect(self.chosen)
            self.setLayout(column(self.table))
            self.table.show()
        if self.table is not None:
            self.table.show_plies(plies, first_ply, current)
