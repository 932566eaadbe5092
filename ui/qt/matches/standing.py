"""How a match stands: its score or ranking, its crosstable, and the SPRT."""

from PyQt6.QtCore import QRectF, Qt
from PyQt6.QtGui import QColor, QPainter, QPaintEvent
from PyQt6.QtWidgets import QPlainTextEdit, QStackedWidget, QWidget

from knights.match.follow import MatchProgress
from knights.match.stats import wording
from knights.match.stats.summary import SprtState
from knights.text.printable import printable_lines
from ui.qt.matches.tables import TextTable
from ui.qt.theme import colors
from ui.qt.translation import tr
from ui.qt.widgets import STRETCH, Segmented, column, frame, label, scrolling

_WIDEST_CROSSTABLE = 64
_BAR = 8


class LlrGauge(QWidget):
    """The LLR between its two bounds."""

    def __init__(self) -> None:
        super().__init__()
        self.test: SprtState | None = None
        self.setFixedHeight(self.fontMetrics().height() + 3 + _BAR)

    def show_test(self, test: SprtState | None) -> None:
        self.test = test
        self.setVisible(test is not None)
        self.setAccessibleName(wording.sprt_line(test) if test else "")
        self.update()

    def paintEvent(self, event: QPaintEvent | None) -> None:
        if not (test := self.test):
            return

        def place(llr: float) -> float:
            return self.width() * min(1, max(0, (llr - test.lower) / (test.upper - test.lower)))

        shades, align = colors(), Qt.AlignmentFlag
        top = self.height() - _BAR
        left, right = sorted((place(0), place(test.llr)))
        with QPainter(self) as painter:
            painter.fillRect(QRectF(0, top, self.width(), _BAR), QColor(shades.line))
            shade = shades.good if test.llr > 0 else shades.bad
            painter.fillRect(QRectF(left, top, max(2, right - left), _BAR), QColor(shade))
            painter.setPen(QColor(shades.text))
            for side, text in (
                (align.AlignLeft, f"H0 {test.lower:.2f}"),
                (align.AlignHCenter, f"LLR {test.llr:z.2f}"),
                (align.AlignRight, f"{test.upper:.2f} H1"),
            ):
                painter.drawText(self.rect(), side | align.AlignTop, text)


class StandingPanel(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.score, self.gauge = label(wrap=True), LlrGauge()
        self.ranking, self.crosstable = TextTable(tr("Ranking")), TextTable(tr("Crosstable"))
        self.details = QPlainTextEdit()
        self.details.setReadOnly(True)
        self.details.setTabChangesFocus(True)
        self.details.setAccessibleName(tr("Details"))
        self._duel = scrolling(frame(column(self.gauge, self.score, STRETCH)))
        self._stack = QStackedWidget()
        for widget in (self._duel, self.ranking, self.crosstable, self.details):
            self._stack.addWidget(widget)
        views = {"score": tr("Standing"), "crosstable": tr("Crosstable"), "details": tr("Details")}
        self.view = Segmented(views, tr("Figures"))
        self.view.chosen.connect(self._turn)
        self.setLayout(column(self.view, self._stack))
        self._is_duel = True

    def show_progress(self, progress: MatchProgress | None, notices: list[str]) -> None:
        summary = progress.summary if progress else None
        engines = len(summary.engines) if summary else 0
        self._is_duel = engines <= 2
        score, details = [], notices
        if progress and summary and engines >= 2:
            remarks = wording.remark_lines(summary)
            score = [*wording.score_lines(summary), *remarks] if self._is_duel else []
            details = [*notices, *progress.setup, *progress.commands, *remarks]
        self.score.setText(printable_lines("\n".join(score)))
        self.gauge.show_test(summary.sprt if summary else None)
        ranking = wording.ranking_rows(summary) if summary and engines else [[]]
        # The order is by rating, so that must be in view where the panel is narrow.
        self.ranking.show_rows([[*row[:2], *row[5:], *row[2:5]] for row in ranking])
        fits = summary and 0 < engines <= _WIDEST_CROSSTABLE
        self.crosstable.show_rows(wording.crosstable_rows(summary) if summary and fits else [[]])
        text, bar = printable_lines("\n".join(details)), self.details.verticalScrollBar()
        if bar and text != self.details.toPlainText():
            scrolled = bar.value()
            self.details.setPlainText(text)
            bar.setValue(scrolled)
        self._turn()

    def _turn(self) -> None:
        score = self._duel if self._is_duel else self.ranking
        shown = {"score": score, "crosstable": self.crosstable, "details": self.details}
        self._stack.setCurrentWidget(shown[self.view.value])
