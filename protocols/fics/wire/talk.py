"""The lines that carry what people say."""

from dataclasses import dataclass

from protocols.fics.wire.messages import Message
from protocols.online.chat import Voice


@dataclass(frozen=True, slots=True)
class Chat(Message):
    """`NAME(U) tells you: text`, `NAME(53): text`, `NAME( 958)[235] kibitzes: text` and such."""

    voice: Voice
    name: str
    text: str
    titles: tuple[str, ...] = ()
    channel: int | None = None
    game: int | None = None
    rating: int | None = None


@dataclass(frozen=True, slots=True)
class Told(Message):
    """`(told NAME)`"""

    name: str


@dataclass(frozen=True, slots=True)
class Presence(Message):
    """`[NAME has connected.]` or `Notification: NAME has arrived.`"""

    name: str
    state: str  # connected, disconnected, arrived or departed
