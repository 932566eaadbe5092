"""Tab follows the layout.

Qt's own order is that of creation, and `setFocusProxy` on a container cuts it into loops from
which Tab never gets out (seen in Qt 6.12).
"""

from collections.abc import Iterator

from PyQt6.QtCore import Qt
from PyQt6.QtWidgets import QLayout, QScrollArea, QTabWidget, QWidget


def move_focus(window: QWidget, forward: bool) -> bool:
    """Qt also asks for this when the widget that has the focus is hidden or disabled."""
    focused = window.focusWidget()
    stops = list(_stops(window, focused))
    if not forward:
        stops.reverse()
    here = (place for place, stop in enumerate(stops) if _holds(stop, focused))
    reason = Qt.FocusReason.TabFocusReason if forward else Qt.FocusReason.BacktabFocusReason
    start = next(here, -1) + 1
    for stop in stops[start:] + stops[:start]:
        if _usable(stop):
            stop.setFocus(reason)
            return True
    return False


def _usable(widget: QWidget) -> bool:
    return widget.isVisible() and widget.isEnabled() and not widget.isWindow()


def _holds(stop: QWidget, focused: QWidget | None) -> bool:
    return stop is focused or (focused is not None and stop.isAncestorOf(focused))


def _stops(widget: QWidget, focused: QWidget | None) -> Iterator[QWidget]:
    children = widget.findChildren(QWidget, options=Qt.FindChildOption.FindDirectChildrenOnly)
    for child in dict.fromkeys((*_laid_out(widget.layout()), *children)):
        if not _usable(child) and not _holds(child, focused):
            continue
        takes_tab = child.focusPolicy().value & Qt.FocusPolicy.TabFocus.value
        if takes_tab and not isinstance(child, QScrollArea | QTabWidget):
            yield child
        else:
            yield from _stops(child, focused)


def _laid_out(layout: QLayout | None) -> Iterator[QWidget]:
    for index in range(layout.count() if layout else 0):
        assert layout
        if item := layout.itemAt(index):
            widget = item.widget()
            yield from _laid_out(item.layout()) if widget is None else [widget]
