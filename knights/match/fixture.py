"""A game of a match: as it is scheduled, and what the results need of it once it is played."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class ScheduledGame:
    number: int  # From 1, and the same whenever the match is run or resumed.
    round: int
    white: int  # Players are places in the list of entrants.
    black: int
    opening: int = 0  # A place in the book's order of play.
    pair: int | None = None  # Shared by two games with one opening and swapped colours.


@dataclass(frozen=True, slots=True)
class Played:
    fixture: ScheduledGame
    result: str  # 1-0, 0-1 or 1/2-1/2
    reason: str  # In cutechess-cli's words, such as "White mates".
    plies: int
    digest: int  # Of the first position and the moves.

    @property
    def white_halves(self) -> int:
        """White's score in half points."""
        return {"1-0": 2, "0-1": 0}.get(self.result, 1)
