"""The side bar: a tab for each page, and help."""

from collections.abc import Callable
from functools import partial

from PyQt6.QtCore import QPointF, QSize, Qt
from PyQt6.QtGui import QColor, QPainter, QPaintEvent
from PyQt6.QtWidgets import QFrame, QSizePolicy

from ui.qt.pages import entries
from ui.qt.theme import colors, scale
from ui.qt.translation import key_names, tr
from ui.qt.widgets import STRETCH, Tile, add_shortcut, column, set_role, set_tip

WIDTH = 78


class PageTab(Tile):
    def __init__(self, title: str, icon: str, keys: str, visit: Callable[[], object]) -> None:
        super().__init__(title, icon, visit)
        self.badge = False
        set_tip(self, f"{title} ({key_names(keys)})")
        add_shortcut(self, keys, visit)

    def set_badge(self, badge: bool) -> None:
        self.badge = badge
        self.setAccessibleDescription(tr("Your move") if badge else "")
        self.update()

    def sizeHint(self) -> QSize:
        return QSize(self.fontMetrics().horizontalAdvance(self.text()) + 6, round(54 * scale()))

    def paintEvent(self, event: QPaintEvent | None) -> None:
        super().paintEvent(event)
        if self.badge:
            with QPainter(self) as painter:
                painter.setRenderHint(QPainter.RenderHint.Antialiasing)
                painter.setPen(Qt.PenStyle.NoPen)
                painter.setBrush(QColor(colors().bad))
                radius = 5 * scale()
                painter.drawEllipse(QPointF(self.width() / 2 + 3.4 * radius, 10), radius, radius)


class Rail(QFrame):
    def __init__(self, visit: Callable[[str], object], show_help: Callable[[], object]) -> None:
        super().__init__()
        set_role(self, "rail")
        self.tabs = {
            name: PageTab(entry.title, entry.icon, f"Ctrl+{number}", partial(visit, name))
            for number, (name, entry) in enumerate(entries().items(), 1)
        }
        for tab in self.tabs.values():
            tab.setCheckable(True)
        self.help = PageTab(tr("Help"), "help", "F1", show_help)
        *upper, last = self.tabs.values()
        layout = column(*upper, STRETCH, last, self.help, spacing=3)
        layout.setContentsMargins(6, 20, 6, 12)
        self.setLayout(layout)
        self.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Preferred)

    def sizeHint(self) -> QSize:
        widest = max(tab.sizeHint().width() for tab in self.tabs.values())
        return QSize(max(round(WIDTH * scale()), widest + 12), super().sizeHint().height())
