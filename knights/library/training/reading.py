"""What importing puzzles and importing a repertoire share."""

from dataclasses import dataclass, field
from pathlib import Path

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
