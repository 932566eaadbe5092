"""Posts a seek or issues a challenge."""

from collections.abc import Sequence

import chess
from PyQt6.QtWidgets import QCheckBox, QComboBox, QLineEdit, QSpinBox, QWidget

from knights.game.variant import Variant
from protocols.online.client import AnyClient
from protocols.online.lobby import MOST_TIME, Wish
from ui.qt.translation import tr
from ui.qt.widgets import Button, Segmented, card, column, field, label, row


class WishForm(QWidget):
    def __init__(self, client: AnyClient) -> None:
        super().__init__()
        self._client = client
        self.minutes, self.increment = _spin_box(Wish().minutes), _spin_box(Wish().increment)
        sides = {None: tr("Either"), chess.WHITE: tr("White"), chess.BLACK: tr("Black")}
        self.color = Segmented(sides, tr("Your colour"))
        self.rated, self.variant = QCheckBox(tr("Rated")), QComboBox()
        self.variant.setAccessibleName(tr("Variant"))
        self._variants: Sequence[Variant] = ()
        self.opponent = QLineEdit()
        self.opponent.setPlaceholderText(tr("Anybody"))
        self.go = Button("", role="primary", on_click=self._submit)
        inside = column(
            label(tr("New game"), "heading"),
            row(field(tr("Minutes"), self.minutes), field(tr("Increment"), self.increment)),
            self.color,
            row(self.rated, self.variant, spacing=18),
            field(tr("Opponent"), self.opponent),
            self.go,
            spacing=10,
        )
        self.setLayout(row(card(inside)))
        self.opponent.textChanged.connect(self._name_button)
        self.opponent.returnPressed.connect(self._submit)
        self._name_button()

    def allow(self, variants: Sequence[Variant], rated: bool) -> None:
        self.rated.setEnabled(rated)
        self.rated.setChecked(rated and self.rated.isChecked())
        if variants != self._variants:
            self._variants = variants
            self.variant.clear()
            self.variant.addItems(tr(variant.title) for variant in variants)

    def _name_button(self) -> None:
        self.go.setText(tr("Challenge") if self.opponent.text().strip() else tr("Post a seek"))

    def _submit(self) -> None:
        wish = Wish(
            self.minutes.value(),
            self.increment.value(),
            self.rated.isChecked(),
            self.color.value,
            self._variants[self.variant.currentIndex()],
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
