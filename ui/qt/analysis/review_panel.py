"""The review: its button, its progress, and then the graph and each side's figures."""

from functools import partial

import chess
from PyQt6.QtCore import Qt, pyqtSignal
from PyQt6.QtWidgets import QGridLayout, QProgressBar, QWidget

from knights.library.review import MoveVerdict, Review
from ui.qt.analysis.gauges import EvaluationGraph
from ui.qt.translation import tr
from ui.qt.widgets import Button, ElidedLabel, card, column, icon_button, label, row, set_tip


class ReviewPanel(QWidget):
    asked = pyqtSignal()
    cancelled = pyqtSignal()
    fault_asked = pyqtSignal(bool, object)  # a colour and a MoveVerdict

    def __init__(self) -> None:
        super().__init__()
        self.start = Button(tr("Review the game"), "analysis", "primary", self.asked.emit)
        set_tip(self.start, tr("Find the mistakes, and what was better (Ctrl+R)"))

        self._in_progress = False
        self.progress = QProgressBar()
        self.progress.setAccessibleName(tr("Progress of the review"))
        self.stop = icon_button("close", tr("Stop the review"), self.cancelled.emit)
        waiting = row(label(tr("Reviewing"), "muted"), self.progress, self.stop, spacing=12)
        self._waiting = card(waiting, 4)
        waiting.setContentsMargins(16, 2, 4, 2)

        self.graph = EvaluationGraph()
        self.names = {color: ElidedLabel() for color in chess.COLORS}
        self.accuracies = {color: label() for color in chess.COLORS}
        self.counts: dict[tuple[chess.Color, MoveVerdict], Button] = {}
        self._figures = card(column(self.graph, self._table(), spacing=5), 8)
        self.setLayout(column(self.start, self._waiting, self._figures))

    def show_progress(self, done: int, total: int) -> None:
        self.progress.setRange(0, total)
        self.progress.setValue(done)
        self._in_progress = True
        self._show_only(self._waiting)

    def end_progress(self) -> None:
        self._in_progress = False

    def show_review(self, review: Review | None, names: dict[chess.Color, str]) -> None:
        if not self._in_progress:
            self._show_only(self._figures if review else self.start)
        if not review:
            return
        self.graph.show_review(review)
        for color in chess.COLORS:
            accuracy = review.accuracy(color)
            self.names[color].setText(names[color])
            self.accuracies[color].setText("–" if accuracy is None else f"{accuracy:.0f}%")
        for (color, verdict), button in self.counts.items():
            count = len(review.faults(color, verdict))
            button.setText(str(count))
            button.setEnabled(count > 0)
            button.setAccessibleName(f"{names[color]}, {_titles()[verdict]}: {count}")

    def _show_only(self, shown: QWidget) -> None:
        for part in (self.start, self._waiting, self._figures):
            part.setVisible(part is shown)

    def _table(self) -> QGridLayout:
        grid = QGridLayout()
        grid.setContentsMargins(8, 0, 4, 0)
        grid.setHorizontalSpacing(10)
        grid.setVerticalSpacing(0)
        grid.setColumnStretch(0, 1)
        centre = Qt.AlignmentFlag.AlignCenter
        for place, title in enumerate((tr("Accuracy"), *_titles().values()), 1):
            grid.addWidget(label(title, "caption"), 0, place, centre)
        for line, color in enumerate(chess.COLORS, 1):
            grid.addWidget(self.names[color], line, 0)
            grid.addWidget(self.accuracies[color], line, 1, centre)
            for place, verdict in enumerate(_titles(), 2):
                ask = partial(self.fault_asked.emit, color, verdict)
                button = self.counts[color, verdict] = Button("", role="count", on_click=ask)
                set_tip(button, tr("Go to the next one"))
                grid.addWidget(button, line, place)
        return grid


def _titles() -> dict[MoveVerdict, str]:
    return {
        MoveVerdict.INACCURACY: tr("Inaccuracies"),
        MoveVerdict.MISTAKE: tr("Mistakes"),
        MoveVerdict.BLUNDER: tr("Blunders"),
    }
