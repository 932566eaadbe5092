"""Where a worker copies the lines to and from its engines: a log file, or standard output."""

import os
import time
from datetime import datetime
from functools import partial
from pathlib import Path

from knights.match.gamefile import GameFile
from knights.text.errors import KnightsError
from protocols.engines.engine import Engine


class DialogueLog:
    """Workers share the file. Each appends whole lines, which name their game."""

    def __init__(self, path: Path | None, echo: bool) -> None:
        self.game = 0  # Zero before the first.
        self.failure: KnightsError | None = None  # It cannot be raised in the middle of a move.
        self._path = path
        self._echo = echo
        self._file: GameFile | None = None
        self._opened = time.monotonic()

    def follow(self, engine: Engine, entrant: int) -> None:
        if self._path:
            try:
                self._file = self._file or GameFile(self._path)
            except OSError as error:
                raise KnightsError(f"{self._path}: {error.strerror}") from error
            engine.tap = engine.error_tap = partial(self._write, engine, entrant)
        elif self._echo:
            engine.tap = partial(self._print, f"{engine.spec.label}({entrant})")

    def close(self) -> None:
        if self._file:
            self._file.close()

    def _write(self, engine: Engine, entrant: int, line: str) -> None:
        assert self._file
        now = datetime.now().isoformat(timespec="microseconds")
        try:
            self._file.append(f"{now} game {self.game} {engine.name}({entrant + 1}) {line}\n")
        except KnightsError as error:
            self.failure = error

    def _print(self, engine: str, line: str) -> None:
        elapsed = (time.monotonic() - self._opened) * 1000
        os.write(1, f"{elapsed:.0f} {line[0]}{engine}:{line[1:]}\n".encode())
