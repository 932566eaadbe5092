"""One game of chess: its terms, variant, moves, clock and result."""

from knights.game.game import Game, Ply, Terms

__all__ = ["Game", "Ply", "Terms"]
