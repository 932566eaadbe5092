"""Tab follows the layout.

Qt's own order is that of creation, and `setFocusProxy` on a container cuts it into loops from
which Tab never gets out (seen in Qt 6.12).
"""

from collections.abc import Iterator

from PyQt6.QtCore import Qt
from PyQt6.QtWidgets import QLayout, QScrollArea, QTabWidget, QWidget


def move_focus(window: QWidget, forward: bool) -> bool:
    stops = list(_stops(window))
    if not forward:
        stops.reverse()
    focused = window.focusWidget()
    here = (place for place, stop in enumerate(stops) if _holds(stop, focused))
    reason = Qt.FocusReason.TabFocusReason if forward else Qt.FocusReason.BacktabFocusReason
    stops[(next(here, -1) + 1) % len(stops)].setFocus(reason)
    return True


def _holds(stop: QWidget, focused: QWidget | None) -> bool:
    return stop is focused or (focused is not None and stop.isAncestorOf(focused))


def _stops(widget: QWidget) -> Iterator[QWidget]:
    children = widget.findChildren(QWidget, options=Qt.FindChildOption.FindDirectChildrenOnly)
    for child in dict.fromkeys((*_laid_out(widget.layout()), *children)):
        if not child.isVisible() or not child.isEnabled() or child.isWindow():
            continue
        takes_tab = child.focusPolicy().value & Qt.FocusPolicy.TabFocus.value
        if takes_tab and not isinstance(child, QScrollArea | QTabWidget):
            yield child
        else:
            yield from _stops(child)


def _laid_out(layout: QLayout | None) -> Iterator[QWidget]:
    for index in range(layout.count() if layout else 0):
        assert layout
        if item := layout.itemAt(index):
            widget = item.widget()
            yield from _laid_out(item.layout()) if widget is None else [widget]
