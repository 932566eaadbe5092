"""Follows the PGN file of a match as it grows, whichever program writes it."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import BinaryIO, NamedTuple

from knights.match.changes import CAN_GROW
from knights.match.fixture import EndKind, Played
from knights.match.heading import setup_lines
from knights.match.manifest import Manifest, manifest_path, read_manifest
from knights.match.plan import Plan
from knights.match.read_pgn import read_history
from knights.match.recall import recalled_match
from knights.match.recount import check_players
from knights.match.settings.config import MatchConfig
from knights.match.stats.summary import Summary, summarise
from knights.match.stats.tally import Tally
from knights.match.stopping import is_decided, only_repeats
from knights.pgn.split import MAX_GAME_CHARACTERS, RawGame, split_games
from knights.text.errors import KnightsError
from knights.text.language import _

_GAME_END = re.compile(rb"(?<![^\s}])(?:1-0|0-1|1/2-1/2|\*)\s*+(?=\[[A-Z]|\Z)")
_BLOCK = 2**20


class GameRow(NamedTuple):
    number: int
    white: str
    black: str
    result: str
    kind: EndKind
    start: int  # Where it is in the file, in bytes.
    end: int


@dataclass
class MatchProgress:
    summary: Summary
    kept: int  # How many of the rows that were given before still hold.
    rows: list[GameRow]  # Those that follow them.
    total: int | None = None
    setup: list[str] = field(default_factory=list)  # In words.
    commands: list[str] = field(default_factory=list)  # Empty if Knights cannot resume it.
    games_each: int | None = None  # Per pairing, if it can be lengthened.


class MatchFollower:
    """It never writes, and passes over a game that is still being written."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._seen: object = None
        self._given: list[GameRow] = []
        self._start_over(None)

    def look(self, _request: object = None) -> MatchProgress | None:
        """None if nothing has changed since the last look, or there is no file yet."""
        try:
            return self._look() if self._path.exists() else None
        except OSError as error:
            problem = _("Cannot read {path}: {cause}.")
            raise KnightsError(problem.format(path=self._path, cause=error.strerror)) from None

    def _look(self) -> MatchProgress | None:
        if not self._path.is_file():
            raise KnightsError(_("{path} is not an ordinary file.").format(path=self._path))
        status, beside = self._path.stat(), manifest_path(self._path)
        noted = beside.stat().st_mtime_ns if beside.exists() else None
        if self._seen == (seen := (status.st_size, status.st_mtime_ns, noted)):
            return None
        self._seen = seen
        manifest = read_manifest(beside) if noted else None
        # Without our tags, which games are pairs shows only from all of them together.
        if not manifest or manifest != self._manifest or not self._is_same_file():
            self._start_over(manifest)
        self._read_on(status.st_size)
        kept = len(self._given) if self._rows[: len(self._given)] == self._given else 0
        self._given = list(self._rows)
        sprt = manifest.sprt if manifest and len(self._tally.names) == 2 else None
        progress = MatchProgress(summarise(self._tally, sprt), kept, self._rows[kept:])
        progress.summary.complete = False
        if manifest and self._config:
            self._add_schedule(progress, manifest, self._config)
        return progress

    def _start_over(self, manifest: Manifest | None) -> None:
        self._manifest = manifest
        self._config = _config_of(manifest, self._path) if manifest else None
        self._tally = Tally(manifest.names if manifest else [])
        self._played: list[Played] = []
        self._rows: list[GameRow] = []
        self._read, self._last_game = 0, b""

    def _is_same_file(self) -> bool:
        with self._path.open("rb") as file:
            file.seek(self._read - len(self._last_game))
            return file.read(len(self._last_game)) == self._last_game

    def _read_on(self, size: int) -> None:
        spans: list[tuple[int, int]] = []

        def finished(file: BinaryIO) -> Iterator[RawGame]:
            for text in self._whole_games(file, size):
                for game in split_games(text.decode(errors="replace"), str(self._path)):
                    if game.result != "*":
                        spans.append((self._read, self._read + len(text)))
                    yield game
                self._read, self._last_game = self._read + len(text), text

        with self._path.open("rb") as file:
            history = read_history(finished(file), self._tally.names)
        check_players(self._path, history)
        if (names := history.names) != self._tally.names:
            self._config, self._tally = None, Tally(names)  # They are not the manifest's games.
            for played in self._played:
                self._tally.add(played)
        plan = self._config and self._manifest and Plan(self._config, self._manifest.earlier)
        for played, span in zip(history.games, spans, strict=True):
            self._played.append(plan.paired(played) if plan else played)
            self._tally.add(self._played[-1])
            game = played.fixture
            number = game.number or len(self._played)
            players = names[game.white], names[game.black]
            self._rows.append(GameRow(number, *players, played.result, played.kind, *span))
        if not self._manifest:
            self._tally.stop_waiting()

    def _whole_games(self, file: BinaryIO, size: int) -> Iterator[bytes]:
        file.seek(self._read)
        rest = b""
        while block := file.read(min(_BLOCK, size - file.tell())):
            rest, start = rest + block, 0
            for end in _GAME_END.finditer(rest):
                if end.end() < len(rest) or file.tell() == size:
                    yield rest[start : end.end()]
                    start = end.end()
            rest = rest[start:]
            if len(rest) > MAX_GAME_CHARACTERS or b"\0" in rest.rstrip(b"\0"):
                raise KnightsError(_("{path} is not plain PGN.").format(path=self._path))

    def _add_schedule(
        self, progress: MatchProgress, manifest: Manifest, config: MatchConfig
    ) -> None:
        summary, names, plan = progress.summary, manifest.names, Plan(config, manifest.earlier)
        if config.format in CAN_GROW:
            summary.complete = summary.games == plan.total or is_decided(config, self._tally)
            progress.games_each = None if is_decided(config, self._tally) else config.games
        else:
            summary.complete = plan.replay(self._played)
            summary.placings = [names[player] for player in plan.placings]
            summary.byes = [names[player] for player in plan.byes]
        summary.only_repeats = only_repeats(config, self._tally, plan.total)
        progress.total, progress.setup = plan.total, setup_lines(config, plan.total)
        progress.commands = [entrant.command for entrant in config.entrants]


def text_of(path: Path, row: GameRow) -> str:
    with path.open("rb") as file:
        file.seek(row.start)
        return file.read(row.end - row.start).decode(errors="replace")


def _config_of(manifest: Manifest, pgn: Path) -> MatchConfig | None:
    with suppress(KnightsError, ValueError):  # Its games can be shown all the same.
        config = recalled_match(manifest, pgn)[0]
        named = zip(config.entrants, manifest.names, strict=True)
        entrants = tuple(replace(entrant, name=name) for entrant, name in named)
        return replace(config, entrants=entrants)
    return None
