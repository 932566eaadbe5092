"""A file that a match appends to, which a full disk never leaves with half an entry."""

import os
from contextlib import suppress
from pathlib import Path
from typing import BinaryIO

from knights.text.errors import KnightsError
from knights.text.language import _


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
            raise KnightsError(
                _("Cannot write to {path}: {cause}.").format(path=self.path, cause=error.strerror)
            ) from error

    def close(self) -> None:
        with self._file, suppress(OSError):  # A pipe or a terminal cannot be synced.
            os.fsync(self._file.fileno())
