"""First, back, next and last: four buttons and the arrow keys."""

from collections.abc import Callable
from functools import partial

from PyQt6.QtCore import QEvent, QObject, Qt
from PyQt6.QtGui import QKeyEvent
from PyQt6.QtWidgets import QWidget

from ui.qt.translation import tr
from ui.qt.widgets import icon_button, row

FAR = 1_000_000
STEPS: dict[int, int] = {
    Qt.Key.Key_Left: -1,
    Qt.Key.Key_Right: 1,
    Qt.Key.Key_Up: -FAR,
    Qt.Key.Key_Home: -FAR,
    Qt.Key.Key_Down: FAR,
    Qt.Key.Key_End: FAR,
}


class Navigation(QWidget):
    """Takes the keys that no control inside `page` has a use for."""

    def __init__(self, page: QWidget, go: Callable[[int], object]) -> None:
        super().__init__()
        self._go = go
        self.buttons = {
            steps: icon_button(icon, name, partial(go, steps))
            for steps, icon, name in (
                (-FAR, "first", tr("First move")),
                (-1, "back", tr("Previous move")),
                (1, "next", tr("Next move")),
                (FAR, "last", tr("Last move")),
            )
        }
        self.setLayout(row(*self.buttons.values(), spacing=0))
        page.installEventFilter(self)

    def allow(self, back: bool, forward: bool) -> None:
        for steps, button in self.buttons.items():
            button.setEnabled(back if steps < 0 else forward)

    def eventFilter(self, watched: QObject | None, event: QEvent | None) -> bool:
        is_press = isinstance(event, QKeyEvent) and event.type() == QEvent.Type.KeyPress
        if is_press and isinstance(event, QKeyEvent) and event.key() in STEPS:
            self._go(STEPS[event.key()])
            return True
        return False
