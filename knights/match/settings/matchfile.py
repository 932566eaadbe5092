"""Gathers a match's settings into one mapping, from a TOML file and from flags that override it."""

import os
import re
import tomllib
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from knights.files.textfile import read_text
from knights.match.options import overlay
from knights.text.assignment import read_assignment
from knights.text.errors import UsageError

VERSION = 1
MAX_FILE_BYTES = 2**20

Settings = dict[str, Any]

_PATHS = ("openings", "pgn", "report", "folder")


def read_match_file(path: Path) -> Settings:
    """Paths in the file start from the file's own folder."""
    text = read_text(path, MAX_FILE_BYTES)
    try:
        settings = _normal_keys(tomllib.loads(text))
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise UsageError(f"{path} is not valid TOML: {error}.{_hint(text, str(error))}") from None
    if settings.pop("version", VERSION) != VERSION:
        raise UsageError(f"{path} is not a version {VERSION} match file; it needs a newer Knights.")
    engines = settings.pop("engine" if "engine" in settings else "engines", [])
    if not isinstance(engines, list) or not all(isinstance(each, str | dict) for each in engines):
        raise UsageError(f"{path}: give each engine a table of its own, headed [[engine]].")
    tables = [{"command": each} if isinstance(each, str) else each for each in engines]
    settings["engine"] = [_normal_keys(table) for table in tables]
    for table in (settings, *settings["engine"]):
        for key in _PATHS:
            if isinstance(table.get(key), str) and table[key]:
                table[key] = _beside(path, table[key])
    for table in settings["engine"]:
        table["base"] = str(path.parent)
    folders = settings.get("syzygy")
    folders = folders.split(os.pathsep) if isinstance(folders, str) else folders
    if isinstance(folders, list):
        settings["syzygy"] = [_beside(path, str(folder)) for folder in folders]
    return settings


def with_flags(
    settings: Settings,
    flags: Mapping[str, Any],
    engines: Sequence[str] = (),
    names: Sequence[str] = (),
    options: Sequence[str] = (),
    assignments: Sequence[str] = (),
) -> Settings:
    """`options` are NAME=VALUE for every engine, and `assignments` are N.KEY=VALUE for the Nth."""
    tables = [dict(table) for table in settings.get("engine", [])]
    tables += [{"command": engine} for engine in engines]
    merged = _overridden(settings, flags) | {"engine": tables}
    for option in options:
        _set_option(merged, *read_assignment(option, "--option", "Hash=64"))
    if len(names) > len(tables):
        raise UsageError(f"There are {len(names)} names for {len(tables)} engines.")
    for table, name in zip(tables, names, strict=False):
        table["name"] = name
    for assignment in assignments:
        target, value = read_assignment(assignment, "--set", "1.depth=6")
        number, _, key = target.partition(".")
        if number not in map(str, range(1, len(tables) + 1)):
            raise UsageError(
                f"--set {assignment}: begin with an engine's number, 1 to {len(tables)}, "
                "as in 1.depth=6 or 2.option.Hash=64."
            )
        kind, _, name = key.partition(".")
        if kind in ("option", "options") and name:
            _set_option(tables[int(number) - 1], name, value)
        else:
            tables[int(number) - 1] = _overridden(tables[int(number) - 1], {key: value})
    return merged


def _set_option(table: Settings, name: str, value: str) -> None:
    if isinstance(options := table.get("options", {}), dict):
        table["options"] = {**options, name: value}


def _overridden(table: Settings, changes: Mapping[str, Any]) -> Settings:
    return overlay(table, _normal_keys(changes))


def _normal_keys(table: Mapping[str, Any]) -> Settings:
    normal: Settings = {}
    for written, value in table.items():
        key = written.lower().replace("_", "-")
        if key in normal:
            raise UsageError(f"{key} is set twice.")
        normal[key] = value
    return normal


def _beside(file: Path, path: str) -> str:
    return path if path.startswith("~") else str(file.parent / path)


def _hint(text: str, error: str) -> str:
    """The mistakes that people make most in TOML, found from the line that the parser names."""
    found = re.search(r"line (\d+)", error)
    line = text.split("\n")[int(found[1]) - 1] if found else ""
    if re.search("[“”‘’„]", line):
        return ' Use straight quotes ("), not typographic ones.'
    if "\xa0" in line:
        return " That line has a no-break space; type a plain one."
    if "\\" in line:
        return " Put a path with backslashes in single quotes."
    if line.strip().lower() == "[engine]":
        return " Head each engine's table [[engine]], with double brackets."
    if "=" in line and "overwrite" not in error:
        return ' Text needs quotes, as in tc = "10+0.1"; true and false are lower case.'
    return f" The line is: {line[:80]}" if line else ""
