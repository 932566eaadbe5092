"""A game's moves as one text, by which a repeated game is known. Nothing is replayed: that would
make reading a large match some fifty times slower."""

import re
from collections.abc import Sequence
from hashlib import blake2b
from typing import NamedTuple

from knights.pgn.results import standard_result
from knights.pgn.variations import without_variations
from knights.pgn.write import line_text, move_number

_NOT_PLAY = re.compile(r"\{[^}]*+\}?|;[^\n]*+")
_SAN = re.compile(r"[a-hNBRQKO@][a-h1-8xO=NBRQK@-]++[+#]?")
_PLAIN_CHARACTERS = b"abcdefgh0123456789xNBRQKO@=+#-./ \n"
_MOVE_NUMBER = re.compile(r" (\d{1,9})\Z")


class MainLine(NamedTuple):
    fen: str  # Empty for the usual start.
    moves: str  # With a number before the first and each of White's, and any spacing.
    plies: int

    @classmethod
    def of(cls, fen: str, sans: Sequence[str]) -> "MainLine":
        return cls(fen, line_text(sans, (), _first_ply(fen)), len(sans))

    @classmethod
    def read(cls, fen: str, movetext: str) -> "MainLine":
        return _plain_line(fen, movetext) or cls.of(fen, sans_in(movetext))

    @property
    def digest(self) -> int:
        text = f"{self.fen}:{self.moves}".encode().translate(None, b" \n")
        return int.from_bytes(blake2b(text, digest_size=7).digest())


def sans_in(movetext: str) -> list[str]:
    return _SAN.findall(without_variations(_NOT_PLAY.sub(" ", movetext)))


def _first_ply(fen: str) -> int:
    number = _MOVE_NUMBER.search(fen)
    return 2 * max(int(number[1]) - 1 if number else 0, 0) + (" b " in fen)


def _plain_line(fen: str, movetext: str) -> MainLine | None:
    """Match runners write a line as we keep it, so their comments need only be dropped."""
    text = movetext.encode()  # Bytes are cut up a quarter sooner.
    parts = text.replace(b"}", b"{").split(b"{")
    play = b"".join(parts[::2])
    if len(parts) != 2 * text.count(b"}") + 1 or play.translate(None, _PLAIN_CHARACTERS):
        return None
    words, first_ply = play.decode().rsplit(None, 1), _first_ply(fen)
    if len(words) < 2 or standard_result(words[1]) != words[1]:
        return None
    moves, start = words[0], move_number(first_ply)
    if ("-" in moves and "0-0" in moves) or not moves.startswith(start):
        return None
    later_numbers = moves.count(".", len(start))
    before, _dot, last_moves = moves.rpartition(".")
    plies = len(last_moves.split())
    if later_numbers:
        if before.rsplit(None, 1)[-1] != str(first_ply // 2 + 1 + later_numbers):
            return None
        plies += 2 * later_numbers - first_ply % 2
    return MainLine(fen, moves, plies)
