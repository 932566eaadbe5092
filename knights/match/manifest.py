"""The manifest that lies beside a match's PGN file: how it was set up, and what it is made of."""

import re
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import msgspec
from msgspec import Struct

from knights.files.textfile import read_text
from knights.game.timecontrol import SECONDS
from knights.match.filewatch import checksum
from knights.match.settings.config import Adjudication, MatchConfig, MatchEngine
from knights.match.stats.sprt import Sprt
from knights.strength import FULL_STRENGTH
from knights.text.errors import KnightsError
from knights.text.language import _

VERSION = 2
MAX_BYTES = 2**24
LEVELS = 2  # Raised by each release that changes how a level or a rating weakens an engine.

Identity = dict[str, str]  # An engine's program, arguments and options. A file is its checksum.


class EngineRecord(Struct):
    name: str
    identity: Identity
    clock: str  # As `--tc` takes it.
    margin: float
    depth: int | None
    nodes: int | None
    level: int | None
    deadline: float | None
    ponder: bool
    restart: bool
    rating: int | None = None
    loaded: Identity = {}  # By name, the checksums of files that it was found to use.
    has_version_1_level: bool = False  # It keeps the strength that its level had then.


class BookRecord(Struct):
    checksum: str | None  # A book may move.
    shuffled: bool
    seed: int | None
    plies: int | None
    start: int


class Extent(Struct, frozen=True):
    """How large a match was before it was lengthened or widened."""

    engines: int
    games: int  # Per pairing.


class Origin(Struct):
    """What it takes to set a match up again. Its paths are absolute."""

    settings: dict[str, Any]  # By the keys of a match file.
    home: str  # Where the PGN was, and `files` where the engines' were: they may move together.
    files: list[str]


class Versioned(Struct):
    version: int


class Manifest(Versioned):
    """A field that is added needs a default, which says what matches did before it."""

    format: str
    games: int | None
    rounds: int | None
    seeds: int
    variant: str
    openings: BookRecord
    adjudication: Adjudication
    sprt: Sprt | None
    event: str
    site: str
    engines: list[EngineRecord]
    levels: int = 1
    earlier: list[Extent] = []
    origin: Origin | None = None

    @property
    def names(self) -> list[str]:
        return [engine.name for engine in self.engines]

    @property
    def first_field(self) -> int:
        """How many engines the match began with."""
        return self.earlier[0].engines if self.earlier else len(self.engines)

    def text(self) -> str:
        return msgspec.json.format(msgspec.json.encode(self), indent=1).decode() + "\n"


def manifest_path(pgn: Path) -> Path:
    return Path(f"{pgn}.match.json")


def portable_folder(folder: Path, pgn: Path) -> str:
    """The same from any current folder, and after it has moved along with the PGN."""
    folder, home = folder.resolve(), pgn.resolve().parent
    return str(folder.relative_to(home) if folder.is_relative_to(home) else folder)


def manifest_of(config: MatchConfig, identities: Sequence[Identity]) -> Manifest:
    book = config.openings
    content = checksum(Path(book.path)) if book.path else None
    return Manifest(
        VERSION,
        config.format,
        config.games,
        config.rounds,
        config.seeds,
        config.variant.name,
        BookRecord(content, book.shuffled, book.seed, book.plies, book.start),
        config.adjudication,
        config.sprt,
        config.event,
        config.site,
        [_record(*pair) for pair in zip(config.entrants, identities, strict=True)],
        LEVELS,
    )


def read_manifest(path: Path) -> Manifest:
    try:
        content = msgspec.json.decode(read_text(path, MAX_BYTES))
        version = msgspec.convert(content, Versioned).version
        if version > VERSION:
            raise KnightsError(
                _("{path} was written by a newer Knights, and needs that to be read.").format(
                    path=path
                )
            )
        content = _from_version_1(content) if version == 1 else content
        return _checked(msgspec.convert(content, Manifest))
    except (msgspec.DecodeError, RecursionError, ValueError, KeyError, TypeError, AttributeError):
        raise KnightsError(
            _("{path}, which holds a match's settings, is damaged.").format(path=path)
        ) from None


def manifest_to_resume(pgn: Path) -> Manifest:
    if not manifest_path(pgn).exists():
        raise KnightsError(
            _("Cannot resume {path}: its settings, {manifest}, are missing.").format(
                path=pgn, manifest=manifest_path(pgn)
            )
        )
    return read_manifest(manifest_path(pgn))


def _checked(manifest: Manifest) -> Manifest:
    """Raises `ValueError` for one that no match can have written."""
    names, rules = manifest.names, manifest.adjudication
    fields = (len(names), *(extent.engines for extent in manifest.earlier))
    if not all(2 <= engines <= len(set(names)) for engines in fields):
        raise ValueError(names)
    # msgspec leaves a dataclass's defaults on its class, where `vars` misses them.
    manifest.adjudication = replace(rules, resign=rules.resign and replace(rules.resign))
    manifest.sprt = manifest.sprt and replace(manifest.sprt)
    return manifest


def _record(entrant: MatchEngine, identity: Identity) -> EngineRecord:
    return EngineRecord(
        entrant.name,
        identity,
        entrant.clock.notation(SECONDS),
        entrant.clock.margin,
        entrant.depth,
        entrant.nodes,
        entrant.level,
        entrant.deadline,
        entrant.ponder,
        entrant.restart,
        entrant.rating,
    )


# Version 1 knew an engine by its program's checksum and by what was typed.


def identity_in_version_1(
    command: str, folder: str, options: dict[str, str], program: str | None
) -> Identity:
    parts = {"command": command, "folder": folder, "program": program}
    parts |= {f"option {name}": value for name, value in options.items()}
    return {key: value for key, value in parts.items() if value}


def _from_version_1(content: dict[str, Any]) -> dict[str, Any]:
    settings = content["settings"]
    engines = [settings[key] for key in settings if key.startswith("engine ")]
    for engine in engines:
        typed = (engine[key] for key in ("command", "folder", "options", "checksum"))
        engine |= {"identity": identity_in_version_1(*typed), "clock": _notation(engine["clock"])}
        engine["has_version_1_level"] = engine["level"] in range(1, FULL_STRENGTH)
    variant = "chess960" if settings["chess960"] else "standard"
    return {**settings, "version": 1, "variant": variant, "engines": engines}


def _notation(clock: str) -> str:
    """Version 1 stored a clock in English, as in "1 min 30 s for 40 moves + 0.5 s a move"."""

    def seconds(time: re.Match[str]) -> str:
        return f"{int(time[1] or 0) * 60 + float(time[2] or 0):.6f}".rstrip("0").rstrip(".")

    clock = re.sub(r"(?=[\d.]+ (?:min|s)\b)(?:(\d+) min)?(?: ?([\d.]+) s\b)?", seconds, clock)
    clock = re.sub(r"([\d.]+) for (\d+) moves", r"\2/\1", clock)
    for words, sign in (
        ("no clock", "none"),
        (" for each move", "/move"),
        (" with a delay of ", "d"),
        (" + ", "+"),
        (" a move", ""),
        (" then", ""),
    ):
        clock = clock.replace(words, sign)
    return clock
