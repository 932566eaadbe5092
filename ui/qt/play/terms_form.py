"""The new-game panel: who plays, how strongly, with which clock and from where."""

from collections.abc import Callable
from typing import Any

from PyQt6.QtCore import Qt, pyqtSignal
from PyQt6.QtWidgets import QLineEdit, QSlider, QWidget

from knights.files.settings import Settings
from knights.game.timecontrol import MINUTES, TimeControl
from knights.game.variant import VARIANTS, Variant, variant_named
from knights.text.errors import KnightsError
from knights.text.language import pgettext
from protocols.engines.spec import FULL_STRENGTH
from ui.qt.engine_box import EngineBox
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
    icon_button,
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
        self.engine = EngineBox(settings.opponent)
        self.second_engine = EngineBox(settings.second_engine)
        self.level = QSlider(Qt.Orientation.Horizontal)
        self.color = Segmented(sides, "")
        self.clock = Segmented(clocks, "", columns=4)
        self.custom_clock = QLineEdit()
        self.variant = choice_box({each.name: tr(each.title) for each in VARIANTS})
        self.rule = label(role="caption", wrap=True)
        self.set_up = Button(tr("Set up…"), "edit")
        self.problem = label(role="error", wrap=True)
        self.start = Button(pgettext("a game", "Start"), role="primary", on_click=start)
        self.back = Button(tr("Cancel"), on_click=back)

        self._engine_caption = label(role="caption")
        self._level_caption = label(role="caption")
        self._clock_note = label(role="caption", wrap=True)
        self.level.setRange(1, FULL_STRENGTH)
        self.level.setPageStep(1)
        self.level.setAccessibleName(tr("Level"))
        self.custom_clock.setMaxLength(80)
        self.custom_clock.setAccessibleName(tr("Custom clock"))
        self.custom_clock.setPlaceholderText("7+5    5d2    40/90+30, 30+30")
        self._lay_out()
        self._recall(settings)
        for choice in (self.players, self.color, self.clock):
            choice.chosen.connect(self.refresh)
        self.clock.chosen.connect(lambda clock: clock == CUSTOM and self.custom_clock.setFocus())
        shell.guard_changed.connect(self.refresh)
        self.level.valueChanged.connect(self.refresh)
        self.custom_clock.textChanged.connect(self.refresh)
        self.custom_clock.returnPressed.connect(self.start.click)
        self.refresh()

    def choices(self) -> dict[str, Any]:
        """As changes to the settings."""
        return {
            "players": self.players.value,
            "opponent": self.engine.engine,
            "second_engine": self.second_engine.engine,
            "level": self.level.value(),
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

    def complain(self, problem: str) -> None:
        self.problem.setText(sentence(problem))
        self.problem.setVisible(bool(problem))

    def _lay_out(self) -> None:
        self.options = icon_button(
            "settings",
            tr("Engine options"),
            lambda: self._shell.show_engine_options(self.engine.engine),
        )
        first = frame(column(self._engine_caption, self.engine, spacing=4))
        self._second = field(tr("Black"), self.second_engine)
        engines = row(first, self._second, self.options)
        engines.setStretch(0, 1)
        engines.setStretch(1, 1)
        engines.setAlignment(self.options, Qt.AlignmentFlag.AlignBottom)
        level = column(self._level_caption, self.level, spacing=4)
        self._engine_terms = frame(column(engines, level, spacing=14))
        self._color = field(tr("You play"), self.color)
        clock = field(tr("Clock, in minutes + seconds a move"), self.clock)
        variant = row(field(tr("Variant"), self.variant), self.set_up)
        variant.setStretch(0, 1)
        variant.setAlignment(self.set_up, Qt.AlignmentFlag.AlignBottom)
        terms = column(
            self.players,
            column(variant, self.rule, spacing=4),
            self._engine_terms,
            self._color,
            column(clock, self.custom_clock, self._clock_note, spacing=6),
            STRETCH,
            spacing=14,
        )
        buttons = row(self.back, self.start)
        buttons.setStretch(0, 1)
        buttons.setStretch(1, 2)
        title = label(tr("New game"), "title")
        layout = column(
            title, scrolling(frame(terms)), self.problem, buttons, spacing=14, margin=20
        )
        self.setLayout(row(frame(layout, "card")))

    def _recall(self, settings: Settings) -> None:
        self.players.set_value(settings.players)
        self.level.setValue(settings.level)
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
        self._engine_terms.setVisible(players != "people")
        self._second.setVisible(players == "engines")
        self._color.setVisible(players == "engine")
        self._engine_caption.setText(tr("White") if players == "engines" else tr("Engine"))
        self.engine.setAccessibleName(self._engine_caption.text())
        level = self.level.value()
        words = (
            tr("Level {level}: full strength") if level == FULL_STRENGTH else tr("Level {level}")
        )
        self._level_caption.setText(words.format(level=level))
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
        self._clock_note.setVisible(is_custom and bool(note))
        self._clock_note.setText(sentence(note))
        set_role(self._clock_note, "caption" if understood else "error")
        return understood
