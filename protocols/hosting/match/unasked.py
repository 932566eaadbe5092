"""Decides which of the files that engines use unasked a match watches.

A book and a log may have any name. So a file whose name does not tell is watched only once its
engine has played two games and left it alone.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import chain
from pathlib import Path

from knights.match.filekinds import is_input
from knights.match.filewatch import FileWatch
from knights.match.manifest import Identity
from protocols.hosting.match.identity import checksums_by_name

TRIAL_GAMES = 2  # What an engine writes as a game ends may come after the game is counted.


class UnaskedFiles:
    def __init__(
        self, watch: FileWatch, found: Sequence[Sequence[Path]], known: Sequence[Identity]
    ) -> None:
        """`found` is by entrant, and so is `known`: what the match watched before it stopped."""
        self._watch = watch
        self._watched: list[list[Path]] = []
        self._on_trial: dict[int, FileWatch] = {}
        self._games: Counter[int] = Counter()
        for entrant, files in enumerate(found):
            names = known[entrant] if entrant < len(known) else {}
            # A cluster's machines may have files that this one lacks.
            here = list(filter(Path.is_file, files))
            self._watched.append([file for file in here if is_input(file) or file.name in names])
            if doubtful := set(here) - set(self._watched[entrant]):
                self._on_trial[entrant] = FileWatch(())
                self._on_trial[entrant].add(doubtful)
        watch.add(self.watched)

    @property
    def watched(self) -> list[Path]:
        return list(chain(*self._watched))

    def checksums(self) -> list[Identity]:
        return [checksums_by_name(files, self._watch.checksums) for files in self._watched]

    def count_game(self, entrant: int) -> list[Path] | None:
        """If this game ends the trial of its files: those that it turned out to write."""
        self._games[entrant] += 1
        if self._games[entrant] < TRIAL_GAMES or entrant not in self._on_trial:
            return None
        trial = self._on_trial.pop(entrant)
        written = sorted(trial.changed())
        left_alone = trial.checksums.keys() - written
        self._watched[entrant] = sorted({*self._watched[entrant], *left_alone})
        self._watch.add(left_alone)
        return written

    @contextmanager
    def engines_quitting(self) -> Iterator[None]:
        """What changes within this is the engines' output too."""
        before = set(self._watch.changed())
        yield
        written = {file for file in set(self._watch.changed()) - before if not is_input(file)}
        self._watched = [[file for file in files if file not in written] for files in self._watched]
