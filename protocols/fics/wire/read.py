"""Turns one whole line from a server into its message."""

import re

from protocols.fics.wire import (  # noqa: F401 (they fill TABLE)
    read_extensions,
    read_games,
    read_offers,
    read_session,
)
from protocols.fics.wire.messages import Message, Text
from protocols.fics.wire.patterns import (
    ANY_NUMBER,
    ANY_WORD,
    NAME,
    NUMBER,
    RATING,
    TABLE,
    TITLES,
    optional_number,
    rating,
    titles,
)
from protocols.fics.wire.talk import Chat
from protocols.online.chat import Voice

_VOICES = {
    "tells you": Voice.TELL,
    "says": Voice.SAY,
    "kibitzes": Voice.KIBITZ,
    "whispers": Voice.WHISPER,
    "shouts": Voice.SHOUT,
    "c-shouts": Voice.CSHOUT,
}
_CHAT = re.compile(
    rf"({NAME})({TITLES})(?:\(({NUMBER})\)"
    rf"|(?:\(({RATING})\))?(?:\[({NUMBER})\])? ({'|'.join(_VOICES)})): ?(.*)",
    re.ASCII | re.DOTALL,
)


def read_line(line: str) -> Message:
    """The line must be whole: unwrapped, and without its prompt.

    Chat is recognised first and every pattern starts at the start of the line, so nothing that a
    person types can be taken for the server's own words.
    """
    if line[:1] != "<" and (chat := _CHAT.match(line)):
        name, marks, channel, strength, game, verb, text = chat.groups()
        return Chat(
            _VOICES[verb] if verb else Voice.CHANNEL,
            name,
            text,
            titles(marks),
            optional_number(channel),
            optional_number(game),
            rating(strength),
        )
    if line.startswith(":"):
        return Chat(Voice.QTELL, "", line[1:])
    words = line.strip(" ")
    first = words.partition(" ")[0]
    return (
        _first_match(first, words)
        or _first_match(ANY_NUMBER if first[:1].isdigit() else ANY_WORD, words)
        or Text(line)
    )


def _first_match(key: str, words: str) -> Message | None:
    for pattern, build in TABLE.get(key, ()):
        if found := pattern.fullmatch(words):
            return build(found)
    return None
