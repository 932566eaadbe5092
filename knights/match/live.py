"""A game in progress, as `knights match --json --boards` tells of it."""

from msgspec import Struct


class BestLine(Struct):
    """An engine's latest word on its best line."""

    ply: int  # How many of the game's moves had been played.
    score: int  # For the engine's own side, as in `Thought`.
    depth: int
    nodes: int
    line: str  # As the engine wrote it.


class LiveSide(Struct):
    name: str
    clock: float | None  # Seconds left.
    search: BestLine | None


class LiveGame(Struct):
    number: int
    variant: str
    start: str  # A FEN.
    moves: list[str]  # In UCI's notation.
    white: LiveSide
    black: LiveSide
