"""How a server's lines are put on the wire: line ends, prompts and block mode."""

from collections.abc import Sequence
from enum import IntEnum

LINE_END = "\n\r"
PROMPT = "fics% "
ECHO_OFF = b"\xff\xfb\x01"
ECHO_ON = b"\xff\xfc\x01"


class Code(IntEnum):
    """Block mode's codes for what is not a named command."""

    NONE = 0
    MOVE = 1
    BAD_COMMAND = 512
    BAD_PARAMETERS = 513
    AMBIGUOUS = 514
    NOT_PLAYING = 518
    NO_NUMBER = 519


def plain(lines: Sequence[str]) -> bytes:
    """Lines that a prompt follows. The first starts on a new line, as the last prompt has none."""
    return _encode(LINE_END.join(("", *lines, PROMPT)))


def block(number: int, code: int, lines: Sequence[str]) -> bytes:
    """The reply to a numbered command."""
    text = "".join(line + LINE_END for line in lines)
    return _encode(f"\x15{number}\x16{code}\x16{text}\x17{LINE_END}{PROMPT}")


def unprompted(lines: Sequence[str]) -> bytes:
    """Lines of the login dialogue, whose last is left open for the answer."""
    return _encode(LINE_END + LINE_END.join(lines))


def _encode(text: str) -> bytes:
    return text.encode("ascii", "replace")
