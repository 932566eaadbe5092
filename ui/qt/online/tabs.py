"""What the tabs of games and of chats have in common."""

from collections.abc import Callable

from PyQt6.QtCore import QSize
from PyQt6.QtWidgets import QTabBar

from ui.qt.translation import tr
from ui.qt.widgets import icon_button

_UNREAD = " •"


def add_close_button(bar: QTabBar, index: int, close: Callable[[], object]) -> None:
    button = icon_button("close", tr("Close {name}").format(name=bar.tabText(index)), close)
    button.setFixedSize(16, 16)
    button.setIconSize(QSize(13, 13))
    bar.setTabButton(index, QTabBar.ButtonPosition.RightSide, button)


def mark_unread(bar: QTabBar, index: int, unread: bool) -> None:
    title = bar.tabText(index)
    if title.endswith(_UNREAD) != unread:
        bar.setTabText(index, title + _UNREAD if unread else title.removesuffix(_UNREAD))
