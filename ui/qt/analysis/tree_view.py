"""The move tree as flowing text, with comments, and variations set in from the main line."""

from bisect import bisect_right

import chess.pgn
from PyQt6.QtCore import QEvent, QPoint, Qt, pyqtSignal
from PyQt6.QtGui import (
    QColor,
    QFont,
    QMouseEvent,
    QResizeEvent,
    QTextBlockFormat,
    QTextCharFormat,
    QTextCursor,
)
from PyQt6.QtWidgets import QTextEdit

from knights.pgn.replay import GLYPHS, Step
from knights.pgn.tree import Item, prose, walk
from ui.qt.analysis.verdicts import nag_color
from ui.qt.theme import colors
from ui.qt.translation import tr
from ui.wording.moves import shown_move

INDENT = 16
_SYMBOLS = {f"${nag}": glyph for glyph, nag in reversed(GLYPHS.items())}
_NO_BREAK = "\xa0"


class TreeView(QTextEdit):
    chosen = pyqtSignal(object)  # a node
    menu_asked = pyqtSignal(QPoint)

    def __init__(self) -> None:
        super().__init__()
        self._game = chess.pgn.Game()
        self._current: chess.pgn.GameNode = self._game
        self._spans: dict[chess.pgn.GameNode, tuple[int, int]] = {}
        self._nodes: list[chess.pgn.GameNode] = []  # In reading order.
        self.setReadOnly(True)
        self.setUndoRedoEnabled(False)
        self.setTextInteractionFlags(Qt.TextInteractionFlag.NoTextInteraction)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)  # The arrow keys step from the board.
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.PreventContextMenu)
        self.setAcceptDrops(False)
        self.setMinimumHeight(56)
        self.setAccessibleName(tr("Moves and variations"))
        self.setPlaceholderText(tr("Play a move, or paste with Ctrl+V."))

    def show_game(self, game: chess.pgn.Game) -> None:
        bar = self.verticalScrollBar()
        assert bar is not None
        scrolled = bar.value()
        self._game, self._spans = game, {}
        self.setExtraSelections([])
        self.clear()
        writer = _Writer(QTextCursor(self.document()), self.font())
        writer.write(game)
        self._spans, self._nodes = writer.spans, list(writer.spans)
        bar.setValue(scrolled)

    def mark(self, node: chess.pgn.GameNode) -> None:
        self._current = node
        start, end = self._spans.get(node, (0, 0))
        selection = QTextEdit.ExtraSelection()
        selection.cursor = self._cursor_at(start)
        selection.cursor.setPosition(end, QTextCursor.MoveMode.KeepAnchor)
        selection.format.setBackground(QColor(colors().accent))
        selection.format.setForeground(QColor(colors().on_accent))
        self.setExtraSelections([selection])
        self._reveal()

    def place_of(self, node: chess.pgn.GameNode) -> QPoint:
        """The middle of a move, in the viewport."""
        return self.cursorRect(self._cursor_at(sum(self._spans[node]) // 2)).center()

    def mousePressEvent(self, event: QMouseEvent | None) -> None:
        assert event
        if node := self._node_at(event.position().toPoint()):
            self.chosen.emit(node)
            if event.button() == Qt.MouseButton.RightButton:
                self.menu_asked.emit(event.globalPosition().toPoint())

    def mouseMoveEvent(self, event: QMouseEvent | None) -> None:
        assert event
        over_move = self._node_at(event.position().toPoint()) is not None
        if viewport := self.viewport():
            shapes = Qt.CursorShape
            viewport.setCursor(shapes.PointingHandCursor if over_move else shapes.ArrowCursor)

    def resizeEvent(self, event: QResizeEvent | None) -> None:
        super().resizeEvent(event)
        self._reveal()

    def changeEvent(self, event: QEvent | None) -> None:
        super().changeEvent(event)
        if event and event.type() == QEvent.Type.StyleChange and self.toPlainText():
            self.show_game(self._game)
            self.mark(self._current)

    def _reveal(self) -> None:
        """Keeps the current move away from the edges, where its comment or reply would be cut."""
        bar, viewport = self.verticalScrollBar(), self.viewport()
        assert bar is not None and viewport is not None
        start, _end = self._spans.get(self._current, (0, 0))
        middle, height = self.cursorRect(self._cursor_at(start)).center().y(), viewport.height()
        if not height * 0.1 <= middle <= height * 0.75:
            bar.setValue(bar.value() + middle - height // 3)

    def _node_at(self, point: QPoint) -> chess.pgn.GameNode | None:
        position = self.cursorForPosition(point).position()
        index = bisect_right(self._nodes, position, key=lambda node: self._spans[node][0]) - 1
        if index >= 0 and position <= self._spans[self._nodes[index]][1]:
            return self._nodes[index]
        return None

    def _cursor_at(self, position: int) -> QTextCursor:
        cursor = QTextCursor(self.document())
        cursor.setPosition(position)
        return cursor


class _Writer:
    """Inserts text, never markup, so that a comment cannot pass for HTML."""

    def __init__(self, cursor: QTextCursor, font: QFont) -> None:
        self.spans: dict[chess.pgn.GameNode, tuple[int, int]] = {}
        self._cursor = cursor
        self._points = font.pointSizeF()
        self._depth = 0
        self._paragraph_due = True

    def write(self, game: chess.pgn.Game) -> None:
        self._cursor.beginEditBlock()
        for item in walk(game, prose):
            if item.step is Step.MOVE:
                self._move(item)
            elif item.step is Step.COMMENT:
                self._insert(f" {item.text} ", colors().muted, italic=True)
            elif item.step is not Step.NAG:
                self._bracket(item)
        if game.variations and game.headers["Result"] != "*":
            self._insert(f" {game.headers['Result']}".replace("-", "\u2060–\u2060"), colors().muted)
        self._cursor.endEditBlock()

    def _move(self, item: Item) -> None:
        nags = sorted(item.node.nags)
        symbols = "".join(_SYMBOLS.get(f"${nag}", "") for nag in nags if nag <= 6)
        symbols += "".join(f" {_SYMBOLS[f'${n}']}" for n in nags if n > 6 and f"${n}" in _SYMBOLS)
        color = next(filter(None, map(nag_color, nags)), colors().text)
        number, _space, san = item.text.rpartition(" ")
        self._start_paragraph()
        start = self._cursor.position()
        self._insert(f"{_NO_BREAK}{number}{_NO_BREAK if number else ''}", colors().muted)
        # A word joiner keeps O-O on one line.
        move = f"{shown_move(san)}{symbols} ".replace(" ", _NO_BREAK).replace("-", "-\u2060")
        self._insert(move, color, bold=not self._depth)
        self.spans[item.node] = (start, self._cursor.position())
        self._insert("\u200b", color)

    def _bracket(self, item: Item) -> None:
        """The first level of variations gets paragraphs, and deeper ones brackets."""
        if item.step is Step.OPEN:
            self._depth += 1
        if self._depth == 1:
            self._paragraph_due = True
        else:
            self._insert(item.text, colors().muted)
        if item.step is Step.CLOSE:
            self._depth -= 1

    def _start_paragraph(self) -> None:
        if self._paragraph_due:
            self._paragraph_due = False
            block = QTextBlockFormat()
            block.setLeftMargin(INDENT if self._depth else 0)
            block.setLineHeight(135, QTextBlockFormat.LineHeightTypes.ProportionalHeight.value)
            if self._cursor.position():
                self._cursor.insertBlock(block)
            else:
                self._cursor.setBlockFormat(block)

    def _insert(self, text: str, color: str, bold: bool = False, italic: bool = False) -> None:
        self._start_paragraph()
        style = QTextCharFormat()
        style.setForeground(QColor(color))
        style.setFontPointSize(self._points * (0.92 if self._depth or italic else 1.04))
        style.setFontWeight(QFont.Weight.DemiBold if bold else QFont.Weight.Normal)
        style.setFontItalic(italic)
        self._cursor.insertText(text, style)
