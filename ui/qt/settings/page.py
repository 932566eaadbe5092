"""Appearance, behaviour, and engines."""

from functools import partial

import chess
from PyQt6.QtCore import Qt
from PyQt6.QtGui import QResizeEvent
from PyQt6.QtWidgets import QCheckBox, QComboBox, QGridLayout, QLineEdit, QWidget

from ui.qt.board.widget import BoardWidget
from ui.qt.pages import Page
from ui.qt.settings import desktop_entry
from ui.qt.settings.engines import EngineManager
from ui.qt.settings.playing import EngineUses
from ui.qt.shell import Shell
from ui.qt.theme import scale
from ui.qt.toast import PAGE_MARGIN
from ui.qt.translation import tr
from ui.qt.widgets import (
    STRETCH,
    Button,
    Segmented,
    card,
    choice_box,
    column,
    field,
    frame,
    label,
    row,
    scrolling,
)
from ui.wording.language import LANGUAGES, SYSTEM

WIDEST = 1200
PREVIEW = 144


class SettingsPage(Page):
    def __init__(self, shell: Shell) -> None:
        super().__init__(shell)
        themes = {"system": tr("System"), "light": tr("Light"), "dark": tr("Dark")}
        boards = {
            "walnut": tr("Walnut"),
            "meadow": tr("Meadow"),
            "slate": tr("Slate"),
            "plum": tr("Plum"),
        }
        self.theme = self._choice("theme", Segmented(themes, tr("Theme")))
        self.board = self._choice("board", Segmented(boards, tr("Board")))
        self.switches = {
            "coordinates": self._switch("coordinates", tr("Coordinates")),
            "animation": self._switch("animation", tr("Animate moves")),
            "premoves": self._switch("premoves", tr("Premoves")),
            "auto_queen": self._switch("auto_queen", tr("Auto-queen")),
            "natural_pace": self._switch("natural_pace", tr("Opponents take time")),
            "sound": self._switch("sound", tr("Sounds")),
        }
        self.name = QLineEdit(shell.settings.name)
        self.name.setMaxLength(40)
        self.name.setPlaceholderText(tr("As it appears in your games"))
        self.name.editingFinished.connect(
            lambda: shell.change_settings(name=self.name.text().strip())
        )
        self.language = self._languages()
        self.add_to_menu = Button(tr("Add to the desktop's menu"), on_click=self._add_to_menu)
        self.engines = EngineManager(shell)

        self.uses = EngineUses(shell)
        self.engines.changed.connect(self.uses.refresh)

        left = column(self._appearance(), self._playing(), spacing=16)
        left.setStretch(1, 1)
        halves = row(left, card(column(self.engines), 14), spacing=16)
        halves.setContentsMargins(20, 0, 20, 0)
        halves.setStretch(0, 1)
        halves.setStretch(1, 1)
        self._content = frame(halves)
        self.setLayout(row(scrolling(frame(row(self._content)))))
        self.setContentsMargins(0, PAGE_MARGIN, 0, PAGE_MARGIN)

    def resizeEvent(self, event: QResizeEvent | None) -> None:
        self._content.setMaximumWidth(round(WIDEST * scale()))

    def _playing(self) -> QWidget:
        switches = QGridLayout()
        for index, name in enumerate(("premoves", "auto_queen", "sound", "natural_pace")):
            switches.addWidget(self.switches[name], *divmod(index, 2))
        title = label(tr("Playing"), "heading")
        return card(
            column(
                title, field(tr("Your name"), self.name), switches, self.uses, STRETCH, spacing=6
            ),
            14,
        )

    def _appearance(self) -> QWidget:
        preview = BoardWidget()
        preview.show_position(chess.Board())
        preview.setFixedSize(PREVIEW, PREVIEW)
        preview.setEnabled(False)
        switches = column(self.switches["coordinates"], self.switches["animation"], spacing=2)
        choices = column(field(tr("Theme"), self.theme), field(tr("Board"), self.board), switches)
        last = row(field(tr("Language"), self.language), spacing=12)
        last.setStretch(0, 1)
        if desktop_entry.SUPPORTED:
            last.addWidget(self.add_to_menu, alignment=Qt.AlignmentFlag.AlignBottom)
        layout = column(
            label(tr("Appearance"), "heading"), row(choices, preview, spacing=18), last, spacing=6
        )
        return card(layout, 14)

    def _languages(self) -> QComboBox:
        box = choice_box({SYSTEM: tr("As the system"), **LANGUAGES})
        box.setCurrentIndex(box.findData(self.shell.settings.language))
        box.activated.connect(self._change_language)
        return box

    def _change_language(self) -> None:
        self.shell.notify(tr("The language changes when you next start Knights."))
        self._change("language", self.language.currentData())

    def _add_to_menu(self) -> None:
        self.shell.notify(tr("Added {path}").format(path=desktop_entry.install()))

    def _choice(self, setting: str, control: Segmented) -> Segmented:
        control.set_value(getattr(self.shell.settings, setting))
        control.chosen.connect(partial(self._change, setting))
        return control

    def _switch(self, setting: str, text: str) -> QCheckBox:
        box = QCheckBox(text)
        box.setChecked(getattr(self.shell.settings, setting))
        box.toggled.connect(partial(self._change, setting))
        return box

    def _change(self, setting: str, value: object) -> None:
        self.shell.change_settings(**{setting: value})
