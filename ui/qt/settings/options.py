"""A form built from what an engine says about its own options."""

import asyncio
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from functools import partial

from PyQt6.QtCore import QEvent, QObject, Qt
from PyQt6.QtWidgets import QCheckBox, QComboBox, QGridLayout, QLineEdit, QSpinBox, QWidget

from knights.text.errors import KnightsError
from protocols.engines.added import AddedEngine, find_added
from protocols.engines.discovery import describe
from protocols.engines.manage import add_engine
from protocols.engines.options import Option, whole_number
from protocols.engines.spec import EngineSpec
from ui.qt.shell import Shell
from ui.qt.translation import sentence, tr
from ui.qt.widgets import (
    STRETCH,
    ElidedLabel,
    column,
    frame,
    label,
    scrolling,
    set_role,
)

# Knights sets these itself, for the game or the analysis in hand.
_OURS = {"uci_chess960", "uci_analysemode", "uci_variant", "uci_opponent", "multipv", "ponder"}
_INT32 = 2**31 - 1


class OptionsForm(QWidget):
    """An added engine's options are kept with it, so that matches get them too."""

    def __init__(self, shell: Shell) -> None:
        super().__init__()
        self._shell = shell
        self._asking: asyncio.Task[None] | None = None
        self._saving = asyncio.Lock()
        self.engine = ""
        self.added: AddedEngine | None = None
        self.controls: dict[str, QWidget] = {}
        self.about = label(role="muted", wrap=True)
        self._form = scrolling(frame())
        self.setLayout(column(self.about, self._form))

    def show_engine(self, engine: str) -> None:
        self.engine, self.added = engine, None
        with suppress(KnightsError):  # Asking the engine will say what is wrong with the file.
            self.added = find_added(engine)
        self._ask()

    def reset(self) -> None:
        self._save({})
        self._ask()

    def eventFilter(self, watched: QObject | None, event: QEvent | None) -> bool:
        """The wheel scrolls the form, and does not change the option that passes under it."""
        if event and event.type() == QEvent.Type.Wheel:
            event.ignore()
            return True
        return False

    def _ask(self) -> None:
        if self._asking:
            self._asking.cancel()
        self._fill([])
        self._say(tr("Asking the engine…"))
        self._asking = self._shell.spawn(self._describe())

    async def _describe(self) -> None:
        try:
            info = await describe(EngineSpec.parse(self.engine))
        except KnightsError as error:
            self._say(sentence(str(error)), "error")
            return
        options = [
            option
            for key, option in info.options.items()
            if option.kind != "button" and key not in _OURS
        ]
        note = tr("Changes apply from the next game.") if options else tr("It has no options.")
        self._say(f"{info.name} ({'UCI' if info.dialect == 'uci' else 'XBoard'}). {note}")
        self._fill(options)

    def _say(self, text: str, role: str = "muted") -> None:
        self.about.setText(text)
        set_role(self.about, role)

    def _fill(self, options: list[Option]) -> None:
        saved = {name.lower(): value for name, value in self._saved().items()}
        grid = QGridLayout()
        grid.setContentsMargins(0, 0, 6, 0)
        grid.setColumnStretch(0, 1)
        grid.setColumnStretch(1, 1)
        self.controls = {}
        for line, option in enumerate(options):
            value = saved.get(option.name.lower(), option.default)
            control = _control(option, value, partial(self._change, option))
            control.setAccessibleName(option.name)
            control.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
            control.installEventFilter(self)
            grid.addWidget(ElidedLabel(option.name), line, 0)
            grid.addWidget(control, line, 1)
            self.controls[option.name] = control
        form = frame(column(grid, STRETCH), "scrolled")
        self._form.setWidget(form)

    def _saved(self) -> dict[str, str]:
        own = self.added.options if self.added else {}
        return {**own, **self._shell.settings.engine_options.get(self.engine, {})}

    def _change(self, option: Option, value: str) -> None:
        chosen = {
            name: saved
            for name, saved in self._saved().items()
            if name.lower() != option.name.lower()
        }
        if value != option.default:
            chosen[option.name] = value
        self._save(chosen)

    def _save(self, chosen: dict[str, str]) -> None:
        if self.added:
            self.added = replace(self.added, options=chosen)
            self._shell.spawn(self._save_added(self.added))
            chosen = {}
        everything = {**self._shell.settings.engine_options, self.engine: chosen}
        self._shell.change_settings(
            engine_options={engine: options for engine, options in everything.items() if options}
        )

    async def _save_added(self, engine: AddedEngine) -> None:
        async with self._saving:  # In the order of the changes.
            name = engine.name
            await add_engine(engine.command, name, engine.folder, engine.options, replacing=name)


def _control(option: Option, value: str, change: Callable[[str], None]) -> QWidget:
    if option.kind == "check":
        box = QCheckBox()
        box.setChecked(value == "true")
        box.toggled.connect(lambda checked: change(str(checked).lower()))
        return box
    if option.kind == "combo":
        combo = QComboBox()
        combo.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        combo.addItems(option.choices)
        combo.setCurrentText(value)
        combo.currentTextChanged.connect(change)
        return combo
    if option.kind == "spin":
        spin = QSpinBox()
        spin.setKeyboardTracking(False)
        spin.setRange(_fitting(option.least), _fitting(option.most))
        spin.setValue(_fitting(whole_number(value) or 0))
        spin.valueChanged.connect(lambda number: change(str(number)))
        return spin
    line = QLineEdit(value)
    line.editingFinished.connect(lambda: change(line.text()))
    return line


def _fitting(number: int) -> int:
    return max(-_INT32, min(number, _INT32))
