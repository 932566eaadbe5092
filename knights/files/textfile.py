"""Bytes to text, for every file that a user hands us: UTF-8, UTF-16 or Windows-1252."""

import codecs
import io
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import BinaryIO

from knights.text.errors import KnightsError

MAX_FILE_BYTES = 16 * 2**20
_BLOCK_BYTES = 2**18


def read_text(path: Path, limit: int = MAX_FILE_BYTES) -> str:
    """A small file, whole. Lines end in a line feed, and there is no byte order mark."""
    with path.open("rb") as file:
        data = file.read(limit + 1)
    if len(data) > limit:
        raise KnightsError(f"{path} is too large: the limit is {limit:,} bytes.")
    return "".join(stream_text(io.BytesIO(data), str(path)))


def read_lines(path: Path) -> Iterator[str]:
    """The lines of a file of any size, without their ends."""
    with path.open("rb") as file:
        yield from split_lines(stream_text(file, str(path)), str(path))


def split_lines(blocks: Iterable[str], name: str) -> Iterator[str]:
    rest = ""
    for block in blocks:
        *lines, rest = (rest + block).split("\n")
        yield from lines
        if len(rest) > _BLOCK_BYTES:
            raise KnightsError(f"{name} has a line of over {_BLOCK_BYTES:,} characters.")
    if rest:
        yield rest


def tidy(text: str) -> str:
    """Text from elsewhere, such as the clipboard, as it would come from a file."""
    return text.replace("\r\n", "\n").replace("\r", "\n").replace("\ufeff", "")


def stream_text(file: BinaryIO, name: str) -> Iterator[str]:
    """The text in blocks of bounded size, which may end anywhere."""
    newlines = io.IncrementalNewlineDecoder(None, translate=True)
    for text in _decoded_blocks(file, name):
        if "\0" in text:
            raise _not_text(name)
        # Files joined with `cat` keep each part's byte order mark.
        yield newlines.decode(text.replace("\ufeff", ""))
    yield newlines.decode("", final=True)


def _decoded_blocks(file: BinaryIO, name: str) -> Iterator[str]:
    block = file.read(_BLOCK_BYTES)
    if block.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        # Only the first block has the mark that gives the byte order.
        decoder = codecs.getincrementaldecoder("utf_16")("replace")
        while block:
            yield decoder.decode(block)
            block = file.read(_BLOCK_BYTES)
        return
    while block:
        # Each block is judged alone, as a file's first accent may come after a million games.
        yield _decode(block + file.readline(_BLOCK_BYTES), name)
        block = file.read(_BLOCK_BYTES)


def _decode(data: bytes, name: str) -> str:
    if (text := _as_utf8(data)) is not None:
        return text
    # Line by line, as collections are joined from files in different encodings.
    lines = data.splitlines(keepends=True)
    texts = [_as_utf8(line) for line in lines]
    others = [line for line, text in zip(lines, texts, strict=True) if text is None]
    from charset_normalizer import from_bytes  # It would cost every launch 3 MiB.

    # Chess notation is "noise" to the detector, which the threshold would otherwise refuse.
    match = from_bytes(b"".join(others), cp_isolation=["cp1252"], threshold=float("inf")).best()
    if match is None:
        raise _not_text(name)
    rest = io.StringIO(str(match), newline="")  # One character for each byte.
    return "".join(text or rest.read(len(line)) for line, text in zip(lines, texts, strict=True))


def _as_utf8(data: bytes) -> str | None:
    try:
        return data.decode()
    except UnicodeDecodeError:
        return None


def _not_text(name: str) -> KnightsError:
    return KnightsError(
        f"{name} is not text in UTF-8, UTF-16 or Windows-1252. "
        "If it is an archive, unpack it; otherwise save it as UTF-8."
    )
