"""Notices when a file that an engine is made of changes. A changed engine is another engine."""

import os
import zlib
from collections.abc import Iterable, Iterator
from pathlib import Path

from knights.text.errors import KnightsError
from knights.text.language import _

Stamp = tuple[int, int, int, int] | None  # None for a missing file.


def checksum(path: Path) -> str:
    total = 0
    with path.open("rb") as file:
        while block := file.read(2**20):
            total = zlib.crc32(block, total)
    return f"{total:08x}"


class FileWatch:
    """Make it before the engines start, and `read` while they do."""

    def __init__(self, files: Iterable[Path]) -> None:
        self.checksums: dict[Path, str] = {}
        self._stamps = {file: _stamp(file) for file in files}

    def read(self) -> None:
        checksums = {file: checksum(file) for file in self._stamps}
        self.check()  # With no checksums yet, any touch since the start counts.
        self.checksums = checksums

    def add(self, files: Iterable[Path]) -> None:
        """Files that came to light once the engines had started."""
        for file in files:
            if file not in self._stamps and (stamp := _stamp(file)):
                self.checksums[file] = checksum(file)
                self._stamps[file] = stamp

    def changed(self) -> Iterator[Path]:
        """A file that was only touched, or rebuilt the same, has not changed."""
        for file, known in self._stamps.items():
            stamp = _stamp(file)
            if stamp == known:
                continue
            if stamp and checksum(file) == self.checksums.get(file):
                self._stamps[file] = stamp
            else:
                yield file

    def check(self) -> None:
        """Raises `KnightsError` if a file has changed."""
        if file := next(self.changed(), None):
            raise KnightsError(
                _(
                    "{file} changed during the match, which stops here. No game that ended "
                    "after the change is counted. Restore the file to resume, or begin anew."
                ).format(file=file)
            )


def _stamp(file: Path) -> Stamp:
    try:
        status = os.stat(file)
    except OSError:
        return None
    return status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns
