"""Bytes to text, for every file that a user hands us. One detector call decides the encoding."""

import codecs
import io
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import chain, islice
from math import inf
from pathlib import Path
from typing import IO

from knights.files.archives import ArchiveError, members
from knights.files.mixed import MixedEncodingError, Utf8Census
from knights.text.errors import KnightsError, UsageError
from knights.text.language import _, ngettext

MAX_FILE_BYTES = 16 * 2**20
_BLOCK_BYTES = 2**18
# The detector is slow, and ASCII tells it nothing: it gets the other lines of this many blocks.
_SAMPLE_BLOCKS = 32
_SAMPLE_BYTES = 2**16
_MARKS = {codecs.BOM_UTF8: "UTF-8", codecs.BOM_UTF16_LE: "UTF-16", codecs.BOM_UTF16_BE: "UTF-16"}
# The detector uses the web's names, which mean these wider character sets.
_WIDER = {"gbk": "gb18030", "shift_jis": "cp932", "euc-kr": "cp949", "windows-874": "cp874"}
_WIDE = ("utf-16", "utf-32")
_PAIRED = re.compile(rb"(?:[\0-\x7f]++|[\x81-\xfe][\x40-\x7c\x7e\x80-\xfe])*+")
_MOST_STRAY_ZEROS = 4


class TextFile:
    """An open file, archive or pipe, read once. `encoding` overrides the detector.

    Without one, a file that is UTF-8 only in part raises MixedEncodingError: at its end if most
    of it could be read, and otherwise as soon as that is known. A caller that reads nothing
    but moves and positions need not be `strict`. More than `limit` bytes, once unpacked,
    are refused.
    """

    def __init__(
        self,
        file: IO[bytes],
        name: str,
        encoding: str | None = None,
        *,
        strict: bool = True,
        limit: float = inf,
    ) -> None:
        self.name = name
        self._limit = limit
        self._size = 0
        self._strict = strict
        self._mixed: MixedEncodingError | None = None
        self._file = file
        self._chosen = check_encoding(encoding) if encoding else None
        self._encodings: list[str] = []
        self._replaced = 0

    @property
    def encoding(self) -> str:
        """Of what has been read so far. An archive may have several."""
        return ", ".join(dict.fromkeys(self._encodings)) or "UTF-8"

    @property
    def warning(self) -> str:
        """What could not be read as it was written; empty if all could."""
        mixed = str(self._mixed) if self._mixed and self._chosen else ""
        if not self._replaced:
            return mixed
        replaced = ngettext(
            "{name}: {count:,} character is not valid in {encoding} and was read as �",
            "{name}: {count:,} characters are not valid in {encoding} and were read as �",
            self._replaced,
        ).format(name=self.name, count=self._replaced, encoding=self.encoding)
        return "; ".join(filter(None, (replaced, mixed)))

    def parts(self) -> Iterator[tuple[str, Iterator[str]]]:
        """Each member's name and text, in blocks of bounded size that may end anywhere.

        Lines end in a line feed. Damage raises ArchiveError after the text that precedes it.
        """
        for name, pieces in members(self._file, self.name):
            yield name, self._text(pieces, name)
        if self._mixed and not self._chosen:
            raise self._mixed

    def _text(self, pieces: Iterator[bytes], name: str) -> Iterator[str]:
        damage: list[ArchiveError] = []
        newlines = io.IncrementalNewlineDecoder(None, translate=True)
        blocks, census = self._bounded(_blocks(pieces, damage)), Utf8Census()
        texts = self._decoded(census.counted(blocks) if self._strict else blocks, name)
        for index, text in enumerate(texts):
            if index == 0 and text[:4096].rstrip("\0").count("\0") > _MOST_STRAY_ZEROS:
                message = _("{name} is not text in a known encoding; save it as UTF-8")
                raise KnightsError(message.format(name=name))
            encoding = self._encodings[-1] if self._encodings else "UTF-8"
            if census.sound and census.stray and not codec_of(encoding).startswith(_WIDE):
                self._mixed = MixedEncodingError(name, census, encoding)
                if self._mixed.encoding == "UTF-8" and not self._chosen:
                    raise damage[0] if damage else self._mixed
            # Files joined with `cat` keep each part's byte order mark.
            yield newlines.decode(text.replace("\ufeff", "").replace("\0", ""))
        yield newlines.decode("", final=True)
        if damage:
            raise damage[0]

    def _bounded(self, blocks: Iterator[bytes]) -> Iterator[bytes]:
        for block in blocks:
            self._size += len(block)
            if self._size > self._limit:
                message = _("{name} is too large: the limit is {limit:,} bytes.")
                raise KnightsError(message.format(name=self.name, limit=self._limit))
            yield block

    def _decoded(self, blocks: Iterator[bytes], name: str) -> Iterator[str]:
        encoding = self._chosen
        if encoding is None:
            # A file's first accent may come after a million games.
            for block in blocks:
                if not block.isascii():
                    break
                yield block.decode()
            else:
                return
            ahead = [block, *islice(blocks, _SAMPLE_BLOCKS)]
            encoding, blocks = _detect(b"".join(ahead)), chain(ahead, blocks)
            if not encoding and self._strict:
                message = _(
                    "{name} is not UTF-8, and other encodings are detected only up to Python 3.14. "
                    "Save it as UTF-8, or name its encoding, such as windows-1252."
                )
                raise KnightsError(message.format(name=name))
            encoding = encoding or "windows-1252"  # Moves and positions read alike in any.
        self._encodings.append(encoding)
        codec = codec_of(encoding)
        decoder = codecs.getincrementaldecoder(codec)("replace")
        written = "\ufffd".encode(codec, "ignore")  # The file may have some of its own.
        for block in chain(blocks, [b""]):
            text = decoder.decode(block, final=not block)
            if found := text.count("\ufffd"):
                self._replaced += max(0, found - (block.count(written) if written else 0))
            yield text


def check_encoding(name: str) -> str:
    """The name of an encoding that a user gave, or UsageError."""
    try:
        b"ab".decode(codec_of(name), "replace")
    except (LookupError, ValueError):
        message = _("{name} is not an encoding; write it like utf-8, windows-1251 or gbk")
        raise UsageError(message.format(name=repr(name[:40]))) from None
    return name


def codec_of(encoding: str) -> str:
    """Python's own name for it."""
    return codecs.lookup(_WIDER.get(encoding.lower(), encoding)).name


def read_text(path: Path, limit: int = MAX_FILE_BYTES) -> str:
    """A small file, whole. Lines end in a line feed, and there is no byte order mark."""
    with path.open("rb") as file:
        parts = TextFile(file, str(path), limit=limit).parts()
        return "".join(block for _name, blocks in parts for block in blocks)


def read_lines(path: Path) -> Iterator[str]:
    """The lines of an opening book of any size, without their ends."""
    with path.open("rb") as file:
        for name, blocks in TextFile(file, str(path), strict=False).parts():
            yield from split_lines(blocks, name)


def split_lines(blocks: Iterable[str], name: str) -> Iterator[str]:
    rest = ""
    for block in blocks:
        *lines, rest = (rest + block).split("\n")
        is_too_long = bool(lines) and len(lines[0]) > _BLOCK_BYTES  # It began in an earlier block.
        if not is_too_long:
            yield from lines
        if is_too_long or len(rest) > _BLOCK_BYTES:
            message = _("{name} has a line of over {limit:,} characters.")
            raise KnightsError(message.format(name=name, limit=_BLOCK_BYTES))
    if rest:
        yield rest


def tidy(text: str) -> str:
    """Text from elsewhere, such as the clipboard, as it would come from a file."""
    return text.replace("\r\n", "\n").replace("\r", "\n").replace("\ufeff", "")


def _blocks(pieces: Iterator[bytes], damage: list[ArchiveError]) -> Iterator[bytes]:
    block = bytearray()
    try:
        for piece in pieces:
            block += piece
            if len(block) >= _BLOCK_BYTES:
                yield bytes(block)
                block.clear()
    except ArchiveError as error:
        damage.append(error)
    if block:
        yield bytes(block)


def _detect(data: bytes) -> str | None:
    for mark, encoding in _MARKS.items():  # The detector leaves byte order marks to its caller.
        if data.startswith(mark):
            return encoding
    try:
        from chardetng_py import EncodingDetector  # type: ignore[import-untyped]
    except ModuleNotFoundError:  # It has no wheels for Python 3.15, and no other guesses as well.
        with suppress(UnicodeDecodeError):
            codecs.getincrementaldecoder("utf-8")().decode(data)
            return "UTF-8"
        return None
    detector = EncodingDetector()
    detector.feed(_sample(data), last=False)  # The sample may end within a character.
    return str(detector.guess(tld=None, allow_utf8=True))


def _sample(data: bytes) -> bytes:
    """The lines that are not ASCII.

    For the detector, one lone byte rules out every double-byte encoding. So where nearly all
    lines have their bytes in pairs, the others are left out.
    """
    accented = b"".join(line for line in data.splitlines(keepends=True) if not line.isascii())
    lines = accented[:_SAMPLE_BYTES].splitlines(keepends=True)
    paired = list(filter(_PAIRED.fullmatch, lines))
    return b"".join(paired if len(paired) >= 0.8 * len(lines) else lines)
