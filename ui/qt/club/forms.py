"""The forms for a new tournament and a new account."""

from collections.abc import Callable, Mapping
from typing import Any

from PyQt6.QtCore import QSignalBlocker
from PyQt6.QtWidgets import QCheckBox, QComboBox, QLineEdit, QSpinBox, QWidget

from knights.game.timecontrol import MINUTES, TimeControl
from knights.game.variant import VARIANTS
from knights.lobby.names import LONGEST_NAME, place_name
from knights.text.errors import UsageError
from knights.tournament.tournament import System, TournamentConfig
from protocols.hosting.fics import FicsClient
from protocols.online.lobby import MOST_TIME
from ui.qt.club.words import system_titles
from ui.qt.translation import tr
from ui.qt.widgets import STRETCH, Button, Segmented, card, choice_box, column, field, label, row

WIDTH = 440


def refill(box: QComboBox, choices: Mapping[Any, str]) -> None:
    """The choice stays while it is among them."""
    shown = {box.itemData(index): box.itemText(index) for index in range(box.count())}
    if list(shown.items()) != list(choices.items()):
        chosen = box.currentData()
        with QSignalBlocker(box):
            box.clear()
            for value, text in choices.items():
                box.addItem(text, value)
            box.setCurrentIndex(max(box.findData(chosen), 0))


def spin_box(value: int, most: int, least: int = 0) -> QSpinBox:
    box = QSpinBox()
    box.setRange(least, most)
    box.setValue(value)
    return box


def variant_box() -> QComboBox:
    return choice_box({variant.name: tr(variant.title) for variant in VARIANTS})


class TournamentForm(QWidget):
    def __init__(self, client: FicsClient, done: Callable[[str], None]) -> None:
        """`done` gets the name that was asked for, or nothing."""
        super().__init__()
        self._client, self._done = client, done
        self.name = QLineEdit()
        self.name.setMaxLength(LONGEST_NAME)
        self.name.returnPressed.connect(self._create)
        self.system = Segmented(system_titles(), tr("System"))
        self.rounds = spin_box(0, 99)
        self.rounds.setSpecialValueText(tr("As needed"))
        self.system.chosen.connect(lambda system: self.rounds.setEnabled(system is System.SWISS))
        self.minutes, self.increment = spin_box(10, MOST_TIME, 1), spin_box(5, MOST_TIME)
        self.variant = variant_box()
        self.rated = QCheckBox(tr("Rated, between accounts"))
        self.go = Button(tr("Create"), role="primary", on_click=self._create)
        numbers = row(
            field(tr("Rounds"), self.rounds),
            field(tr("Minutes"), self.minutes),
            field(tr("Increment"), self.increment),
        )
        controls = field(tr("Name"), self.name), self.system, numbers
        _lay_out(
            self,
            tr("New tournament"),
            [*controls, field(tr("Variant"), self.variant), self.rated],
            self.go,
            done,
        )
        self.setFocusProxy(self.name)

    def _create(self) -> None:
        name = place_name(self.name.text())
        clock = TimeControl.of(self.minutes.value() * MINUTES, self.increment.value())
        plan = TournamentConfig(
            "", self.system.value, clock.notation(MINUTES), self.rounds.value(),
            variant=self.variant.currentData(), rated=self.rated.isChecked(),
        )  # fmt: skip
        self._client.club.create(name, plan)
        self._done(name)


class AccountForm(QWidget):
    def __init__(self, client: FicsClient, done: Callable[[str], None]) -> None:
        super().__init__()
        self._client, self._done = client, done
        self.password = QLineEdit()
        self.password.setEchoMode(QLineEdit.EchoMode.Password)
        self.password.returnPressed.connect(self._register)
        self.go = Button(tr("Make an account"), role="primary", on_click=self._register)
        why = label(tr("An account keeps your name on this server, and has a rating."), wrap=True)
        _lay_out(
            self, tr("Your account"), [why, field(tr("Password"), self.password)], self.go, done
        )
        self.setFocusProxy(self.password)

    def _register(self) -> None:
        if len(self.password.text().split()) != 1:
            raise UsageError(tr("A password is one word, without spaces."))
        self._client.session.command(f"register {self.password.text()}")
        self.password.clear()
        self._done("")


def _lay_out(
    form: QWidget, title: str, controls: list[Any], go: Button, done: Callable[[str], None]
) -> None:
    buttons = row(Button(tr("Back"), on_click=lambda: done("")), go)
    box = card(column(label(title, "title"), *controls, buttons, spacing=12), 20)
    box.setFixedWidth(WIDTH)
    form.setLayout(column(STRETCH, row(STRETCH, box, STRETCH), STRETCH))
