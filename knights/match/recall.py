"""Keeps a match's settings in its manifest, and reads them back from any folder."""

import os
from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

import msgspec

from knights.match.manifest import EngineRecord, Manifest, Origin
from knights.match.options import RunOptions, read_settings
from knights.match.settings.config import MatchConfig
from knights.match.settings.matchfile import Settings
from knights.text.errors import KnightsError
from knights.text.language import _

Place = Callable[[str], str]

_PATHS = ("openings", "folder", "report", "log")


def origin_of(settings: Mapping[str, Any], pgn: Path, files: Iterable[Path]) -> Origin | None:
    """None for a match that was not made from settings."""
    if not settings:
        return None
    # A cluster is named anew each time, and its number of games would swamp one machine.
    left_out = ("pgn", "cluster", "concurrency") if settings.get("cluster") else ("pgn",)
    kept = {key: value for key, value in settings.items() if key not in left_out}
    plain = msgspec.to_builtins(kept, enc_hook=str)
    placed = _placed(plain, _absolute, _absolute)
    return Origin(placed, _absolute(str(pgn.parent)), [_absolute(str(file)) for file in files])


def recalled_settings(manifest: Manifest, pgn: Path) -> Settings:
    """Files that have moved along with the PGN are found where they are now."""
    if not (origin := manifest.origin):
        return _from_records(manifest, pgn)
    moved = partial(_moved, origin, pgn)

    def place(path: str) -> str:
        inside = Path(path).is_relative_to(origin.home)
        stayed = os.path.exists(path) and not (inside and os.path.exists(moved(path)))
        return path if stayed else moved(path)

    def place_base(folder: str) -> str:
        """A folder that paths start from is there even if what they name was left behind."""
        return moved(folder) if engines_moved or not os.path.isdir(folder) else folder

    engines_moved = bool(moved_files(origin, pgn))
    try:
        return _placed(origin.settings, place, place_base)
    except (KeyError, TypeError, AttributeError, ValueError, OverflowError):
        raise KnightsError(
            _("The settings of the match in {path} are damaged.").format(path=pgn)
        ) from None


def recalled_match(manifest: Manifest, pgn: Path) -> tuple[MatchConfig, RunOptions]:
    """To describe it, and not to play it: version 1 does not say where its book is."""
    settings = recalled_settings(manifest, pgn)
    if manifest.openings.checksum:
        settings.setdefault("openings", "?")
    config, options = read_settings(settings)
    return replace(config, openings=replace(config.openings, seed=manifest.openings.seed)), options


def moved_files(origin: Origin, pgn: Path) -> list[Path]:
    """The engines' files that have moved along with the PGN, where they are now."""
    places = {_moved(origin, pgn, file) for file in origin.files} - set(origin.files)
    return [Path(place) for place in places if os.path.isfile(place)]


def _moved(origin: Origin, pgn: Path, path: str) -> str:
    home = _absolute(str(pgn.parent))
    try:
        return os.path.normpath(os.path.join(home, os.path.relpath(path, origin.home)))
    except ValueError:  # It is on another drive.
        return path


def _absolute(path: str) -> str:
    """A link to a file keeps its name, which may say how the file is packed."""
    whole = Path(os.path.expanduser(path)).absolute()
    return str(whole.resolve() if whole.is_dir() else whole.parent.resolve() / whole.name)


def _placed(settings: Settings, place: Place, place_base: Place) -> Settings:
    def placed(table: Settings) -> Settings:
        paths: Settings = {key: place(table[key]) for key in _PATHS if table.get(key)}
        if options := table.get("options"):
            bases = table.get("option-bases", {})
            paths["option-bases"] = {name: place_base(bases.get(name, "")) for name in options}
        return table | paths

    result = placed(settings)
    result["engine"] = [
        placed(table) | {"base": place_base(table.get("base", ""))} for table in settings["engine"]
    ]
    if folders := settings.get("syzygy"):
        folders = folders.split(os.pathsep) if isinstance(folders, str) else folders
        result["syzygy"] = [place(folder) for folder in folders if folder]
    return result


def _from_records(manifest: Manifest, pgn: Path) -> Settings:
    """Version 1 kept neither the book's path nor the folder in which the match was begun."""
    book, rules, sprt = manifest.openings, manifest.adjudication, manifest.sprt
    settings: Settings = {
        **{key: getattr(manifest, key) for key in ("format", "games", "rounds", "variant")},
        "event": manifest.event,
        "site": manifest.site,
        "seeds": manifest.seeds if manifest.format == "gauntlet" else None,
        "seed": book.seed if book.shuffled else None,
        "max-moves": rules.max_moves,
        "draw": rules.draw and vars(rules.draw),
        "syzygy": list(rules.syzygy) or None,
        "syzygy-pieces": rules.syzygy_pieces,
    }
    if book.checksum:
        settings |= {"plies": book.plies, "start": book.start}
    if resign := rules.resign:
        settings |= {"resign": [resign.moves, resign.score], "two-sided": resign.two_sided}
    if sprt:
        settings |= {"sprt": [sprt.elo0, sprt.elo1], "sprt-model": sprt.model}
        settings |= {"alpha": sprt.alpha, "beta": sprt.beta}
    tables = [_table(engine, pgn) for engine in manifest.engines]
    # What all have in common goes to the whole match, so that an engine that joins has it too.
    for key in ("tc", "margin", "depth", "nodes", "deadline", "ponder", "restart", "options"):
        if tables and all(table[key] == tables[0][key] for table in tables):
            for table in tables:
                settings[key] = table.pop(key)
    return {key: value for key, value in settings.items() if value is not None} | {"engine": tables}


def _table(engine: EngineRecord, pgn: Path) -> Settings:
    table = msgspec.structs.asdict(engine)
    identity = table.pop("identity")
    del table["loaded"], table["has_version_1_level"]
    command = identity.get("command", "")
    words = [word.rpartition(":")[2] for word in command.split()]
    beside_pgn = any(
        os.path.isfile(pgn.parent / word) and not os.path.isfile(word) for word in words
    )
    options = {
        key.removeprefix("option "): value
        for key, value in identity.items()
        if key.startswith("option ")
    }
    clock = table.pop("clock")
    return table | {
        "command": command,
        "base": str(pgn.parent) if beside_pgn else "",
        "folder": identity.get("folder"),
        "tc": clock,
        "options": options,
    }
