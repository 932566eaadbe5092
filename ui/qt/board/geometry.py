"""Between squares and pixels. Where there are pockets, their slots stand right of the board."""

from typing import NamedTuple

import chess
from PyQt6.QtCore import QPointF, QRectF, QSize

from ui.qt.board.pockets import IN_SLOT, slots_downwards

SLOT = 0.78  # squares
WITH_POCKETS = 8.9  # squares across


class Geometry(NamedTuple):
    cell: float  # a square's side, in logical pixels
    ratio: float
    orientation: chess.Color
    pockets: bool = False

    @classmethod
    def fitting(
        cls, room: QSize, ratio: float, orientation: chess.Color, pockets: bool
    ) -> "Geometry":
        """Squares are a whole number of device pixels, so that every edge is sharp."""
        cell = min(room.width() / (WITH_POCKETS if pockets else 8), room.height() / 8)
        return cls(max(1, int(cell * ratio)) / ratio, ratio, orientation, pockets)

    def whole(self) -> QRectF:
        """The 64 squares."""
        return QRectF(0, 0, 8 * self.cell, 8 * self.cell)

    def slots(self) -> list[int]:
        return slots_downwards(self.orientation) if self.pockets else []

    def place(self, square: chess.Square) -> tuple[int, int]:
        """Column and row, from the top left."""
        file, rank = chess.square_file(square), chess.square_rank(square)
        return (file, 7 - rank) if self.orientation == chess.WHITE else (7 - file, rank)

    def square(self, column: int, row: int) -> chess.Square | None:
        if not (0 <= column < 8 and 0 <= row < 8):
            return None
        from_white = chess.square(column, 7 - row)
        return from_white if self.orientation == chess.WHITE else 63 - from_white

    def square_at(self, point: QPointF) -> chess.Square | None:
        """Or the slot."""
        if point.x() >= 8 * self.cell:
            return next((slot for slot in self.slots() if self.rect(slot).contains(point)), None)
        return self.square(int(point.x() // self.cell), int(point.y() // self.cell))

    def beside(self, square: chess.Square, right: int, down: int) -> chess.Square | None:
        """The next square or slot in that direction."""
        step = (SLOT if square in IN_SLOT else 1) * self.cell
        return self.square_at(self.center(square) + QPointF(right * step, down * step))

    def rect(self, square: chess.Square) -> QRectF:
        if square in IN_SLOT:
            place, side = slots_downwards(self.orientation).index(square), SLOT * self.cell
            top = place * side if place < 5 else 8 * self.cell - (10 - place) * side
            return QRectF(WITH_POCKETS * self.cell - side, top, side, side)
        column, row = self.place(square)
        return QRectF(column * self.cell, row * self.cell, self.cell, self.cell)

    def center(self, square: chess.Square) -> QPointF:
        return self.rect(square).center()

    def around(self, point: QPointF, squares: float = 1) -> QRectF:
        """So many squares across, centred on `point`."""
        side = squares * self.cell
        return QRectF(point.x() - side / 2, point.y() - side / 2, side, side)
