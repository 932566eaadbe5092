"""How the pieces get from one position to the next."""

from collections.abc import Mapping
from dataclasses import dataclass, field

import chess

Pieces = Mapping[chess.Square, chess.Piece]


@dataclass
class Motion:
    slides: dict[chess.Square, chess.Square] = field(default_factory=dict)  # target: origin
    fading: dict[chess.Square, chess.Piece] = field(default_factory=dict)
    exploding: bool = False
    progress: float = 0.0


def plan(before: Pieces, after: Pieces) -> Motion:
    """A piece that appears comes from the nearest like piece that left. The rest fade."""
    left = {square: piece for square, piece in before.items() if after.get(square) != piece}
    slides = {}
    for square, piece in after.items():
        if before.get(square) == piece:
            continue
        alike = [origin for origin, gone in left.items() if gone == piece]
        if alike:
            _, origin = min((chess.square_distance(each, square), each) for each in alike)
            slides[square] = origin
            del left[origin]
    return Motion(slides, left)
