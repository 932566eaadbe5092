"""The lines of a move list and of a player's history."""

from dataclasses import dataclass
from datetime import datetime

from chess import Color

from protocols.fics.wire.messages import Message, ServerTerms


@dataclass(frozen=True, slots=True)
class ListStart(Message):
    """`Movelist for game 463:`"""

    game: int


@dataclass(frozen=True, slots=True)
class ListPlayers(Message):
    """`A (2243) vs. B (2158) --- Sat Jan 23, 14:34 EST 2016`"""

    white: str
    white_rating: int | None
    black: str
    black_rating: int | None
    date: str


@dataclass(frozen=True, slots=True)
class ListTerms(Message):
    """`Rated standard match, initial time: 45 minutes, increment: 45 seconds.`"""

    terms: ServerTerms


@dataclass(frozen=True, slots=True)
class ListHeading(Message):
    """`Move  A   B`, or the dashes under it."""


@dataclass(frozen=True, slots=True)
class ListRow(Message):
    """`  1.  e4      (0:00.000)      e6      (0:00.000)`, with the seconds each move took."""

    number: int
    white: str | None
    white_time: float | None
    black: str | None = None
    black_time: float | None = None


@dataclass(frozen=True, slots=True)
class ListEnd(Message):
    """`      {Still in progress} *`"""

    reason: str
    result: str


@dataclass(frozen=True, slots=True)
class HistoryRow(Message):
    """`66: - 1735 B    0 GuestHKZX     [ bu  3   0] B23 Res Sun Dec  6, 15:50 EST 2015`"""

    number: int
    color: Color  # Of the player whose history it is.
    opponent: str
    date: datetime
