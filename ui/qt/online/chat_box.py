"""A transcript with a line to type into."""

from collections import deque
from collections.abc import Callable

from PyQt6.QtCore import Qt, QTimer
from PyQt6.QtGui import QKeyEvent
from PyQt6.QtWidgets import QLineEdit, QPlainTextEdit, QWidget

from knights.text.printable import printable
from ui.qt.widgets import column

LINES_KEPT = 2000
_LINES_AT_ONCE = 25  # A flood is laid out in slices, between which the window goes on.
_STEPS = {Qt.Key.Key_Up.value: -1, Qt.Key.Key_Down.value: 1}


class _Entry(QLineEdit):
    """Up and Down bring back earlier lines."""

    def __init__(self) -> None:
        super().__init__()
        self._history: deque[str] = deque(maxlen=100)
        self._place = 0

    def accept_line(self, secret: bool) -> None:
        if not secret:
            self._history.append(self.text())
        self._place = len(self._history)
        self.setText("")  # Unlike `clear`, this also empties the undo history.

    def keyPressEvent(self, event: QKeyEvent | None) -> None:
        if event and (step := _STEPS.get(event.key())):
            self._place = min(max(self._place + step, 0), len(self._history))
            self.setText([*self._history, ""][self._place])
        else:
            super().keyPressEvent(event)


class ChatBox(QWidget):
    def __init__(self, prompt: str, send: Callable[[str], bool | None]) -> None:
        """`send` returns True for a secret. If it raises, the line stays to be corrected."""
        super().__init__()
        self.transcript = QPlainTextEdit()
        self.transcript.setReadOnly(True)
        self.transcript.setTabChangesFocus(True)
        self.transcript.setMaximumBlockCount(LINES_KEPT)
        self.entry = _Entry()
        self.entry.setPlaceholderText(prompt)
        self.entry.setAccessibleName(prompt)
        self.entry.returnPressed.connect(self._submit)
        self._send = send
        self._unshown: deque[str] = deque(maxlen=LINES_KEPT)
        self._turn = QTimer(self)
        self._turn.setSingleShot(True)
        self._turn.timeout.connect(self._show_some)
        self.setLayout(column(self.transcript, self.entry, spacing=6))
        self.setFocusProxy(self.entry)

    def add(self, line: str) -> None:
        self._unshown.append(printable(line))
        if not self._turn.isActive():
            self._turn.start(0)

    def _show_some(self) -> None:
        count = min(len(self._unshown), _LINES_AT_ONCE)
        self.transcript.appendPlainText("\n".join(self._unshown.popleft() for _ in range(count)))
        if self._unshown:
            self._turn.start(0)

    def _submit(self) -> None:
        if line := self.entry.text().strip():
            self.entry.accept_line(secret=bool(self._send(line)))
