"""python-chess's piece drawings, as pixmaps of exactly the size at which they are shown."""

from functools import lru_cache

import chess.svg
from PyQt6.QtGui import QPixmap

from ui.qt.icons import render_svg


@lru_cache(maxsize=64)
def piece_pixmap(symbol: str, size: float, ratio: float) -> QPixmap:
    return render_svg(chess.svg.PIECES[symbol], chess.svg.SQUARE_SIZE, size, ratio)
