"""The few controls and layouts from which every page is built."""

from collections.abc import Callable, Mapping
from typing import Any, TypeVar

from PyQt6.QtCore import QEvent, QItemSelectionModel, QSize, Qt, pyqtSignal
from PyQt6.QtGui import QKeyEvent, QKeySequence, QPainter, QPaintEvent, QShortcut
from PyQt6.QtWidgets import (
    QAbstractButton,
    QBoxLayout,
    QButtonGroup,
    QComboBox,
    QFrame,
    QGridLayout,
    QHBoxLayout,
    QLabel,
    QLayout,
    QPushButton,
    QScrollArea,
    QSizePolicy,
    QSplitter,
    QTableView,
    QToolButton,
    QVBoxLayout,
    QWidget,
)

from ui.qt import icons
from ui.qt.theme import LIGHT, colors, scale

STRETCH = None
Item = QWidget | QLayout | None
OnClick = Callable[[], object] | None
Box = TypeVar("Box", bound=QBoxLayout)
_ARROWS: dict[int, int] = {
    Qt.Key.Key_Left: -1,
    Qt.Key.Key_Right: 1,
    Qt.Key.Key_Up: -1,
    Qt.Key.Key_Down: 1,
}


def set_role(widget: QWidget, role: str) -> None:
    """Picks the widget's look in art/window.qss."""
    if (widget.property("role") or "") == role:
        return
    widget.setProperty("role", role)
    if widget.testAttribute(Qt.WidgetAttribute.WA_WState_Polished) and (style := widget.style()):
        style.unpolish(widget)
        style.polish(widget)
        widget.update()


def set_tip(widget: QWidget, text: str) -> None:
    """A tool tip that stays text: Qt would otherwise guess that some strings are HTML."""
    escaped = text.replace("&", "&amp;").replace("<", "&lt;")  # `html` would cost half a MiB.
    widget.setToolTip(text if escaped == text else f"<qt>{escaped}</qt>")


def add_shortcut(owner: QWidget, keys: str, action: Callable[[], object]) -> None:
    """It works anywhere in the window, while `owner` is in view."""
    QShortcut(QKeySequence(keys), owner).activated.connect(action)


def select_row(table: QTableView, number: int) -> None:
    """`selectRow` acts like a click, so it would heed a Ctrl or Shift that is still held."""
    model, selected = table.model(), table.selectionModel()
    flags = QItemSelectionModel.SelectionFlag
    assert model is not None and selected is not None
    selected.setCurrentIndex(model.index(number, 0), flags.ClearAndSelect | flags.Rows)


def label(text: str = "", role: str = "", wrap: bool = False) -> QLabel:
    made = QLabel()
    made.setTextFormat(Qt.TextFormat.PlainText)
    made.setText(text)
    made.setWordWrap(wrap)
    set_role(made, role)
    return made


class ElidedLabel(QLabel):
    """One line of plain text, cut with an ellipsis where it would widen its layout."""

    def __init__(self, text: str = "", role: str = "") -> None:
        super().__init__()
        self.setTextFormat(Qt.TextFormat.PlainText)
        self.setText(text)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        set_role(self, role)

    def paintEvent(self, event: QPaintEvent | None) -> None:
        area = self.contentsRect()
        text = self.fontMetrics().elidedText(self.text(), Qt.TextElideMode.ElideRight, area.width())
        with QPainter(self) as painter:
            painter.drawText(area, self.alignment(), text)


class _Themed(QAbstractButton):
    """What both kinds of button share: an icon that follows the theme, and focus by Tab alone."""

    _icon = ""
    _drawn: tuple[object, ...] = ()

    def _set_up(self, text: str, icon: str, on_click: OnClick) -> None:
        self.setText(text)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)  # A click leaves the keys with the board.
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.set_icon(icon)
        if on_click:
            self.clicked.connect(lambda: on_click())

    def set_icon(self, name: str) -> None:
        self._icon = name
        if name:
            by_role = {"primary": colors().on_accent, "danger": colors().bad, "piece": LIGHT.text}
            fixed = by_role.get(self.property("role"))
            plain, checked = fixed or colors().muted, fixed or colors().accent
            gap = 5 if self.text() and isinstance(self, QPushButton) else 0
            size = round(icons.SIZE * scale())
            look = (name, plain, checked, size, self.devicePixelRatioF(), gap)
            if look != self._drawn:  # Each new parent changes the style, and seldom the look.
                self._drawn = look
                self.setIcon(icons.icon(*look))
                self.setIconSize(QSize(size + gap, size))

    def changeEvent(self, event: QEvent | None) -> None:
        if event and event.type() == QEvent.Type.StyleChange:
            self.set_icon(self._icon)
        super().changeEvent(event)

    def keyPressEvent(self, event: QKeyEvent | None) -> None:
        if event and event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self.click()
        elif event and event.key() in _ARROWS:
            event.ignore()  # Arrows step through a choice, or through the game.
        else:
            super().keyPressEvent(event)


class Button(QPushButton, _Themed):
    def __init__(self, text: str, icon: str = "", role: str = "", on_click: OnClick = None) -> None:
        super().__init__()
        set_role(self, role)
        self._set_up(text, icon, on_click)


class Tile(QToolButton, _Themed):
    """An icon above a word."""

    def __init__(self, text: str, icon: str, on_click: OnClick = None) -> None:
        super().__init__()
        self.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextUnderIcon)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self._set_up(text, icon, on_click)


def icon_button(icon: str, name: str, on_click: OnClick = None) -> Button:
    button = Button("", icon, "flat", on_click)
    button.setAccessibleName(name)
    set_tip(button, name)
    return button


class Segmented(QFrame):
    """One choice among a few, all in view."""

    chosen = pyqtSignal(object)

    def __init__(self, choices: Mapping[Any, str], name: str, columns: int = 0) -> None:
        super().__init__()
        set_role(self, "segments")
        self.setAccessibleName(name)
        self.buttons: dict[Any, Button] = {}
        group = QButtonGroup(self)
        grid = QGridLayout(self)
        grid.setContentsMargins(2, 2, 2, 2)
        grid.setSpacing(2)
        for index, (value, text) in enumerate(choices.items()):
            button = self.buttons[value] = Button(text, role="segment")
            button.setCheckable(True)
            button.setChecked(index == 0)
            button.setAccessibleDescription(name)
            group.addButton(button)
            line, place = divmod(index, columns or len(choices))
            grid.addWidget(button, line, place)
            grid.setColumnStretch(place, 1)
        group.buttonClicked.connect(lambda: self.chosen.emit(self.value))

    @property
    def value(self) -> Any:
        return next(value for value, button in self.buttons.items() if button.isChecked())

    def set_value(self, value: Any) -> None:
        self.buttons[value].setChecked(True)

    def keyPressEvent(self, event: QKeyEvent | None) -> None:
        assert event
        if event.key() not in _ARROWS:
            event.ignore()
            return
        values = list(self.buttons)
        place = values.index(self.value) + _ARROWS[event.key()]
        if 0 <= place < len(values):
            self.buttons[values[place]].setFocus()
            self.buttons[values[place]].click()


def choice_box(choices: Mapping[Any, str]) -> QComboBox:
    """One choice among many. `currentData` is its key."""
    box = QComboBox()
    box.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
    box.setMaxVisibleItems(16)
    for value, text in choices.items():
        box.addItem(text, value)
    return box


def splitter(*parts: QWidget, vertical: bool = False) -> QSplitter:
    """Parts with a gap between them that can be dragged. The first takes the spare room."""
    made = QSplitter(Qt.Orientation.Vertical if vertical else Qt.Orientation.Horizontal)
    made.setChildrenCollapsible(False)
    made.setHandleWidth(12)
    for part in parts:
        made.addWidget(part)
    made.setStretchFactor(0, 1)
    return made


def row(*items: Item, spacing: int = 8, margin: int = 0) -> QHBoxLayout:
    return _filled(QHBoxLayout(), items, spacing, margin)


def column(*items: Item, spacing: int = 8, margin: int = 0) -> QVBoxLayout:
    return _filled(QVBoxLayout(), items, spacing, margin)


def _filled(box: Box, items: tuple[Item, ...], spacing: int, margin: int) -> Box:
    box.setSpacing(spacing)
    box.setContentsMargins(margin, margin, margin, margin)
    for item in items:
        if item is STRETCH:
            box.addStretch(1)
        elif isinstance(item, QWidget):
            box.addWidget(item)
        else:
            box.addLayout(item)
    return box


def frame(layout: QLayout | None = None, role: str = "") -> QFrame:
    made = QFrame()
    set_role(made, role)
    if layout is not None:
        made.setLayout(layout)
    return made


def card(layout: QLayout, margin: int = 14) -> QFrame:
    layout.setContentsMargins(margin, margin, margin, margin)
    return frame(layout, "card")


def rule() -> QFrame:
    return frame(role="rule")


def field(caption: str, widget: QWidget) -> QFrame:
    """A control under its caption, which is also its name for a screen reader."""
    widget.setAccessibleName(caption)
    return frame(column(label(caption, "caption"), widget, spacing=4))


def scrolling(widget: QWidget) -> QScrollArea:
    area = QScrollArea()
    set_role(widget, "scrolled")
    area.setWidget(widget)
    area.setWidgetResizable(True)
    area.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    area.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
    return area
