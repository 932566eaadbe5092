"""A short message in the window's corner, in place of a dialog."""

from PyQt6.QtCore import Qt, QTimer
from PyQt6.QtWidgets import QFrame, QWidget

from ui.qt.translation import tr
from ui.qt.widgets import icon_button, label, row, set_role

WIDTH = 400
RIGHT = 52
TOP = 118  # over the moves, and so clear of the board, the clocks and the buttons
LONGEST = 600  # characters
NOTICE_MS = 4_000
ERROR_MS = 20_000


class Toast(QFrame):
    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self._host = parent
        self.text = label(wrap=True)
        close = icon_button("close", tr("Dismiss"), self.hide)
        layout = row(self.text, close)
        layout.setContentsMargins(16, 8, 8, 8)
        layout.setStretch(0, 1)
        layout.setAlignment(close, Qt.AlignmentFlag.AlignTop)
        self.setLayout(layout)
        self._timer = QTimer(self)
        self._timer.setSingleShot(True)
        self._timer.timeout.connect(self.hide)
        self.hide()

    def say(self, text: str, error: bool) -> None:
        set_role(self, "alarm" if error else "toast")
        self.text.setText(text if len(text) <= LONGEST else text[:LONGEST] + "…")
        self.show()
        self.place()
        self.raise_()
        self._timer.start(ERROR_MS if error else NOTICE_MS)

    def place(self) -> None:
        self.setGeometry(self._host.width() - WIDTH - RIGHT, TOP, WIDTH, self.heightForWidth(WIDTH))
