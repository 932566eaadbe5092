"""Between squares and pixels."""

from dataclasses import dataclass

import chess
from PyQt6.QtCore import QPointF, QRectF


@dataclass(frozen=True)
class Geometry:
    cell: float  # a square's side, in logical pixels
    ratio: float
    orientation: chess.Color

    @classmethod
    def fitting(cls, side: int, ratio: float, orientation: chess.Color) -> "Geometry":
        """Squares are a whole number of device pixels, so that every edge is sharp."""
        return cls(max(1, int(side * ratio) // 8) / ratio, ratio, orientation)

    def whole(self) -> QRectF:
        return QRectF(0, 0, 8 * self.cell, 8 * self.cell)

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
        return self.square(int(point.x() // self.cell), int(point.y() // self.cell))

    def rect(self, square: chess.Square) -> QRectF:
        column, row = self.place(square)
        return QRectF(column * self.cell, row * self.cell, self.cell, self.cell)

    def center(self, square: chess.Square) -> QPointF:
        return self.rect(square).center()

    def around(self, point: QPointF) -> QRectF:
        """A square's worth of pixels, centred on `point`."""
        return QRectF(point.x() - self.cell / 2, point.y() - self.cell / 2, self.cell, self.cell)
