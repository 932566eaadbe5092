"""The fields that narrow the library's list."""

from typing import Any

import chess
from PyQt6.QtCore import QRegularExpression, pyqtSignal
from PyQt6.QtGui import QRegularExpressionValidator
from PyQt6.QtWidgets import QComboBox, QFrame, QGridLayout, QLineEdit

from knights.game.variant import VARIANTS
from knights.store.listing import SCORES
from ui.qt.translation import tr
from ui.qt.widgets import choice_box, set_tip
from ui.wording.game import score_in_print


def text_box(name: str, tip: str = "", pattern: str = "") -> QLineEdit:
    box = QLineEdit()
    box.setMaxLength(100)
    box.setPlaceholderText(name)
    box.setAccessibleName(name)
    set_tip(box, tip or name)
    box.setClearButtonEnabled(not pattern)
    if pattern:
        box.setValidator(QRegularExpressionValidator(QRegularExpression(pattern), box))
    return box


def color_box() -> QComboBox:
    box = choice_box(
        {None: tr("Either colour"), chess.WHITE: tr("As White"), chess.BLACK: tr("As Black")}
    )
    box.setAccessibleName(tr("The player's colour"))
    box.setEnabled(False)  # Until there is a player.
    return box


class FilterBar(QFrame):
    changed = pyqtSignal()

    def __init__(self) -> None:
        super().__init__()
        self.player = text_box(tr("Player"), tr("A name, or whole words of it"))
        self.color = color_box()
        self.opening = text_box(tr("Opening"), tr("Words of its name, or codes such as B20-B99"))
        self.result = choice_box(
            {"": tr("Any result"), **{score: score_in_print(score) for score in SCORES}}
        )
        self.result.setAccessibleName(tr("Result"))
        self.variant = choice_box(
            {"": tr("Any variant"), **{each.name: tr(each.title) for each in VARIANTS}}
        )
        self.variant.setAccessibleName(tr("Variant"))
        both, date = tr("Of both players"), tr("Such as 2024, 2024-03 or 2024-03-09")
        self.min_elo = text_box(tr("Elo from"), both, "[0-9]{0,4}")
        self.max_elo = text_box(tr("Elo up to"), both, "[0-9]{0,4}")
        self.since = text_box(tr("Date from"), date, "[0-9./-]{0,10}")
        self.until = text_box(tr("Date up to"), date, "[0-9./-]{0,10}")

        grid = QGridLayout(self)
        grid.setContentsMargins(0, 0, 0, 0)
        grid.setSpacing(8)
        grid.addWidget(self.player, 0, 0, 1, 2)
        lines = (
            (None, None, self.color, self.opening, self.variant),
            (self.min_elo, self.max_elo, self.since, self.until, self.result),
        )
        for line, boxes in enumerate(lines):
            for place, box in enumerate(boxes):
                grid.setColumnStretch(place, 1)
                if box is not None:
                    grid.addWidget(box, line, place)
        for text in self.findChildren(QLineEdit):
            text.textChanged.connect(self._change)
        for choice in self.findChildren(QComboBox):
            choice.currentIndexChanged.connect(self._change)

    def values(self) -> dict[str, Any]:
        """Those fields of a `Query` that are set."""
        values = {
            "player": self.player.text().strip(),
            "opening": self.opening.text().strip(),
            "result": self.result.currentData(),
            "variant": self.variant.currentData(),
            "min_elo": int(self.min_elo.text() or 0),
            "max_elo": int(self.max_elo.text() or 0),
            "since": self.since.text().rstrip("./-"),
            "until": self.until.text().rstrip("./-"),
        }
        chosen = {name: value for name, value in values.items() if value}
        return {**chosen, "color": self.color.currentData()} if values["player"] else chosen

    def clear(self) -> None:
        for text in self.findChildren(QLineEdit):
            text.clear()
        for choice in self.findChildren(QComboBox):
            choice.setCurrentIndex(0)

    def _change(self) -> None:
        self.color.setEnabled(bool(self.player.text().strip()))
        self.changed.emit()
