"""What importing puzzles and importing a repertoire share."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import IO

from knights.files.textfile import TextFile
from knights.text.errors import KnightsError
from knights.text.language import _
from knights.text.printable import printable

PROBLEMS_KEPT = 20


@dataclass
class DeckImport:
    """How far an import has come."""

    name: str
    deck: int | None = None  # It is made with the first exercise.
    found: int = 0
    added: int = 0
    skipped: int = 0
    share: float = 0.0
    problems: list[str] = field(default_factory=list)  # The first few.

    def skip(self, problem: str) -> None:
        self.skipped += 1
        if len(self.problems) < PROBLEMS_KEPT:
            self.problems.append(problem)


def deck_name(path: Path) -> str:
    return printable(path.name.encode(errors="replace").decode())


def deck_source(path: Path) -> str:
    return path.resolve().as_uri()


class BoundedText(TextFile):
    """Refuses to unpack more than `limit` characters."""

    def __init__(self, file: IO[bytes], name: str, limit: int) -> None:
        super().__init__(file, name)
        self.limit = limit

    def parts(self) -> Iterator[tuple[str, Iterator[str]]]:
        left = self.limit

        def counted(blocks: Iterator[str]) -> Iterator[str]:
            nonlocal left
            for block in blocks:
                if (left := left - len(block)) < 0:
                    message = _("{name} is too large: the limit is {limit:,} bytes.")
                    raise KnightsError(message.format(name=self.name, limit=self.limit))
                yield block

        return ((name, counted(blocks)) for name, blocks in super().parts())
