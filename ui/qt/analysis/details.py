"""The form for a game's names, event, date and result."""

from collections.abc import Mapping

from PyQt6.QtCore import pyqtSignal
from PyQt6.QtGui import QKeyEvent, QKeySequence
from PyQt6.QtWidgets import QFrame, QGridLayout, QLineEdit

from knights.pgn.split import RESULTS
from knights.text.language import pgettext
from ui.qt.translation import sentence, tr
from ui.qt.widgets import STRETCH, Button, Segmented, column, field, label, row, set_role

LONGEST_TAG = 255  # As PGN has it.


class DetailsForm(QFrame):
    accepted = pyqtSignal(dict)  # The tags that were changed.
    cancelled = pyqtSignal()

    def __init__(self) -> None:
        super().__init__()
        set_role(self, "card")
        self.fields: dict[str, QLineEdit] = {}
        self._shown: dict[str, str] = {}
        grid = QGridLayout()
        grid.setColumnStretch(0, 2)
        grid.setColumnStretch(1, 1)
        captions = {
            "White": tr("White"), "WhiteElo": tr("Rating"),
            "Black": tr("Black"), "BlackElo": tr("Rating"),
            "Event": tr("Event"), "Round": tr("Round"),
            "Site": pgettext("of a game", "Place"), "Date": tr("Date"),
        }  # fmt: skip
        for place, (tag, caption) in enumerate(captions.items()):
            box = self.fields[tag] = QLineEdit()
            box.setMaxLength(LONGEST_TAG)
            box.returnPressed.connect(self._accept)
            grid.addWidget(field(caption, box), *divmod(place, 2))
        self.fields["Date"].setPlaceholderText("2024-03-09")
        words = ("1–0", "0–1", "½–½", tr("None"))
        self.result = Segmented(dict(zip(RESULTS, words, strict=True)), tr("Result"))
        self.problem = label(role="error", wrap=True)
        self.done = Button(tr("Apply"), role="primary", on_click=self._accept)
        buttons = row(Button(tr("Cancel"), on_click=self.cancelled.emit), self.done)
        title, result = label(tr("Game details"), "title"), field(tr("Result"), self.result)
        parts = (title, grid, result, self.problem, STRETCH, buttons)
        self.setLayout(column(*parts, spacing=14, margin=20))
        self.setFocusProxy(self.fields["White"])

    def edit(self, details: Mapping[str, str]) -> None:
        for tag, box in self.fields.items():
            box.setText(details[tag])
            box.setCursorPosition(0)
        self.result.set_value(details["Result"])
        self._shown = self._values()
        self.problem.clear()

    def refuse(self, error: Exception) -> None:
        self.problem.setText(sentence(str(error)))

    def keyPressEvent(self, event: QKeyEvent | None) -> None:
        assert event
        if event.matches(QKeySequence.StandardKey.Cancel):
            self.cancelled.emit()

    def _values(self) -> dict[str, str]:
        return {tag: box.text() for tag, box in self.fields.items()} | {"Result": self.result.value}

    def _accept(self) -> None:
        self.accepted.emit(dict(self._values().items() - self._shown.items()))
