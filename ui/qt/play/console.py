"""What Knights and the engines say to each other."""

from collections import deque
from functools import cached_property

from PyQt6.QtCore import QTimer
from PyQt6.QtGui import QFontDatabase, QShowEvent, QTextCursor
from PyQt6.QtWidgets import QPlainTextEdit, QWidget

from ui.qt.translation import tr
from ui.qt.widgets import column, set_role

LINES_KEPT = 1_000
LONGEST_LINE = 300
FLUSH_MS = 100


class Console(QWidget):
    """Lines wait in a bounded queue, so an engine that floods cannot hold up the window."""

    def __init__(self) -> None:
        super().__init__()
        self._waiting: deque[str] = deque(maxlen=LINES_KEPT)
        self._flush = QTimer(self)
        self._flush.setSingleShot(True)
        self._flush.timeout.connect(self._write)
        self._layout = column()
        self.setLayout(self._layout)
        self.hide()

    @cached_property
    def transcript(self) -> QPlainTextEdit:
        """Made when it is first shown, for the launch's sake."""
        box = QPlainTextEdit()
        set_role(box, "console")
        box.setFont(QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont))
        box.setReadOnly(True)
        box.setTabChangesFocus(True)
        box.setMaximumBlockCount(LINES_KEPT)
        box.setLineWrapMode(QPlainTextEdit.LineWrapMode.NoWrap)
        box.setMinimumHeight(40)
        box.setMaximumHeight(116)
        box.setAccessibleName(tr("Engine console"))
        box.setPlaceholderText(tr("No engine has spoken yet."))
        self._layout.addWidget(box)
        return box

    def hear(self, speaker: str, line: str) -> None:
        self._waiting.append(speaker + line[:LONGEST_LINE])
        if self.isVisible() and not self._flush.isActive():
            self._flush.start(FLUSH_MS)

    def showEvent(self, event: QShowEvent | None) -> None:
        self.transcript.show()
        self._flush.start(0)

    def _write(self) -> None:
        box = self.transcript
        if self._waiting:
            box.appendPlainText("\n".join(self._waiting))
            self._waiting.clear()
        if not (box.hasFocus() or box.underMouse()):  # Otherwise somebody is reading.
            box.moveCursor(QTextCursor.MoveOperation.End)
            box.moveCursor(QTextCursor.MoveOperation.StartOfBlock)
