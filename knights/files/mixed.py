"""Notices a file that is UTF-8 only in part, which any one encoding would garble."""

import codecs
import re
from collections.abc import Iterable, Iterator

from knights.text.errors import KnightsError
from knights.text.language import _
from knights.text.printable import printable

# Legacy text is often valid UTF-8 by chance, but then it spells no word in any script.
_WORD = re.compile(
    "[A-Za-z][À-ž][a-z]|[A-Za-z]{2}[À-ž][ -~]|[ -~][À-ž][a-z]{2}|[ -~][–-♟][ -~]|½-½|\ufeff"
    "|[ά-џ\u05d0-\u05ea\u0627-\u064a]{4}|[ก-ჿぁ-鿿가-힣]{3}"
)
_STRAY = re.compile("[\udc80-\udcff]")  # A byte that is not UTF-8, under `surrogateescape`.
_ENOUGH = 1_000  # Lines of UTF-8, after which blocks without a stray byte are not counted.


class MixedEncodingError(KnightsError):
    def __init__(self, name: str, lines: "Utf8Census", detected: str) -> None:
        message = _(
            "{name} mixes encodings: line {sound:,} is UTF-8, but line {stray:,} is not ({text}). "
            "Correct that line or, if files were joined, use them separately."
        )
        super().__init__(
            message.format(name=name, sound=lines.sound, stray=lines.stray, text=lines.quote)
        )
        self.encoding = "UTF-8" if lines.lead >= 0 else detected  # That of most of the file.


class Utf8Census:
    """The first line with a word in UTF-8, and the first with a stray byte. Zero for none."""

    sound = stray = 0
    lead = 0  # Of the lines that are UTF-8 over those that are not.
    quote = ""

    def counted(self, blocks: Iterable[bytes]) -> Iterator[bytes]:
        decoder, first = codecs.getincrementaldecoder("utf-8")("surrogateescape"), 1
        for block in blocks:
            text = decoder.decode(block)
            ending = "\n" if "\n" in text else "\r"
            if not text.isascii() and (
                not self.sound or self.lead < _ENOUGH or _STRAY.search(text)
            ):
                for number, line in enumerate(text.split(ending), first):
                    if not line.isascii():
                        self._count(number, line)
            first += text.count(ending)
            yield block

    def _count(self, number: int, line: str) -> None:
        before, *after = _STRAY.split(line, maxsplit=2)
        self.lead += -1 if after else 1
        if not self.sound and len(after) < 2 and _WORD.search(line):
            self.sound = number
        if after and not self.stray:
            self.stray, self.quote = (
                number,
                printable(f"{before[-30:]}\ufffd{after[0][:30]}".strip()),
            )
