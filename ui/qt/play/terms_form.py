"""The new-game panel: who plays, how strongly, with which clock and from where."""

import asyncio
from collections.abc import Callable
from typing import Any

from PyQt6.QtCore import Qt, pyqtSignal
from PyQt6.QtGui import QShowEvent
from PyQt6.QtWidgets import QLineEdit, QWidget

from knights.files.settings import Settings
from knights.game.timecontrol import MINUTES, TimeControl
from knights.game.variant import VARIANTS, Variant, variant_named
from knights.text.errors import KnightsError
from knights.text.language import pgettext
from protocols.engines.discovery import playing
from ui.qt.play.strength import OpponentFields
from ui.qt.shell import Shell
from ui.qt.translation import sentence, tr
from ui.qt.widgets import (
    STRETCH,
    Button,
    Segmented,
    choice_box,
    column,
    field,
    frame,
    label,
    row,
    scrolling,
    set_role,
)  # fmt: skip
from ui.wording.guard import why_no_engines

PRESETS = ("1+0", "3+2", "5+0", "10+0", "15+10", "30+0")
CUSTOM = "custom"


class TermsForm(QWidget):
    changed = pyqtSignal()

    def __init__(
        self, shell: Shell, start: Callable[[], object], back: Callable[[], object]
    ) -> None:
        super().__init__()
        self._shell, settings = shell, shell.settings
        players = {
            "engine": tr("Computer"),
            "people": tr("Two people"),
            "engines": pgettext("two engines", "Watch"),
        }
        sides = {"white": tr("White"), "random": tr("Random"), "black": tr("Black")}
        clocks = {
            "none": pgettext("clock", "None"),
            **{each: each for each in PRESETS},
            CUSTOM: pgettext("clock", "Custom"),
        }
        self.players = Segmented(players, tr("Players"))
        self.opponent = OpponentFields(shell, settings.opponent, settings.rating)
        self.second = OpponentFields(shell, settings.second_engine, settings.second_rating)
        self.color = Segmented(sides, "")
        self.clock = Segmented(clocks, "", columns=4)
        self.custom_clock = QLineEdit()
        self.variant = choice_box({each.name: tr(each.title) for each in VARIANTS})
        self.rule = label(role="caption", wrap=True)
        self.set_up = Button(tr("Set up…"), "edit")
        self.problem = label(role="error", wrap=True)
        self.start = Button(pgettext("a game", "Start"), role="primary", on_click=start)
        self.back = Button(tr("Cancel"), on_click=back)

        self._asking: asyncio.Task[None] | None = None
        self.clock_note = label(role="caption", wrap=True)
        self.second.set_caption(tr("Black"))
        self.custom_clock.setMaxLength(80)
        self.custom_clock.setAccessibleName(tr("Custom clock"))
        self.custom_clock.setPlaceholderText("7+5    5d2    40/90+30, 30+30")
        self._lay_out()
        self._recall(settings)
        for choice in (self.players, self.color, self.clock):
            choice.chosen.connect(self.refresh)
        self.clock.chosen.connect(lambda clock: clock == CUSTOM and self.custom_clock.setFocus())
        shell.guard_changed.connect(self.refresh)
        self.custom_clock.textChanged.connect(self.refresh)
        self.custom_clock.returnPressed.connect(self.start.click)
        self.refresh()

    def choices(self) -> dict[str, Any]:
        """As changes to the settings."""
        return {
            "players": self.players.value,
            "opponent": self.opponent.box.engine,
            "rating": self.opponent.rating,
            "second_engine": self.second.box.engine,
            "second_rating": self.second.rating,
            "color": self.color.value,
            "clock": self._clock_text(),
            "variant": self.chosen_variant.name,
        }

    @property
    def chosen_variant(self) -> Variant:
        return variant_named(self.variant.currentData())

    def show_variant(self, variant: Variant, set_up: bool) -> None:
        """`set_up` says that the game starts from a position of the person's own."""
        self.variant.setCurrentIndex(self.variant.findData(variant.name))
        self.rule.setText(tr(variant.rule))
        self.set_up.setText(tr("Edit the position…") if set_up else tr("Set up…"))
        self.refresh()
        self._ask_engines()

    def showEvent(self, event: QShowEvent | None) -> None:
        """Engines may have been added meanwhile."""
        self._ask_engines()

    def _ask_engines(self) -> None:
        if self._asking:
            self._asking.cancel()
        self._asking = self._shell.spawn(self._offer_engines(self.chosen_variant))

    async def _offer_engines(self, variant: Variant) -> None:
        engines = await playing(variant)
        for fields in (self.opponent, self.second):
            fields.box.offer_only(engines)

    def complain(self, problem: str) -> None:
        self.problem.setText(sentence(problem))
        self.problem.setVisible(bool(problem))

    def _lay_out(self) -> None:
        self._color = field(tr("You play"), self.color)
        clock = field(tr("Clock, in minutes + seconds a move"), self.clock)
        variant = row(field(tr("Variant"), self.variant), self.set_up)
        variant.setStretch(0, 1)
        variant.setAlignment(self.set_up, Qt.AlignmentFlag.AlignBottom)
        terms = column(
            self.players,
            column(variant, self.rule, spacing=4),
            row(self.opponent, self.second, spacing=12),
            self._color,
            column(clock, self.custom_clock, self.clock_note, spacing=6),
            STRETCH,
            spacing=12,
        )
        buttons = row(self.back, self.start)
        buttons.setStretch(0, 1)
        buttons.setStretch(1, 2)
        title = label(tr("New game"), "title")
        layout = column(
            title, scrolling(frame(terms)), self.problem, buttons, spacing=10, margin=18
        )
        self.setLayout(row(frame(layout, "card")))

    def _recall(self, settings: Settings) -> None:
        self.players.set_value(settings.players)
        self.color.set_value(settings.color)
        self.variant.setCurrentIndex(self.variant.findData(settings.variant))
        if settings.clock in ("none", *PRESETS):
            self.clock.set_value(settings.clock)
        else:
            self.clock.set_value(CUSTOM)
            self.custom_clock.setText(settings.clock)

    def _clock_text(self) -> str:
        return str(self.custom_clock.text() if self.clock.value == CUSTOM else self.clock.value)

    def refresh(self) -> None:
        players = self.players.value
        self.opponent.setVisible(players != "people")
        self.opponent.set_caption(tr("White") if players == "engines" else tr("Engine"))
        self.second.setVisible(players == "engines")
        for fields in (self.opponent, self.second):
            fields.options.setVisible(players == "engine")
        self._color.setVisible(players == "engine")
        refusal = "" if players == "people" else why_no_engines()
        self.complain(refusal)
        self.start.setEnabled(self._read_clock() and not refusal)
        self.changed.emit()

    def _read_clock(self) -> bool:
        """Says what was understood, as the person types, and returns whether all was."""
        text, is_custom = self._clock_text(), self.clock.value == CUSTOM
        try:
            note, understood = str(TimeControl.parse(text, MINUTES)), True
        except KnightsError as error:
            note, understood = str(error) if text else "", False
        self.custom_clock.setVisible(is_custom)
        self.clock_note.setVisible(is_custom and bool(note))
        self.clock_note.setText(sentence(note))
        set_role(self.clock_note, "caption" if understood else "error")
        return understood
