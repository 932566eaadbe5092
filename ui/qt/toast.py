"""A short message at the window's foot, in place of a dialog. It covers no control."""

from PyQt6.QtCore import QEvent, QObject, Qt, QTimer
from PyQt6.QtGui import QMouseEvent
from PyQt6.QtWidgets import QFrame, QWidget

from ui.qt.translation import tr
from ui.qt.widgets import column, frame, icon_button, label, row, set_role

PAGE_MARGIN = 20  # Every page leaves this much free around it.
LONGEST = 600  # characters
NOTICE_MS = 4_000
ERROR_MS = 20_000


class Toast(QFrame):
    """A notice of one line lies in the pages' margin. For anything more, the pages make room."""

    def __init__(self, pages: QWidget) -> None:
        self._around_pages = column(pages)
        self.host = frame(self._around_pages)
        super().__init__(self.host)
        self.text = label(wrap=True)
        self._close = icon_button("close", tr("Dismiss"), self.hide)
        self._row = row(self.text, self._close)
        self._row.setStretch(0, 1)
        self.setLayout(self._row)
        self._timer = QTimer(self)
        self._timer.setSingleShot(True)
        self._timer.timeout.connect(self.hide)
        self.hide()
        self.host.installEventFilter(self)

    def say(self, text: str, error: bool) -> None:
        set_role(self, "alarm" if error else "toast")
        self.text.setText(text if len(text) <= LONGEST else text[:LONGEST] + "…")
        self.text.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self._close.setVisible(error)
        self._row.setContentsMargins(16, 4 * error, 8, 4 * error)
        self.show()
        self.raise_()
        self._place()
        self._timer.start(ERROR_MS if error else NOTICE_MS)

    def setVisible(self, visible: bool) -> None:
        super().setVisible(visible)
        if not visible:
            self._around_pages.setContentsMargins(0, 0, 0, 0)

    def mousePressEvent(self, event: QMouseEvent | None) -> None:
        self.hide()

    def eventFilter(self, watched: QObject | None, event: QEvent | None) -> bool:
        if event and event.type() == QEvent.Type.Resize and not self.isHidden():
            self._place()
        return False

    def _place(self) -> None:
        width = self.host.width()
        height = max(PAGE_MARGIN, self.heightForWidth(width))
        self.setGeometry(0, self.host.height() - height, width, height)
        self._around_pages.setContentsMargins(0, 0, 0, height - PAGE_MARGIN)
