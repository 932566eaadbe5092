"""What a person says about a move: a mark, and a comment of several lines."""

from functools import partial

from chess import pgn
from PyQt6.QtCore import QEvent, QSize, Qt, pyqtSignal
from PyQt6.QtGui import QFocusEvent, QKeyEvent, QTextCursor
from PyQt6.QtWidgets import QPlainTextEdit, QWidget

from ui.qt.translation import key_names, tr
from ui.qt.widgets import Button, add_shortcut, row, set_tip

LONGEST_COMMENT = 30_000


class CommentBox(QPlainTextEdit):
    left = pyqtSignal()
    escaped = pyqtSignal()

    def __init__(self) -> None:
        super().__init__()
        self.setTabChangesFocus(True)
        self.setPlaceholderText(tr("Comment"))
        self.setAccessibleName(tr("Comment on this move"))
        self.setMinimumHeight(2 * self.fontMetrics().lineSpacing() + 10)
        self._shown = ""
        self.textChanged.connect(self._keep_short)

    def show_comment(self, text: str) -> None:
        self._shown = text
        if text != self.toPlainText():  # Saving must not move the cursor.
            self.setPlainText(text)
            if self.hasFocus():
                self.moveCursor(QTextCursor.MoveOperation.End)

    def take_change(self) -> str | None:
        """The text, once, if it has been edited."""
        before, self._shown = self._shown, self.toPlainText()
        return (
            None
            if self._shown.split("\n") == before.replace("\xa0", " ").split("\n")
            else self._shown
        )

    def sizeHint(self) -> QSize:
        return QSize(200, self.minimumHeight() + self.fontMetrics().lineSpacing())

    def minimumSizeHint(self) -> QSize:
        return QSize(100, self.minimumHeight())

    def event(self, event: QEvent | None) -> bool:
        if isinstance(event, QKeyEvent) and _ends_comment(event):
            event.accept()  # Ctrl+Return is also a shortcut of the page.
            if event.type() == QEvent.Type.KeyPress:
                self.escaped.emit()
            return True
        return super().event(event)

    def focusOutEvent(self, event: QFocusEvent | None) -> None:
        super().focusOutEvent(event)
        if event and event.reason() != Qt.FocusReason.ActiveWindowFocusReason:
            self.left.emit()

    def _keep_short(self) -> None:
        text = self.toPlainText()
        if len(text) > max(LONGEST_COMMENT, len(self._shown)):
            self.setPlainText(text[: max(LONGEST_COMMENT, len(self._shown))])


def _ends_comment(event: QKeyEvent) -> bool:
    control = bool(event.modifiers() & Qt.KeyboardModifier.ControlModifier)
    return event.key() == Qt.Key.Key_Escape or (control and event.key() == Qt.Key.Key_Return)


class MarkBar(QWidget):
    chosen = pyqtSignal(int)  # a NAG

    def __init__(self, keys_owner: QWidget) -> None:
        super().__init__()
        self.buttons: dict[int, Button] = {}
        for nag, glyph, name in (
            (pgn.NAG_GOOD_MOVE, "!", tr("Good move")),
            (pgn.NAG_MISTAKE, "?", tr("Mistake")),
            (pgn.NAG_BRILLIANT_MOVE, "!!", tr("Brilliant move")),
            (pgn.NAG_BLUNDER, "??", tr("Blunder")),
            (pgn.NAG_SPECULATIVE_MOVE, "!?", tr("Interesting move")),
            (pgn.NAG_DUBIOUS_MOVE, "?!", tr("Dubious move")),
        ):
            choose, keys = partial(self.chosen.emit, nag), f"Alt+{nag}"
            button = self.buttons[nag] = Button(glyph, role="segment", on_click=choose)
            button.setCheckable(True)
            button.setFixedWidth(self.fontMetrics().horizontalAdvance("??") + 16)
            button.setAccessibleName(name)
            set_tip(button, f"{name} ({key_names(keys)})")
            add_shortcut(keys_owner, keys, choose)
        self.setLayout(row(*self.buttons.values(), spacing=0))

    def show_node(self, node: pgn.GameNode) -> None:
        self.setEnabled(node.parent is not None)
        for nag, button in self.buttons.items():
            button.setChecked(nag in node.nags)
