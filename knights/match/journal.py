"""A match's PGN file is its journal: a game is done exactly when it is whole in that file.

There is no second record that could disagree with it after a kill. Beside it lies only a note of
the settings, written once before the first game, against which a resumed run is checked.
"""

import os
import re
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import Any, BinaryIO

from filelock import FileLock, Timeout

from knights.match.fixture import Played
from knights.match.manifest import Note, note_path, note_text, read_note, settings_of
from knights.match.read_pgn import read_history
from knights.match.settings.config import MatchConfig
from knights.pgn.split import MAX_GAME_CHARACTERS, read_games
from knights.text.errors import KnightsError, UsageError

_GAME_END = re.compile(rb"\}\s(?:1-0|0-1|1/2-1/2)")  # A comment with the reason closes each game.
_FOREIGN = re.compile(rb"\n\[Event |\n[^\[\n]*(?:1-0|0-1|1/2-1/2|\*)\Z")
_DYING_SECONDS = 1.0  # A killed run's workers hold its lock until they notice.


class GameFile:
    """Appends whole games or nothing."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._file: BinaryIO = path.open("ab", buffering=0)

    def append(self, text: str) -> None:
        data = memoryview(text.encode())
        size = os.fstat(self._file.fileno()).st_size
        try:
            while data:
                data = data[self._file.write(data) :]
        except OSError as error:
            with suppress(OSError):
                self._file.truncate(size)
            raise KnightsError(f"Cannot write to {self.path}: {error.strerror}.") from error

    def close(self) -> None:
        with self._file, suppress(OSError):  # A pipe or a terminal cannot be synced.
            os.fsync(self._file.fileno())


class Journal:
    """Holds the PGN file against other runs from its creation until `close`."""

    def __init__(self, path: Path, resume: bool) -> None:
        self.path = path
        self._note = note_path(path)
        self._open = ExitStack()
        self._games: GameFile | None = None
        if not path.parent.is_dir():
            raise KnightsError(f"Cannot write {path}: there is no folder {path.parent}.")
        if path.exists() and not path.is_file():
            raise UsageError(f"{path} is not an ordinary file, which --pgn needs.")
        self._lock()
        try:
            self._saved = self._recall(resume)
        except BaseException:
            self.close()
            raise

    @property
    def seed(self) -> int | None:
        """The seed of the match that is being resumed."""
        return self._saved.seed if self._saved else None

    def begin(self, setup: MatchConfig, programs: list[Path | None]) -> list[Played]:
        """Note or check the settings, and return the games that are already done."""
        settings = settings_of(setup, programs)
        done: list[Played] = []
        if self._saved:
            self._compare(self._saved, settings)
            self._drop_torn_game()
            done = self._read([entrant.name for entrant in setup.entrants])
        else:
            self._write_note(settings)
        self._games = GameFile(self.path)
        self._open.callback(self._games.close)
        return done

    def append(self, text: str) -> None:
        assert self._games
        self._games.append(text)

    def close(self) -> None:
        self._open.close()

    def _lock(self) -> None:
        path = self.path.with_name(f".{self.path.name}.lock")
        try:
            self._open.enter_context(FileLock(path, timeout=_DYING_SECONDS))
        except Timeout:
            raise KnightsError(f"Another match is writing to {self.path}.") from None
        except OSError as error:
            raise KnightsError(f"Cannot write {self.path}: {error.strerror}.") from error
        self._open.callback(_remove, path)

    def _recall(self, resume: bool) -> Note | None:
        if not self.path.exists() or not self.path.stat().st_size:
            return None
        if not resume:
            raise KnightsError(
                f"{self.path} already exists. Add --resume to go on with its match, "
                "or name another file."
            )
        if not self._note.exists():
            raise KnightsError(
                f"Cannot resume {self.path}: its settings, {self._note}, are missing."
            )
        return read_note(self._note)

    def _write_note(self, settings: dict[str, Any]) -> None:
        """A note counts only once the PGN has a game, so one that a kill tears does no harm."""
        self._note.unlink(missing_ok=True)
        note = GameFile(self._note)
        try:
            note.append(note_text(settings))
        finally:
            note.close()

    def _compare(self, saved: Note, settings: dict[str, Any]) -> None:
        if changes := saved.changes(settings):
            listed = "\n".join(changes[:10])
            raise KnightsError(f"Cannot resume {self.path} with other settings:\n{listed}")

    def _drop_torn_game(self) -> None:
        with self.path.open("r+b") as file:
            start = file.seek(max(0, self.path.stat().st_size - MAX_GAME_CHARACTERS))
            tail = file.read()
            whole = max((end.end() for end in _GAME_END.finditer(tail)), default=0)
            if tail[whole:] == b"\n\n":
                return
            # A power cut can leave zeros. Anything but the start of one game is somebody's edit.
            torn = tail[whole:].strip(b"\0 \r\n")
            is_torn = b'[Event "'.startswith(torn[:8]) and not _FOREIGN.search(torn)
            if not is_torn or (start and not whole):
                raise KnightsError(f"Cannot resume {self.path}: another program changed its end.")
            file.truncate(file.seek(start + whole))
            if whole:
                file.write(b"\n\n")

    def _read(self, names: list[str]) -> list[Played]:
        history = read_history(read_games(self.path), names)
        numbers = {played.fixture.number for played in history.games} - {0}
        if history.names != names or history.unfinished or len(numbers) != len(history.games):
            raise KnightsError(f"Cannot resume {self.path}: it holds games of another match.")
        return history.games


def _remove(path: Path) -> None:
    with suppress(OSError):
        path.unlink()
