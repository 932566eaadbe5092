"""Picks an engine: one that is installed, or a command line typed in its place."""

from PyQt6.QtCore import pyqtSignal
from PyQt6.QtWidgets import QComboBox

from protocols.engines.discovery import installed
from ui.qt.translation import tr
from ui.qt.widgets import set_tip


class EngineBox(QComboBox):
    chosen = pyqtSignal()

    def __init__(self, engine: str) -> None:
        super().__init__()
        self.setEditable(True)
        self.setCompleter(None)
        self.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.setMaxVisibleItems(16)
        self.addItems(dict.fromkeys((*installed(), engine)))
        self.setCurrentIndex(self.findText(engine))
        set_tip(self, tr("Pick an engine, or type the command that starts one"))
        self.activated.connect(self.chosen)

    @property
    def engine(self) -> str:
        return self.currentText().strip()
