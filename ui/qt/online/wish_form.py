"""Posts a seek or issues a challenge."""

import chess
from PyQt6.QtWidgets import QCheckBox, QLineEdit, QSpinBox, QWidget

from protocols.fics.wire.commands import MOST_TIME, Wish
from protocols.hosting.fics import FicsClient
from ui.qt.translation import tr
from ui.qt.widgets import STRETCH, Button, Segmented, card, column, field, label, row


class WishForm(QWidget):
    def __init__(self, client: FicsClient) -> None:
        super().__init__()
        self._client = client
        self.minutes, self.increment = _spin_box(Wish().minutes), _spin_box(Wish().increment)
        sides = {None: tr("Either"), chess.WHITE: tr("White"), chess.BLACK: tr("Black")}
        self.color = Segmented(sides, tr("Your colour"))
        self.rated, self.chess960 = QCheckBox(tr("Rated")), QCheckBox(tr("Chess960"))
        self.opponent = QLineEdit()
        self.opponent.setPlaceholderText(tr("Anybody"))
        self.go = Button("", role="primary", on_click=self._submit)
        inside = column(
            label(tr("New game"), "heading"),
            row(field(tr("Minutes"), self.minutes), field(tr("Increment"), self.increment)),
            self.color,
            row(self.rated, self.chess960, STRETCH, spacing=18),
            field(tr("Opponent"), self.opponent),
            self.go,
            spacing=10,
        )
        self.setLayout(row(card(inside)))
        self.opponent.textChanged.connect(self._name_button)
        self.opponent.returnPressed.connect(self._submit)
        self._name_button()

    def allow_rated(self, allowed: bool) -> None:
        self.rated.setEnabled(allowed)
        self.rated.setChecked(allowed and self.rated.isChecked())

    def _name_button(self) -> None:
        self.go.setText(tr("Challenge") if self.opponent.text().strip() else tr("Post a seek"))

    def _submit(self) -> None:
        wish = Wish(
            self.minutes.value(),
            self.increment.value(),
            self.rated.isChecked(),
            self.color.value,
            self.chess960.isChecked(),
        )
        if name := self.opponent.text().strip():
            self._client.session.challenge(name, wish)
        else:
            self._client.session.seek(wish)


def _spin_box(value: int) -> QSpinBox:
    box = QSpinBox()
    box.setRange(0, MOST_TIME)
    box.setValue(value)
    return box
