"""Somebody in the lobby (a person, a bot or a house engine), and what they can be told of."""

from dataclasses import dataclass
from enum import Enum, auto

from chess import Color

from knights.game.variant import STANDARD
from knights.lobby.conditions import Conditions
from knights.lobby.keys import NO_KEY, is_personal
from knights.lobby.participant import Participant
from knights.store import StoredGame
from knights.store.server import Adjourned

ANY_RATING = range(10_000)


@dataclass(frozen=True, slots=True)
class LastGame:
    """What a rematch needs to know, without keeping the whole game alive."""

    opponent: str
    conditions: Conditions
    had_white: bool


@dataclass(frozen=True, slots=True)
class Seek:
    number: int
    player: "Player"
    conditions: Conditions
    color: Color | None = None
    manual: bool = False  # Its poster wants to see who answers.
    ratings: range = ANY_RATING  # Of the accounts that may answer.
    rating: int | None = None  # Its poster's.


@dataclass(frozen=True, eq=False)
class Challenge:
    sender: "Player"
    receiver: "Player"
    conditions: Conditions
    color: Color | None  # The sender's.
    resumed: StoredGame | None = None


class ChallengeOutcome(Enum):
    ACCEPTED = auto()
    CROSSED = auto()  # The receiver asked for the same game.
    DECLINED = auto()
    WITHDRAWN = auto()
    LAPSED = auto()


class RoomNews(Enum):
    WAITING = auto()
    WAITING_AS_BLACK = auto()
    OCCUPIED = auto()
    JOINED = auto()
    LEFT = auto()
    YOU_WATCH = auto()
    YOU_LEFT = auto()
    CLOSED = auto()


class Player(Participant):
    """A door subclasses this and overrides the events that its players can be told of."""

    casual = True  # Plays outside tournaments.
    takes_any_challenge = False

    def __init__(self, handle: str, name: str = "", key: str = NO_KEY) -> None:
        super().__init__(handle, name, key)
        self.ready = True  # False while its client is still setting itself up.
        self.last_game: LastGame | None = None
        self.address_key: str | None = None  # For one that has no other key.

    def can_play(self, conditions: Conditions) -> bool:
        """Whether it can be given such a game without being asked."""
        return conditions.variant is STANDARD and not conditions.fen

    def can_be_offered(self, conditions: Conditions) -> bool:
        return self.can_play(conditions)

    def color_in(self, adjourned: Adjourned) -> Color | None:
        """Its own seat in that game, if it has one."""
        for color, handle, key in adjourned.seats():
            is_own = key == self.key if self.computer else is_personal(key)
            if is_own and self.can_return and handle.lower() == self.handle.lower():
                return color
        return None

    def dismiss(self, reason: str) -> None:
        """Hang up. The player has already left the lobby."""

    def on_free(self) -> None:
        """It has entered or finished a game. This event alone may call the lobby."""

    def on_seek(self, seek: Seek) -> None:
        """A seek was posted, perhaps its own."""

    def on_seeks_removed(self, seeks: list[Seek]) -> None:
        """Seeks were taken or withdrawn."""

    def on_challenge(self, challenge: Challenge) -> None:
        """A challenge from it or to it."""

    def on_challenge_ended(self, challenge: Challenge, outcome: ChallengeOutcome) -> None:
        """Comes once for each challenge."""

    def on_room(self, room: str, news: RoomNews, *handles: str) -> None:
        """Something happened in its room, or in one that it asked for."""
