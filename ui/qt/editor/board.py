"""A board on which any piece goes anywhere."""

import chess
from chess.variant import CrazyhouseBoard
from PyQt6.QtCore import pyqtSignal

from ui.qt.board.choices import Choices
from ui.qt.board.pockets import IN_SLOT, SLOT_OF
from ui.qt.board.widget import BoardWidget
from ui.wording.moves import typed_piece

HAND, RUBBER = "hand", "x"


class _AnyPiece(Choices):
    @property
    def on_turn(self) -> bool:
        return True

    def can_lift(self, square: chess.Square) -> bool:
        return self.piece_on(square) is not None

    def targets(self, origin: chess.Square) -> frozenset[chess.Square]:
        return frozenset()


class EditorBoard(BoardWidget):
    edited = pyqtSignal(object)  # the position with its pieces changed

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
        self._dropped_on = target
        self.select(None)
        self.put(self.state.piece_on(origin), target, origin)

    def put(self, piece: chess.Piece | None, target: int | None, origin: int | None = None) -> None:
        """Empties `origin` and sets `piece` on `target`. Either may be a pocket's slot."""
        position = self.choices.position.copy()
        if origin is not None:
            _remove(position, origin)
        if piece and target is not None:
            _add(position, piece, target)
        self.edited.emit(position)

    def _type(self, letter: str) -> None:
        if self.state.cursor is None:
            return
        if letter == RUBBER:
            self._place(RUBBER, self.state.cursor)
        elif piece := typed_piece(letter):
            self._place(piece.symbol(), self.state.cursor)

    def _place(self, letter: str, square: chess.Square) -> None:
        """Placing the piece that is already on a square removes it."""
        piece = None if letter == RUBBER else chess.Piece.from_symbol(letter)
        if piece is None or piece == self.state.pieces.get(square):
            self.put(None, None, square)
        else:
            self.put(piece, square)


def _remove(position: chess.Board, square: int) -> None:
    if square not in IN_SLOT:
        position.remove_piece_at(square)
    elif isinstance(position, CrazyhouseBoard):
        piece = IN_SLOT[square]
        if position.pockets[piece.color].count(piece.piece_type):
            position.pockets[piece.color].remove(piece.piece_type)


def _add(position: chess.Board, piece: chess.Piece, square: int) -> None:
    if square not in IN_SLOT:
        position.set_piece_at(square, piece)
    elif isinstance(position, CrazyhouseBoard) and piece in SLOT_OF:
        position.pockets[piece.color].add(piece.piece_type)
