"""The mouse on the board: click, drag, hover and drawing."""

from typing import TYPE_CHECKING

from PyQt6.QtCore import QPointF, Qt
from PyQt6.QtGui import QMouseEvent

from ui.qt.board.pockets import IN_SLOT
from ui.qt.board.shapes import color_for
from ui.qt.board.state import Shape

if TYPE_CHECKING:
    from ui.qt.board.widget import BoardWidget

DRAG_THRESHOLD = 4  # pixels


class Pointer:
    def __init__(self, board: "BoardWidget") -> None:
        self._board = board
        self._pressed_at: QPointF | None = None
        self._was_selected = False

    def press(self, event: QMouseEvent) -> None:
        board, state = self._board, self._board.state
        square = board.grid.square_at(event.position())
        if square is None:
            return
        if event.button() == Qt.MouseButton.LeftButton:
            self._was_selected = state.selected == square
            board.touch(square)
            self._pressed_at = event.position() if state.selected == square else None
        elif event.button() == Qt.MouseButton.RightButton and not (
            board.cancel() or square in IN_SLOT
        ):
            state.sketch = Shape(square, square, color_for(event.modifiers()))
            board.update()

    def move(self, event: QMouseEvent) -> None:
        board, state, point = self._board, self._board.state, event.position()
        square = board.grid.square_at(point)
        if square != state.hover:
            self.hover(square)
        if self._pressed_at is None or state.selected is None:
            return
        held = state.dragged_to
        if held is not None or (point - self._pressed_at).manhattanLength() >= DRAG_THRESHOLD:
            state.dragged_to = point
            board.redraw(board.grid.around(point))
            board.redraw(
                board.grid.rect(state.selected) if held is None else board.grid.around(held)
            )

    def hover(self, square: int | None) -> None:
        board, state = self._board, self._board.state
        for each in (state.hover, square):
            if each is not None and (state.targets or state.promotion):
                board.redraw(board.grid.rect(each))
        state.hover = square
        if state.sketch and square is not None and square not in IN_SLOT:
            state.sketch = state.sketch._replace(target=square)
            board.update()
        inviting = square is not None and (
            square in state.targets or board.choices.can_lift(square)
        )
        board.setCursor(
            Qt.CursorShape.PointingHandCursor if inviting else Qt.CursorShape.ArrowCursor
        )

    def release(self, event: QMouseEvent) -> None:
        board, state = self._board, self._board.state
        square = board.grid.square_at(event.position())
        if event.button() == Qt.MouseButton.RightButton and state.sketch:
            sketch, state.sketch = state.sketch, None
            if square is not None and square not in IN_SLOT:
                board.toggle_shape(sketch._replace(target=square))
        elif event.button() == Qt.MouseButton.LeftButton and self._pressed_at is not None:
            self._pressed_at = state.dragged_to = None
            if state.selected is not None and square != state.selected:
                board.drop(state.selected, square)
            elif self._was_selected:
                board.select(None)
        board.update()
