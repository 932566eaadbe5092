"""The keyboard on the board, and the squares as a screen reader meets them."""

from typing import TYPE_CHECKING

import chess
from PyQt6.QtCore import Qt
from PyQt6.QtGui import QKeyEvent
from PyQt6.QtWidgets import QWidget

from knights.text.language import N_
from ui.qt.board.pockets import IN_SLOT
from ui.qt.board.shapes import color_for
from ui.qt.board.state import Shape
from ui.qt.translation import tr
from ui.wording.moves import piece_in_words, typed_piece

if TYPE_CHECKING:
    from ui.qt.board.widget import BoardWidget

_STEPS: dict[int, tuple[int, int]] = {
    Qt.Key.Key_Left: (-1, 0),
    Qt.Key.Key_Right: (1, 0),
    Qt.Key.Key_Up: (0, -1),
    Qt.Key.Key_Down: (0, 1),
}
_CHOOSE = (Qt.Key.Key_Space, Qt.Key.Key_Return, Qt.Key.Key_Enter)
_PROMOTE_TO = {
    chess.QUEEN: N_("promote to a queen"),
    chess.ROOK: N_("promote to a rook"),
    chess.BISHOP: N_("promote to a bishop"),
    chess.KNIGHT: N_("promote to a knight"),
    chess.KING: N_("promote to a king"),
}


def begins_move(event: QKeyEvent) -> bool:
    """Windows reports AltGr, with which many keyboards type "@", as Ctrl and Alt."""
    control = Qt.KeyboardModifier.ControlModifier in event.modifiers()
    return event.text() == "@" or (event.text().isalnum() and not control)


class Keyboard:
    """Space puts a cursor on the board. Each square is then an unseen widget that takes the
    focus in turn, because that is what a screen reader follows."""

    def __init__(self, board: "BoardWidget") -> None:
        self._board = board
        self._shape_origin: chess.Square | None = None
        self.squares: list[QWidget] = []

    def press(self, event: QKeyEvent) -> bool:
        """Whether the key meant something to the board."""
        board, state = self._board, self._board.state
        key, text = event.key(), event.text()
        piece = typed_piece(text)
        if state.promotion and piece and piece.piece_type in state.promotion.kinds:
            board.promote(piece.piece_type)
        elif key == Qt.Key.Key_Escape:
            return board.cancel() or self.leave()
        elif key in _CHOOSE:
            self._choose()
        elif key in _STEPS and state.cursor is not None:
            self.go(board.grid.beside(state.cursor, *_STEPS[key]))
        elif key == Qt.Key.Key_Period and state.cursor is not None and state.cursor not in IN_SLOT:
            self._draw(state.cursor, color_for(event.modifiers()))
        elif begins_move(event):
            board.typed.emit(text)
        else:
            return False
        return True

    def go(self, square: chess.Square | None) -> None:
        if square is None:
            return
        if not self.squares:
            self._make_squares()
        self._board.state.cursor = self._board.state.hover = square
        self.describe()
        self.squares[square].setFocus()
        self._board.update()

    def leave(self) -> bool:
        board = self._board
        if board.state.cursor is None:
            return False
        board.state.cursor = board.state.hover = self._shape_origin = None
        board.setFocus()
        board.update()
        return True

    def describe(self) -> None:
        """Names and places the squares."""
        state = self._board.state
        offered = state.promotion.choices() if state.promotion else {}
        for square, widget in enumerate(self.squares):
            words = self._contents(square)
            if square in offered:
                words = [tr(_PROMOTE_TO[offered[square]])]
            elif square == state.selected:
                words.append(tr("selected"))
            elif square in state.targets:
                words.append(tr("possible move"))
            widget.setAccessibleName(", ".join(words))
            widget.setVisible(square not in IN_SLOT or bool(state.pockets))
            widget.setGeometry(self._board.grid.rect(square).toRect())

    def _contents(self, square: chess.Square) -> list[str]:
        state = self._board.state
        if square in IN_SLOT:
            count = tr("{count} in the pocket").format(count=state.pockets.get(square, 0))
            return [piece_in_words(IN_SLOT[square]), count]
        piece = state.pieces.get(square)
        words = [chess.square_name(square), piece_in_words(piece) if piece else tr("empty")]
        return [*words, tr("goal square")] if state.marks.goal >> square & 1 else words

    def _make_squares(self) -> None:
        for _square in (*chess.SQUARES, *IN_SLOT):
            widget = QWidget(self._board)
            widget.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
            self.squares.append(widget)

    def _choose(self) -> None:
        board, state = self._board, self._board.state
        if state.cursor is None:
            self.go(chess.E2 if state.orientation == chess.WHITE else chess.E7)
        elif state.cursor == state.selected:
            board.select(None)
        else:
            board.touch(state.cursor)

    def _draw(self, square: chess.Square, color: str) -> None:
        """The first press marks where a shape starts, the second where it ends."""
        if self._shape_origin is None:
            self._shape_origin = square
        else:
            self._board.toggle_shape(Shape(self._shape_origin, square, color))
            self._shape_origin = None
