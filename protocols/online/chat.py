"""What people say to each other."""

from dataclasses import dataclass
from enum import StrEnum


class Voice(StrEnum):
    """Whom a remark is for."""

    TELL = "tell"  # One player.
    SAY = "say"  # The opponent.
    CHANNEL = "channel"
    KIBITZ = "kibitz"  # The players and spectators of a game.
    WHISPER = "whisper"  # Its spectators alone.
    SHOUT = "shout"  # Everybody.
    CSHOUT = "cshout"  # Everybody, about chess.
    EMOTE = "emote"  # Everybody, in the third person.
    QTELL = "qtell"  # One player, from a bot that is not named.
    ANNOUNCEMENT = "announcement"  # Everybody, from the staff.


@dataclass(frozen=True, slots=True)
class ChatLine:
    voice: Voice
    name: str
    text: str
    titles: tuple[str, ...] = ()
    channel: int | None = None
    game: int | str | None = None
