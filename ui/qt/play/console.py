"""What Knights and the engines say to each other."""

from collections import deque

from PyQt6.QtCore import QTimer
from PyQt6.QtGui import QFontDatabase, QShowEvent, QTextCursor
from PyQt6.QtWidgets import QPlainTextEdit

from ui.qt.translation import tr
from ui.qt.widgets import set_role

LINES_KEPT = 1_000
LONGEST_LINE = 300
FLUSH_MS = 100


class Console(QPlainTextEdit):
    """Lines wait in a bounded queue, so an engine that floods cannot hold up the window."""

    def __init__(self) -> None:
        super().__init__()
        self._waiting: deque[str] = deque(maxlen=LINES_KEPT)
        self._flush = QTimer(self)
        self._flush.setSingleShot(True)
        self._flush.timeout.connect(self._write)
        set_role(self, "console")
        self.setReadOnly(True)
        self.setTabChangesFocus(True)
        self.setMaximumBlockCount(LINES_KEPT)
        self.setLineWrapMode(QPlainTextEdit.LineWrapMode.NoWrap)
        self.setMinimumHeight(40)
        self.setMaximumHeight(116)
        self.setAccessibleName(tr("Engine console"))
        self.setPlaceholderText(tr("No engine has spoken yet."))
        self.hide()

    def hear(self, speaker: str, line: str) -> None:
        self._waiting.append(speaker + line[:LONGEST_LINE])
        if self.isVisible() and not self._flush.isActive():
            self._flush.start(FLUSH_MS)

    def showEvent(self, event: QShowEvent | None) -> None:
        """Finding the font is left until now, for the launch's sake."""
        self.setFont(QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont))
        super().showEvent(event)
        self._flush.start(0)

    def _write(self) -> None:
        if self._waiting:
            self.appendPlainText("\n".join(self._waiting))
            self._waiting.clear()
        if not (self.hasFocus() or self.underMouse()):  # Otherwise somebody is reading.
            self.moveCursor(QTextCursor.MoveOperation.End)
            self.moveCursor(QTextCursor.MoveOperation.StartOfBlock)
