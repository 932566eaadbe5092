"""Posts a seek or issues a challenge."""

from collections.abc import Sequence

import chess
from PyQt6.QtWidgets import QCheckBox, QComboBox, QLineEdit, QSpinBox, QWidget

from knights.game.variant import Variant
from protocols.online.client import AnyClient
from protocols.online.lobby import MOST_TIME, Wish
from protocols.online.session import OnlineSession
from ui.qt.translation import tr
from ui.qt.widgets import Button, Segmented, card, column, field, label, row
from ui.wording.online import days_in_words


class WishForm(QWidget):
    def __init__(self, client: AnyClient) -> None:
        super().__init__()
        self._client = client
        self.minutes, self.increment = _spin_box(), _spin_box()
        self.pace, self.computer = QComboBox(), QComboBox()
        self.pace.setAccessibleName(tr("Time"))
        self.computer.setAccessibleName(tr("Kind of opponent"))
        self._clock = field(tr("Minutes"), self.minutes), field(tr("Increment"), self.increment)
        sides = {None: tr("Either"), chess.WHITE: tr("White"), chess.BLACK: tr("Black")}
        self.color = Segmented(sides, tr("Your colour"))
        self.rated, self.variant = QCheckBox(tr("Rated")), QComboBox()
        self.variant.setAccessibleName(tr("Variant"))
        self._variants: Sequence[Variant] = ()
        self.opponent = QLineEdit()
        self.opponent.setPlaceholderText(tr("Anybody"))
        self._named = field(tr("Opponent"), self.opponent)
        self._may_rate = False
        self.go = Button("", role="primary", on_click=self._submit)
        inside = column(
            label(tr("New game"), "heading"),
            self.pace,
            row(*self._clock),
            self.color,
            row(self.rated, self.variant, spacing=18),
            self.computer,
            self._named,
            self.go,
            spacing=10,
        )
        self.setLayout(row(card(inside)))
        self.opponent.textChanged.connect(self._show_choices)
        self.pace.currentIndexChanged.connect(self._show_choices)
        self.computer.currentIndexChanged.connect(self._show_choices)
        self.opponent.returnPressed.connect(self._submit)
        self._show_choices()

    def allow(self, session: OnlineSession) -> None:
        """What the service has. After a drop, the user's choices stay."""
        self._may_rate = not session.guest
        if not self.pace.count():
            self.minutes.setValue(round(session.usual_wish.minutes))
            self.increment.setValue(session.usual_wish.increment)
            self.pace.addItem(tr("With a clock"), 0)
            for days in session.days:
                self.pace.addItem(days_in_words(days), days)
            self.computer.addItem(tr("Against a player"))
            for level in range(1, session.computer_levels + 1):
                self.computer.addItem(tr("Against the computer, level {level}").format(level=level))
        if session.variants != self._variants:
            self._variants = session.variants
            self.variant.clear()
            self.variant.addItems(tr(variant.title) for variant in self._variants)
        self._show_choices()

    def _show_choices(self) -> None:
        computer = self.computer.currentIndex() > 0
        self.pace.setVisible(self.pace.count() > 1)
        self.computer.setVisible(self.computer.count() > 1)
        for each in self._clock:
            each.setVisible(not self.pace.currentData())
        self._named.setVisible(not computer)
        self.rated.setEnabled(self._may_rate and not computer)
        self.rated.setChecked(self.rated.isEnabled() and self.rated.isChecked())
        named = tr("Challenge") if self.opponent.text().strip() else tr("Post a seek")
        self.go.setText(tr("Play") if computer else named)

    def _submit(self) -> None:
        session = self._client.session
        wish = Wish(
            self.minutes.value(),
            self.increment.value(),
            self.rated.isChecked(),
            self.color.value,
            self._variants[self.variant.currentIndex()],
            self.pace.currentData(),
        )
        if level := self.computer.currentIndex():
            session.play_computer(level, wish)
        elif name := self.opponent.text().strip():
            session.challenge(name, wish)
        else:
            session.seek(wish)


def _spin_box() -> QSpinBox:
    box = QSpinBox()
    box.setRange(0, MOST_TIME)
    return box
