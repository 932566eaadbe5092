"""Everything that the board shows, apart from how it is drawn."""

from dataclasses import dataclass, field
from typing import NamedTuple

import chess
from PyQt6.QtCore import QPointF

from ui.qt.board.marks import VariantMarks
from ui.qt.board.pockets import IN_SLOT


class Shape(NamedTuple):
    """An arrow, or a circle where both squares are the same."""

    origin: chess.Square
    target: chess.Square
    color: str = "green"


class Promotion(NamedTuple):
    """A pawn's move that waits for the choice of a piece."""

    origin: chess.Square
    target: chess.Square
    color: chess.Color
    kinds: tuple[chess.PieceType, ...]

    def choices(self) -> dict[chess.Square, chess.PieceType]:
        """The pieces stand in a column, from the last rank towards the centre."""
        step = -8 if self.color == chess.WHITE else 8
        return {self.target + step * place: kind for place, kind in enumerate(self.kinds)}


@dataclass
class BoardState:
    pieces: dict[chess.Square, chess.Piece] = field(default_factory=dict)
    orientation: chess.Color = chess.WHITE
    last_move: chess.Move | None = None
    check: chess.Square | None = None
    pockets: dict[int, int] = field(default_factory=dict)  # how many pieces, by slot
    marks: VariantMarks = field(default_factory=VariantMarks)

    selected: chess.Square | None = None  # or a slot
    targets: frozenset[chess.Square] = frozenset()
    hover: chess.Square | None = None
    cursor: chess.Square | None = None  # the keyboard's place
    dragged_to: QPointF | None = None  # where the selected piece is held
    premove: chess.Move | None = None
    sent: chess.Move | None = None  # reported, and not yet shown back by a distant server
    premoving: bool = False
    promotion: Promotion | None = None

    shapes: list[Shape] = field(default_factory=list)  # the program's
    drawn: list[Shape] = field(default_factory=list)  # the person's
    sketch: Shape | None = None  # the one being drawn

    def piece_on(self, square: chess.Square) -> chess.Piece | None:
        """Or in that slot."""
        return IN_SLOT[square] if self.pockets.get(square) else self.pieces.get(square)
