"""What each site's games are turned into, and the note of how far a fetch has come."""

from dataclasses import dataclass, field
from typing import Literal

BATCH_GAMES = 200


@dataclass
class Bookmark:
    """A site's reader moves it on before each batch, and it is saved once that is stored."""

    version: Literal[1] = 1
    # Lichess, which selects by the time at which a game was created:
    reached: int = 0
    at_reached: set[str] = field(default_factory=set)
    unfinished: dict[str, int] = field(default_factory=dict)
    # chess.com, by month:
    whole_months: set[str] = field(default_factory=set)
    etags: dict[str, str] = field(default_factory=dict)
    seen: dict[str, set[str]] = field(default_factory=dict)


@dataclass
class FetchedBatch:
    share: float  # Of the whole fetch, with this batch.
    games: list[str] = field(default_factory=list)  # PGN.
    left_out: int = 0  # Without PGN, or in a variant that Knights does not take from there.
