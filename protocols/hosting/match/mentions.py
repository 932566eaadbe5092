"""The files that an engine's programs and settings mention.

No system tells of a file that was read and closed, but the engine has its name from somewhere.
"""

import os
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import islice
from pathlib import Path

from knights.match.filekinds import is_network, is_program

MOST_BYTES = 2**28
_MOST_TEXT = 2**20
MOST_ENTRIES = 5000  # Of one folder.
_DEPTH = 2  # Of the folders within.

_COMPILED = (b"\x7fELF", b"MZ", b"\xcf\xfa\xed\xfe", b"\xca\xfe\xba\xbe")
_COMMENT = re.compile(r'^[ \t]*+(?:(?:#|//|;|REM\b).*|"""(?s:.*?)""")| # .*', re.MULTILINE)
_SUFFIX = re.compile(rb"\.[A-Za-z][A-Za-z0-9]")
_OUTSIDE_PATH = re.compile(r"(?<![\w./\\])(?:[A-Za-z]:|~|\.\.)?(?:[/\\][\w.+-]++)++")
# Debug information names every source file.
_SOURCE = re.compile(r"\.([ch](c|h|pp|xx)?|inc|s|asm|rs|go|zig|cs|d|nim|java|o|obj|pdb|md)$", re.I)


def text_of(file: Path) -> str:
    """A script without its comments, or of a binary what surrounds anything like a suffix."""
    try:
        with file.open("rb") as stream:
            data = stream.read(_MOST_TEXT)
            if not data.startswith(_COMPILED):
                return "" if b"\0" in data else _COMMENT.sub("", data.decode(errors="replace"))
            data += stream.read(MOST_BYTES - len(data))
    except OSError:
        return ""
    dots = (found.start() for found in _SUFFIX.finditer(data))
    passages = (
        data[max(0, dot - 200) : dot].rpartition(b"\0")[2] + data[dot : dot + 16] for dot in dots
    )
    return (b"\0" + b"\0".join(passages)).decode(errors="replace")


def mentioned_files(text: str, folders: Iterable[Path], stem: str) -> Iterator[Path]:
    """Those named in `text`. A program called `stem` may add a suffix to its own name."""
    paths = {os.path.expanduser(path) for path in _OUTSIDE_PATH.findall(text)}
    for folder in folders:
        files = [*_named_within(folder, text, stem, _DEPTH), *(folder / path for path in paths)]
        # A binary names itself, as in its help. A copy of it does not use the next build.
        named = (file for file in files if file.suffix or "\0" not in text)
        yield from (file for file in named if not _SOURCE.search(file.name))


def networks_to_pick(text: str, folders: Iterable[Path]) -> Iterator[Path]:
    """For an engine that looks for any file with a suffix. Lc0 calls that <autodiscover>."""
    for folder in folders:
        for file in entries_of(folder):
            # The suffix must be a string by itself: an embedded network holds any three bytes.
            alone = rf"""[\0"'*]{re.escape(file.suffix)}(?![^\0"'\s])"""
            if is_network(file.name) and ("<autodiscover>" in text or re.search(alone, text)):
                yield file


def entries_of(folder: Path) -> list[Path]:
    with suppress(OSError), os.scandir(folder) as entries:
        return list(map(Path, islice(entries, MOST_ENTRIES)))
    return []


def _named_within(folder: Path, text: str, stem: str, depth: int) -> Iterator[Path]:
    for entry in entries_of(folder):
        is_namesake = entry.stem == stem and entry.suffix and entry.suffix in text
        if not ((is_namesake and not is_program(entry)) or _is_named(entry.name, text)):
            continue
        if not os.path.isdir(entry):
            yield entry
        elif depth:
            yield from _named_within(entry, text, stem, depth - 1)


def _is_named(name: str, text: str) -> bool:
    """A name without a dot, such as `new`, is also a plain word: it must stand as a path does."""
    if "." in name or name not in text:
        return name in text
    word = re.escape(name)
    return bool(re.search(rf"""[/\\]{word}(?![\w.-])|{word}[/\\]|["']{word}["']""", text))
