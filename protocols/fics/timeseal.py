"""Timeseal: commands stamped with the client's time, so that lag is not charged to its clock.

This is obfuscation, not encryption: it hides no password from anyone who knows the scheme.
"""

from dataclasses import dataclass
from itertools import cycle

KEY = b"Timestamp (FICS) v1.0 - programmed by Henrik Gram."
STAMP_MODULUS = 10_000_000
"""Stamps are milliseconds, and wrap around at this number."""

GREETINGS = {1: b"TIMESTAMP|", 2: b"TIMESEAL2|"}
"""How the first sealed line begins in each version; a user and a system name follow."""
PINGS = {1: b"[G]\n\r", 2: b"[G]\0"}
PONG = b"\x029"

_BLOCK = 12
_STAMP_START, _STAMP_END = b"\x18", b"\x19"


@dataclass(frozen=True, slots=True)
class Stamped:
    text: bytes
    milliseconds: int


def greeting(version: int) -> bytes:
    """The text of a client's first line. It names the program, never the user or the system."""
    return GREETINGS[version] + b"knights|python|"


def seal(text: bytes, milliseconds: int) -> bytes:
    """The bytes to send for one command, line end included."""
    plain = bytearray(text + _STAMP_START + b"%d" % (milliseconds % STAMP_MODULUS) + _STAMP_END)
    plain += b"1" * (-len(plain) % _BLOCK)
    _shuffle(plain)
    sealed = bytes(((byte | 0x80) ^ key) - 32 for byte, key in zip(plain, cycle(KEY)))
    return sealed + b"\x80\n"


def unseal(line: bytes) -> Stamped | None:
    """Open a line given without its line end. None if it is plain text, or damaged."""
    if len(line) % _BLOCK != 1 or not 0 <= line[-1] - 0x80 < len(KEY):
        return None
    offset = line[-1] - 0x80
    keys = cycle(KEY[offset:] + KEY[:offset])
    plain = bytearray(
        ((byte + 32) ^ key) & 0x7F for byte, key in zip(line[:-1], keys, strict=False)
    )
    _shuffle(plain)
    text, _, rest = plain.partition(_STAMP_START)
    stamp, closed, _ = rest.partition(_STAMP_END)
    if not closed or not stamp.isdigit() or len(stamp) > 20:
        return None
    return Stamped(bytes(text), int(stamp))


def _shuffle(data: bytearray) -> None:
    """Swap three pairs in every block. Doing it twice restores the order."""
    for low, high in ((0, 11), (2, 9), (4, 7)):
        data[low::_BLOCK], data[high::_BLOCK] = data[high::_BLOCK], data[low::_BLOCK]
