"""The lines that only a Knights server sends. Those that any client gets are sentences too."""

from dataclasses import dataclass, field
from enum import Enum

from knights.lobby.news import News
from protocols.fics.wire.messages import Message


@dataclass(frozen=True, slots=True)
class RejoinCode(Message):
    """`Your rejoin code is CODE. Type it as the password to come back as NAME.`"""

    name: str
    code: str = field(repr=False)  # Letters, digits and dashes.


@dataclass(frozen=True, slots=True)
class PlayerDropped(Message):
    """`Game 7: NAME has lost the connection, and has 60 seconds to come back.`"""

    game: int
    name: str
    seconds: int


@dataclass(frozen=True, slots=True)
class PlayerBack(Message):
    """`Game 7: NAME is back.`"""

    game: int
    name: str


@dataclass(frozen=True, slots=True)
class ClubRecord(Message):
    """`<kn> ["member","Zoe","Zo\\u00eb"]`, after `iset knights 1` alone."""

    record: News


@dataclass(frozen=True, slots=True)
class RatingChange(Message):
    """`Game 7: The rating of NAME goes from 1500 to 1662.`"""

    game: int
    name: str
    before: int
    after: int


class RoomEvent(Enum):
    """Each value is the wire's sentence, whose places take `RoomNotice.names` and then the room."""

    WAITING = "{0} is waiting for an opponent, and will have White."
    WAITING_AS_BLACK = "{0} is waiting for an opponent, and will have Black."
    OCCUPIED = 'It is occupied by {0} and {1}. Type "watch {room}" to watch.'
    JOINED = "{0} has joined."
    LEFT = "{0} has left."
    YOU_WATCH = "You are watching."
    YOU_LEFT = "You have left."
    CLOSED = "It is empty, and has closed."


@dataclass(frozen=True, slots=True)
class RoomNotice(Message):
    """`Room friends: NAME has joined.`"""

    room: str
    event: RoomEvent
    names: tuple[str, ...] = ()
