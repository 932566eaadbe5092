"""A match's PGN file is its journal: a game is done exactly when it is whole in that file.

There is no second record that could disagree with it after a kill. Beside it lies only a manifest
of the settings, written before the first game, against which a resumed run is checked.
"""

import re
from collections.abc import Iterable, Sequence
from contextlib import ExitStack, suppress
from pathlib import Path

from filelock import FileLock, Timeout
from msgspec.structs import replace

from knights.files.replace import replacing
from knights.match.changes import extents_before, forbidden_changes, growth_lines
from knights.match.fixture import Played
from knights.match.gamefile import GameFile
from knights.match.manifest import (
    Extent,
    Identity,
    Manifest,
    Origin,
    manifest_of,
    manifest_path,
    manifest_to_resume,
    portable_folder,
)
from knights.match.settings.config import MatchConfig
from knights.match.trust import mark_as_own
from knights.text.errors import KnightsError, UsageError
from knights.text.language import _

_GAME_END = re.compile(rb"\}\s(?:1-0|0-1|1/2-1/2)")  # A comment with the reason closes each game.
_FOREIGN = re.compile(rb"\n\[Event |\n[^\[\n]*(?:1-0|0-1|1/2-1/2|\*)\Z")
_DYING_SECONDS = 1.0  # A killed run's workers hold its lock until they notice.


class Journal:
    """Holds the PGN file against other runs from its creation until `close`."""

    def __init__(self, path: Path, resume: bool) -> None:
        self.path = path
        self._manifest = manifest_path(path)
        self._open = ExitStack()
        self._games: GameFile | None = None
        self.earlier: list[Extent] = []  # Known after `begin`.
        self.growth: list[str] = []  # How `begin` found it to have grown, in words.
        if not path.parent.is_dir():
            raise KnightsError(
                _("Cannot write {path}: there is no folder {folder}.").format(
                    path=path, folder=path.parent
                )
            )
        if path.exists() and not path.is_file():
            raise UsageError(
                _("{path} is not an ordinary file, which --pgn needs.").format(path=path)
            )
        self._lock()
        try:
            self.saved = self._recall(resume)  # None for a new match.
        except BaseException:
            self.close()
            raise

    @property
    def seed(self) -> int | None:
        """The seed of the match that is being resumed."""
        return self.saved.openings.seed if self.saved else None

    @property
    def last_written(self) -> float | None:
        """When the match that is being resumed recorded its last game. Ask before `begin`."""
        return self.path.stat().st_mtime if self.saved else None

    def names_to_keep(self, engines: int) -> list[str]:
        """In a widened field the earlier engines keep their names, though a namesake has joined."""
        saved = self.saved
        return saved.names if saved and engines > saved.first_field else []

    def begin(
        self,
        config: MatchConfig,
        identities: Sequence[Identity],
        typed: Iterable[Identity] = (),
        origin: Origin | None = None,
        loaded: Sequence[Identity] = (),
    ) -> list[Played]:
        """Write or check the manifest, and return the games that are already done.

        `typed` are the engines as a version 1 manifest knows them. It is upgraded once they agree.
        """
        portable = config.with_syzygy(lambda folder: portable_folder(folder, self.path))
        manifest, saved = manifest_of(portable, identities), self.saved
        manifest.origin = origin
        for record, files in zip(manifest.engines, loaded, strict=False):
            record.loaded = files
        done: list[Played] = []
        if saved:
            self._compare(
                saved, manifest_of(config, list(typed)) if saved.version == 1 else manifest
            )
            for before, record in zip(saved.engines, manifest.engines, strict=False):
                record.has_version_1_level = before.has_version_1_level
            self._drop_torn_game()
            done = self._read(manifest.names)
            self.earlier = manifest.earlier = extents_before(saved, manifest)
            self.growth = growth_lines(saved, manifest)
        self._present = manifest
        self._save(manifest, saved)
        self._games = GameFile(self.path)
        self._open.callback(self._games.close)
        return done

    def append(self, text: str) -> None:
        assert self._games
        self._games.append(text)

    def note_loaded(self, loaded: Sequence[Identity]) -> None:
        """The files that the engines use unasked, as they are known after `begin`."""
        before = self._present
        pairs = zip(before.engines, loaded, strict=True)
        engines = [replace(record, loaded=files) for record, files in pairs]
        self._present = replace(before, engines=engines)
        self._save(self._present, before)

    def close(self) -> None:
        self._open.close()

    def _save(self, manifest: Manifest, before: Manifest | None) -> None:
        if manifest.origin:
            mark_as_own(manifest)
        if manifest != before:
            with replacing(self._manifest) as file:
                file.write(manifest.text().encode())

    def _lock(self) -> None:
        path = self.path.with_name(f".{self.path.name}.lock")
        try:
            self._open.enter_context(FileLock(path, timeout=_DYING_SECONDS))
        except Timeout:
            raise KnightsError(
                _("Another match is writing to {path}.").format(path=self.path)
            ) from None
        except OSError as error:
            raise KnightsError(
                _("Cannot write {path}: {cause}.").format(path=self.path, cause=error.strerror)
            ) from error
        self._open.callback(_remove, path)

    def _recall(self, resume: bool) -> Manifest | None:
        if not has_games(self.path):
            return None
        if not resume:
            raise KnightsError(
                _(
                    "{path} already exists. Add --resume to go on with its match, "
                    "or name another file."
                ).format(path=self.path)
            )
        return manifest_to_resume(self.path)

    def _compare(self, saved: Manifest, now: Manifest) -> None:
        if changes := forbidden_changes(saved, now):
            heading = _("Cannot resume {path} with other settings:").format(path=self.path)
            raise KnightsError("\n  ".join([heading, *changes[:10]]))

    def _drop_torn_game(self) -> None:
        from knights.pgn.split import MAX_GAME_CHARACTERS  # Slow to import for a new match.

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
                raise KnightsError(
                    _("Cannot resume {path}: another program changed its end.").format(
                        path=self.path
                    )
                )
            file.truncate(file.seek(start + whole))
            if whole:
                file.write(b"\n\n")

    def _read(self, names: list[str]) -> list[Played]:
        from knights.match.read_pgn import read_history
        from knights.pgn.split import read_games

        history = read_history(read_games(self.path), names)
        numbers = {played.fixture.number for played in history.games} - {0}
        if history.names != names or history.unfinished or len(numbers) != len(history.games):
            raise KnightsError(
                _("Cannot resume {path}: it holds games of another match.").format(path=self.path)
            )
        return history.games


def has_games(pgn: Path) -> bool:
    return pgn.is_file() and pgn.stat().st_size > 0


def _remove(path: Path) -> None:
    with suppress(OSError):
        path.unlink()
