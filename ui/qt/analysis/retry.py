"""Playing a reviewed game's faulty moves again, with the game and the engine out of sight."""

import chess
import chess.pgn
from PyQt6.QtCore import pyqtSignal
from PyQt6.QtWidgets import QWidget

from knights.library.training.exercise import Attempt
from knights.library.training.mistakes import mistake_exercise
from knights.store.training import DeckKind
from ui.qt.board.area import BoardArea
from ui.qt.shell import Shell
from ui.qt.train.drill import DrillPanel
from ui.qt.translation import tr
from ui.qt.widgets import Button, add_shortcut, column, frame, label, row


class RetryScreen(QWidget):
    left = pyqtSignal(object)  # the node that was asked about last

    def __init__(self, shell: Shell) -> None:
        super().__init__()
        self._faults: list[chess.pgn.ChildNode] = []
        self._place = 0
        self.drill = DrillPanel(shell)
        self.count = label(role="caption")
        self.back = Button(tr("Back to the game"), "back", on_click=self.leave)
        panel = column(label(tr("Find a better move"), "title"), self.count, self.drill, self.back)
        panel.setStretchFactor(self.drill, 1)
        self.setLayout(row(BoardArea(self.drill.board, frame(panel))))
        self.setFocusProxy(self.drill.board)
        self.drill.next_wanted.connect(lambda: self._ask(self._place + 1))
        add_shortcut(self, "Ctrl+B", self.leave)

    def begin(self, faults: list[chess.pgn.ChildNode]) -> None:
        self._faults = faults
        self._ask(0)

    def leave(self) -> None:
        self.drill.rest("")
        self.left.emit(self._faults[self._place])

    def _ask(self, place: int) -> None:
        if place == len(self._faults):
            self.leave()
            return
        self._place, node = place, self._faults[place]
        self.count.setText(
            tr("{number} of {count}").format(number=place + 1, count=len(self._faults))
        )
        self.drill.ask(Attempt(mistake_exercise(node, node.parent.board()), DeckKind.MISTAKES))
