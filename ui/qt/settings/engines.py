"""A form built from what an engine says about its own options."""

import asyncio
from collections.abc import Callable
from functools import partial

from PyQt6.QtCore import QEvent, QObject, Qt
from PyQt6.QtWidgets import QCheckBox, QComboBox, QGridLayout, QLineEdit, QSpinBox, QWidget

from knights.text.errors import KnightsError
from protocols.engines.discovery import describe
from protocols.engines.options import Option, whole_number
from protocols.engines.spec import EngineSpec
from ui.qt.engine_box import EngineBox
from ui.qt.shell import Shell
from ui.qt.translation import sentence, tr
from ui.qt.widgets import (
    STRETCH,
    Button,
    ElidedLabel,
    column,
    frame,
    label,
    row,
    scrolling,
    set_role,
)

# Knights sets these itself, for the game or the analysis in hand.
_OURS = {"uci_chess960", "uci_analysemode", "uci_variant", "uci_opponent", "multipv", "ponder"}
_INT32 = 2**31 - 1


class EngineSettings(QWidget):
    def __init__(self, shell: Shell) -> None:
        super().__init__()
        self._shell = shell
        self._asking: asyncio.Task[None] | None = None
        self.controls: dict[str, QWidget] = {}
        self.box = EngineBox(shell.settings.opponent)
        self.box.setAccessibleName(tr("Engine"))
        self.box.chosen.connect(self._ask)
        self.about = label(role="muted", wrap=True)
        self.reset = Button(tr("Defaults"), on_click=self._reset)
        self._form = scrolling(frame())
        picker = row(self.box, self.reset)
        picker.setStretch(0, 1)
        self.setLayout(
            column(label(tr("Engine options"), "heading"), picker, self.about, self._form)
        )
        self._ask()

    def show_engine(self, engine: str) -> None:
        self.box.setCurrentIndex(self.box.findText(engine))
        self.box.setCurrentText(engine)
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
        self._engine = self.box.engine
        self._fill([])
        self._say(tr("Asking the engine…"))
        self._asking = self._shell.spawn(self._describe())

    async def _describe(self) -> None:
        try:
            info = await describe(EngineSpec.parse(self._engine))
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
        return self._shell.settings.engine_options.get(self._engine, {})

    def _change(self, option: Option, value: str) -> None:
        chosen = {
            name: saved
            for name, saved in self._saved().items()
            if name.lower() != option.name.lower()
        }
        if value != option.default:
            chosen[option.name] = value
        self._save(chosen)

    def _reset(self) -> None:
        self._save({})
        self._ask()

    def _save(self, chosen: dict[str, str]) -> None:
        everything = {**self._shell.settings.engine_options, self._engine: chosen}
        self._shell.change_settings(
            engine_options={engine: options for engine, options in everything.items() if options}
        )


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
