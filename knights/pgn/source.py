"""Reads whatever a person hands over: PGN, or lines of FEN or EPD, each as a game without moves."""

import re
from collections.abc import Iterable, Iterator
from itertools import chain

from knights.files.textfile import TextFile, split_lines, tidy
from knights.pgn.positions import looks_like_position
from knights.pgn.split import RawGame, split_blocks

_REMARKS = re.compile(r"(?:\s*+[#;].*+)*+")
_NAME = re.compile(r'\bid\s+"([^"]*)"')
_AFTER_POSITION = re.compile(r'\S++(?:\s++[^\s;]++){3}(?:\s++\d++(?![^\s;"])){0,2}[\s;]*+(.*)')
_OPERATION = re.compile(r'\s*+([^\s;]++)\s*+((?:"[^"]*+"|[^;])*+)')
_IN_OTHER_TAGS = re.compile(r'(?:(?:id\s++"[^"]*+"|(?:hmvc|fmvn)\s++\d++)[\s;]*+)*+"?')
_SOLUTIONS = {"bm": "Best move: {}", "am": "Avoid: {}", "pv": "Line: {}", "dm": "Mate in {}"}


def stream_games_or_positions(file: TextFile) -> Iterator[RawGame]:
    for name, blocks in file.parts():
        yield from _read(blocks, name)


def split_games_or_positions(text: str, source: str = "") -> Iterator[RawGame]:
    return _read(iter([tidy(text)]), source)


def _read(blocks: Iterator[str], source: str) -> Iterator[RawGame]:
    first = next(blocks, "")
    read = _positions if looks_like_position(_REMARKS.sub("", first, count=1)) else split_blocks
    yield from read(chain([first], blocks), source)


def _positions(blocks: Iterable[str], source: str) -> Iterator[RawGame]:
    number = 0
    for line_number, line in enumerate(split_lines(blocks, source), 1):
        if not _REMARKS.fullmatch(line.strip()):
            number += 1
            name = _NAME.search(line)
            tags = {"Event": name[1] if name else "Position", "FEN": line.strip()}
            game = RawGame(tags, "*", source, number, line_number, line_number)
            after = _AFTER_POSITION.match(line.strip())
            if after and not _IN_OTHER_TAGS.fullmatch(after[1]):
                game.add_tag("EPDOperations", after[1])
                game.preface = tuple(_in_words(after[1]))
            yield game


def _in_words(operations: str) -> Iterator[str]:
    """The solutions and notes, for people. They become PGN, so they stay English."""
    for code, value in _OPERATION.findall(operations):
        if code in _SOLUTIONS:
            yield _SOLUTIONS[code].format(value)
        elif re.fullmatch(r"c\d", code):
            yield value.strip('" ')
