"""The note of a match's settings that lies beside its PGN file."""

import json
import zlib
from collections.abc import Iterator
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any

from knights.match.settings.config import MatchConfig
from knights.match.stats.sprt import Sprt
from knights.text.errors import KnightsError

VERSION = 1


@dataclass(frozen=True)
class Note:
    settings: dict[str, Any]
    names: list[str]
    seed: int | None
    sprt: Sprt | None

    def changes(self, settings: dict[str, Any]) -> list[str]:
        before, now = dict(_flatten(self.settings)), dict(_flatten(settings))
        return [
            f"  {key}: was {before.get(key, 'not set')}, is now {now.get(key, 'not set')}"
            for key in {**before, **now}
            if before.get(key) != now.get(key)
        ]


def note_path(pgn: Path) -> Path:
    return Path(f"{pgn}.match.json")


def note_text(settings: dict[str, Any]) -> str:
    return json.dumps({"version": VERSION, "settings": settings}, indent=1) + "\n"


def read_note(path: Path) -> Note:
    try:
        content = json.loads(path.read_bytes())
        if content["version"] > VERSION:
            raise KnightsError(f"{path} was written by a newer Knights, and needs that to be read.")
        settings = content["settings"]
        names = [str(settings[key]["name"]) for key in settings if key.startswith("engine ")]
        seed, sprt = settings["openings"]["seed"], settings["sprt"]
        return Note(settings, names, seed and int(seed), Sprt(**sprt) if sprt else None)
    except (ValueError, KeyError, TypeError, AttributeError):
        raise KnightsError(f"{path}, which holds a match's settings, is damaged.") from None


def settings_of(setup: MatchConfig, programs: list[Path | None]) -> dict[str, Any]:
    """Files count by content: a book may move, and a rebuilt engine is another engine."""
    book = setup.openings.path
    settings = asdict(replace(setup, openings=replace(setup.openings, path="")))
    settings["openings"]["checksum"] = _checksum(Path(book)) if book else None
    checksums = {program: _checksum(program) for program in set(programs) if program}
    entrants = zip(settings.pop("entrants"), setup.entrants, programs, strict=True)
    for number, (fields, entrant, program) in enumerate(entrants, 1):
        fields |= {"clock": str(entrant.clock), "margin": entrant.clock.margin}
        settings[f"engine {number}"] = fields | {"checksum": program and checksums[program]}
    return dict(json.loads(json.dumps(settings)))


def _checksum(path: Path) -> str:
    checksum = 0
    with path.open("rb") as file:
        while block := file.read(2**20):
            checksum = zlib.crc32(block, checksum)
    return f"{checksum:08x}"


def _flatten(settings: dict[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    for key, value in settings.items():
        if isinstance(value, dict):
            yield from _flatten(value, f"{prefix}{key} ")
        elif value is not None:
            yield prefix + key, value
