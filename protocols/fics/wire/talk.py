"""The lines that carry what people say."""

from dataclasses import dataclass
from enum import StrEnum

from protocols.fics.wire.messages import Message


class Voice(StrEnum):
    TELL = "tell"  # NAME(U) tells you: text
    SAY = "say"  # NAME(U)[386] says: text
    CHANNEL = "channel"  # NAME(U)(53): text
    KIBITZ = "kibitz"  # NAME(C)( 958)[235] kibitzes: text
    WHISPER = "whisper"
    SHOUT = "shout"
    CSHOUT = "cshout"
    EMOTE = "emote"  # --> NAME text
    QTELL = "qtell"  # :text, from a bot that is not named
    ANNOUNCEMENT = "announcement"  # **ANNOUNCEMENT** from NAME: text


@dataclass(frozen=True, slots=True)
class Chat(Message):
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
