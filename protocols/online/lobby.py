"""What there is to play and to watch on a service, as plain records."""

from dataclasses import dataclass, field

from chess import Color

from knights.game.variant import STANDARD, Variant

MOST_TIME = 999  # Minutes, and seconds of increment.

Id = int | str
"""A service's own name for a seek or a game."""


@dataclass(frozen=True, slots=True)
class Wish:
    """The game that a seek or a challenge of ours asks for."""

    minutes: float = 5
    increment: int = 3
    rated: bool = False
    color: Color | None = None
    variant: Variant = STANDARD
    days: int = 0  # For each move of a correspondence game, in place of the clock.


@dataclass(frozen=True, slots=True)
class OnlineTerms:
    """An untimed game has no minutes, increment or days."""

    minutes: float
    increment: int
    rated: bool
    variant: Variant | None  # None where Knights does not play it.
    category: str  # The service's own word, such as "blitz" or "crazyhouse".
    days: int = 0
    from_position: bool = False  # Not from the usual start.


@dataclass(slots=True, unsafe_hash=True)  # Never changed, but a frozen one is slower to make.
class OnlineSeek:
    id: Id
    name: str
    rating: int | None
    terms: OnlineTerms
    color: Color | None = None  # The seeker's.
    computer: bool = False
    own: bool = False


@dataclass(eq=False)
class OnlineChallenge:
    name: str  # The other player's.
    rating: int | None
    incoming: bool
    terms: OnlineTerms
    color: Color | None = None  # Ours.
    adjourned: bool = False
    answered: bool = False  # By us. The service has yet to show the outcome.
    reason: str = ""  # Why it has ended, in the service's words.


@dataclass(frozen=True, slots=True)
class GameInProgress:
    id: Id
    white: str
    white_rating: int | None
    black: str
    black_rating: int | None
    terms: OnlineTerms


@dataclass
class OwnGame:
    """A game of ours in progress, whether or not its board is open."""

    id: Id
    opponent: str
    rating: int | None
    variant: Variant | None
    correspondence: bool
    our_turn: bool = False  # When it was last listed or left.


@dataclass
class OnlineLobby:
    seeks: dict[Id, OnlineSeek] = field(default_factory=dict)  # Ours alone, without `SEEK_LIST`.
    games: dict[Id, GameInProgress] = field(default_factory=dict)  # As of `list_games`.
    stored: list[str] = field(default_factory=list)  # Our opponents in adjourned games.
    ours: dict[Id, OwnGame] = field(default_factory=dict)  # With `SEVERAL_GAMES`.
