"""A board on which any piece goes anywhere."""

import chess
from PyQt6.QtCore import pyqtSignal

from ui.qt.board.choices import Choices
from ui.qt.board.widget import BoardWidget
from ui.wording.moves import typed_piece

HAND, RUBBER = "hand", "x"


class _AnyPiece(Choices):
    @property
    def on_turn(self) -> bool:
        return True

    def can_lift(self, square: chess.Square) -> bool:
        return self.position.piece_at(square) is not None

    def targets(self, origin: chess.Square) -> frozenset[chess.Square]:
        return frozenset()


class EditorBoard(BoardWidget):
    edited = pyqtSignal(object)  # the pieces, by square

    def __init__(self) -> None:
        super().__init__()
        self.tool = HAND  # or RUBBER, or a piece's letter
        self.typed.connect(self._type)

    def show_setup(self, board: chess.Board) -> None:
        self.show_position(board.copy(stack=False))
        self.choices = _AnyPiece(self.choices.position, chess.COLORS)

    def touch(self, square: chess.Square) -> None:
        if self.tool != HAND:
            self._place(self.tool, square)
        elif self.state.selected not in (None, square):
            assert self.state.selected is not None
            self.drop(self.state.selected, square)
        else:
            self.select(square)

    def drop(self, origin: chess.Square, target: chess.Square | None) -> None:
        """A piece dropped off the board is gone."""
        pieces = dict(self.state.pieces)
        piece = pieces.pop(origin)
        if target is not None:
            pieces[target] = piece
        self._dropped_on = target
        self.select(None)
        self.edited.emit(pieces)

    def _type(self, letter: str) -> None:
        if self.state.cursor is None:
            return
        if letter == RUBBER:
            self._place(RUBBER, self.state.cursor)
        elif piece := typed_piece(letter):
            self._place(piece.symbol(), self.state.cursor)

    def _place(self, letter: str, square: chess.Square) -> None:
        """Placing the piece that is already there removes it."""
        pieces = dict(self.state.pieces)
        before = pieces.pop(square, None)
        if letter != RUBBER and before != chess.Piece.from_symbol(letter):
            pieces[square] = chess.Piece.from_symbol(letter)
        self.edited.emit(pieces)
