"""Notices a file that is UTF-8 only in part, which any one encoding would garble."""

import codecs
import re
from collections.abc import Iterable, Iterator

from knights.text.errors import KnightsError
from knights.text.language import _
from knights.text.printable import printable

_STRAY = re.compile("[\udc80-\udcff]")  # A byte that is not UTF-8, under `surrogateescape`.
_DOUBLE_BYTE = ("gb", "big5", "euc", "cp93", "cp949", "cp950", "shift_jis")
_ENOUGH = 1_000  # Lines of UTF-8, after which a file without a stray byte is spared the counting.
_QUOTED = 30  # Characters on each side of a stray byte.


class MixedEncodingError(KnightsError):
    """`encoding` is that of most of the file. The caller may add how to choose it."""

    def __init__(self, message: str, encoding: str) -> None:
        super().__init__(message)
        self.encoding = encoding


class Utf8Census:
    """Counts the lines that are UTF-8 and those that are not. It chooses no encoding."""

    def __init__(self) -> None:
        self._sound = self._stray = 0
        self._different = 0  # Of the sound lines, as one player's name may fill half of them.
        self._first_sound = self._first_stray = 0
        self._quote = ""

    @property
    def mostly_utf8(self) -> bool:
        return self._sound >= self._stray

    def counted(self, blocks: Iterable[bytes]) -> Iterator[bytes]:
        decoder = codecs.getincrementaldecoder("utf-8")("surrogateescape")
        line = 1
        for block in blocks:
            text = decoder.decode(block)
            ending = "\n" if "\n" in text else "\r"
            if not text.isascii() and (self._sound < _ENOUGH or self._stray or _STRAY.search(text)):
                self._count(text.split(ending), line)
            line += text.count(ending)
            yield block

    def problem(self, name: str, codec: str) -> str:
        """Why the text so far cannot all be read with this codec; empty if it can."""
        if not (self._sound and self._stray) or codec.startswith(("utf-16", "utf-32")):
            return ""
        # By chance, a short name in Chinese, Japanese or Korean is often valid UTF-8.
        if codec.startswith(_DOUBLE_BYTE) and self._different <= self._stray:
            return ""
        message = _(
            "{name} mixes encodings: line {sound:,} is UTF-8, but line {stray:,} is not ({text}). "
            "Correct that line or, if files were joined, use them separately."
        )
        return message.format(
            name=name, sound=self._first_sound, stray=self._first_stray, text=printable(self._quote)
        )

    def _count(self, lines: list[str], first: int) -> None:
        sound = set()
        for number, line in enumerate(lines, first):
            if line.isascii():
                continue
            strays = len(_STRAY.findall(line))
            letters = len(line) - len(line.encode("ascii", "ignore")) - strays
            if letters >= strays:
                sound.add(line)
                self._sound += 1
                self._first_sound = self._first_sound or number
            if stray := _STRAY.search(line):
                self._stray += 1
                if not self._first_stray:
                    around = line[max(0, stray.start() - _QUOTED) : stray.end() + _QUOTED]
                    self._first_stray, self._quote = number, _STRAY.sub("\ufffd", around).strip()
        self._different += len(sound)
