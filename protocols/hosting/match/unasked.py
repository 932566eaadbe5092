"""Watches the files that engines use unasked.

No system tells who wrote a file, and a book and an engine's own notes may have any name. So only a
change in what is surely an input stops the match. A change in any other file gets a notice.
"""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import chain
from math import inf
from pathlib import Path

from knights.match.filekinds import is_network, is_program
from knights.match.filewatch import FileWatch
from knights.match.manifest import Identity
from protocols.hosting.match.identity import checksums_by_name


class UnaskedFiles:
    def __init__(self, watch: FileWatch, found: Sequence[dict[Path, bool]], since: float) -> None:
        """`found` is by entrant. `since` is when the match was last known to be as it began."""
        self._watch = watch
        self._since = since
        # A cluster's machines may have files that this one lacks.
        here = [{file: sure for file, sure in each.items() if file.is_file()} for each in found]
        self._inputs = [[file for file, sure in each.items() if sure] for each in here]
        watch.add(self.inputs)
        self._doubtful = sorted(set(chain(*here)) - watch.checksums.keys())

    @property
    def inputs(self) -> list[Path]:
        return list(chain(*self._inputs))

    def checksums(self) -> list[Identity]:
        return [checksums_by_name(files, self._watch.checksums) for files in self._inputs]

    def newly_changed(self) -> Iterator[Path]:
        """The other files, each once."""
        for file in self._doubtful.copy():
            if _changed_at(file) > self._since:
                self._doubtful.remove(file)
                yield file

    @contextmanager
    def engines_quitting(self) -> Iterator[None]:
        """Settings that an engine saves as it quits must not keep the match from resuming."""
        before = set(self._watch.changed())
        yield
        written = set(self._watch.changed()) - before
        saved = {file for file in written if not (is_program(file) or is_network(file.name))}
        self._inputs = [[file for file in files if file not in saved] for files in self._inputs]


def _changed_at(file: Path) -> float:
    """An older file that was moved into its place shows in the ctime alone."""
    try:
        status = file.stat()
    except OSError:
        return inf
    return max(status.st_mtime, status.st_ctime)
