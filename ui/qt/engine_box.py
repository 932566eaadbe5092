"""Picks an engine: one that is installed, or a command line typed in its place."""

from collections.abc import Collection

from PyQt6.QtCore import pyqtSignal
from PyQt6.QtGui import QShowEvent
from PyQt6.QtWidgets import QComboBox

from protocols.engines.discovery import installed
from protocols.engines.spec import BUILTIN, title_of
from ui.qt.translation import tr
from ui.qt.widgets import set_tip


class EngineBox(QComboBox):
    """It shows real names, and `engine` is the name to type. `unnamed` is the entry for ""."""

    chosen = pyqtSignal()

    def __init__(self, engine: str, unnamed: str = "") -> None:
        super().__init__()
        self._unnamed = unnamed
        self._known: list[str] = []
        self._allowed: Collection[str] | None = None
        self.setEditable(True)
        self.setCompleter(None)
        self.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.setMaxVisibleItems(16)
        self.set_engine(engine)
        set_tip(self, tr("Pick an engine, or type the command that starts one"))
        self.activated.connect(self.chosen)

    @property
    def engine(self) -> str:
        text = self.currentText().strip()
        name = self.itemData(self.findText(text))
        return text if name is None else str(name)

    def set_engine(self, engine: str) -> None:
        """Also looks for engines anew."""
        self._known = installed()
        offered = [name for name in self._known if self._allowed is None or name in self._allowed]
        titles = {"": self._unnamed} if self._unnamed else {}
        for name in dict.fromkeys((*offered, *filter(None, [engine]))):
            titles[name] = name if title_of(name) in titles.values() else title_of(name)
        self.clear()
        for name, title in titles.items():
            self.addItem(title, name)
        self.setCurrentIndex(self.findData(engine))

    def offer_only(self, engines: Collection[str]) -> None:
        """A typed command stays; another engine gives way to the bundled one."""
        self._allowed = engines
        unfit = self.engine in self._known and self.engine not in engines
        if unfit or not self.hasFocus():  # Somebody may be typing.
            self.set_engine(BUILTIN if unfit else self.engine)

    def showEvent(self, event: QShowEvent | None) -> None:
        """Engines may have been added or removed on another page."""
        super().showEvent(event)
        if (known := installed()) != self._known:
            has_gone = self.engine in self._known and self.engine not in known
            self.set_engine(("" if self._unnamed else BUILTIN) if has_gone else self.engine)
