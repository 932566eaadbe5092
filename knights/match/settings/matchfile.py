"""Reads a match's TOML file into one mapping of settings."""

import os
import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from knights.files.textfile import read_text
from knights.text.errors import UsageError
from knights.text.language import _

VERSION = 1
MAX_FILE_BYTES = 2**20

Settings = dict[str, Any]

_PATHS = ("openings", "pgn", "report", "log", "folder")


def read_match_file(path: Path) -> Settings:
    """Paths in the file start from the file's own folder."""
    import tomllib  # Most matches have no file, and need only `overlay`.

    text = read_text(path, MAX_FILE_BYTES)
    try:
        settings = _normal_keys(tomllib.loads(text))
    except (ValueError, RecursionError) as error:
        problem = _("{path} is not valid TOML: {error}.").format(path=path, error=error)
        raise UsageError(f"{problem} {_hint(text, str(error))}".rstrip()) from None
    if str(settings.pop("version", VERSION)) not in (f"{VERSION}", f"{VERSION}.0"):
        raise UsageError(
            _("{path} is not a version {version} match file; it needs a newer Knights.").format(
                path=path, version=VERSION
            )
        )
    engines = settings.pop("engine" if "engine" in settings else "engines", [])
    if not isinstance(engines, list) or not all(isinstance(each, str | dict) for each in engines):
        raise UsageError(
            _("{path}: give each engine a table of its own, headed [[engine]].").format(path=path)
        )
    tables = [{"command": each} if isinstance(each, str) else each for each in engines]
    settings["engine"] = [_normal_keys(table) for table in tables]
    for table in (settings, *settings["engine"]):
        for key in _PATHS:
            if isinstance(table.get(key), str) and table[key]:
                table[key] = _beside(path, table[key])
        if isinstance(table.get("options"), dict):
            table["option-bases"] = dict.fromkeys(table["options"], str(path.parent))
    for table in settings["engine"]:
        table["base"] = str(path.parent)
    folders = settings.get("syzygy")
    folders = folders.split(os.pathsep) if isinstance(folders, str) else folders
    if isinstance(folders, list):
        settings["syzygy"] = [_beside(path, str(folder)) for folder in folders]
    return settings


def overlay(settings: Mapping[str, Any], changes: Mapping[str, Any]) -> Settings:
    """A clock of either kind takes the place of the other."""
    changes = _normal_keys(changes)
    clocks = {"tc", "movetime"}
    replaced = clocks if clocks & changes.keys() else set()
    return {key: value for key, value in settings.items() if key not in replaced} | changes


def _normal_keys(table: Mapping[str, Any]) -> Settings:
    normal: Settings = {}
    for written, value in table.items():
        key = written.lower().replace("_", "-")
        if key in normal:
            raise UsageError(_("{key} is set twice.").format(key=key))
        normal[key] = value
    return normal


def _beside(file: Path, path: str) -> str:
    return path if path.startswith("~") else str(file.parent / path)


def _hint(text: str, error: str) -> str:
    """The mistakes that people make most in TOML, found from the line that the parser names."""
    found = re.search(r"line (\d+)", error)
    line = text.split("\n")[int(found[1]) - 1] if found else ""
    if re.search("[“”‘’„]", line):
        return _('Use straight quotes ("), not typographic ones.')
    if "\xa0" in line:
        return _("That line has a no-break space; type a plain one.")
    if "\\" in line:
        return _("Put a path with backslashes in single quotes.")
    if line.strip().lower() == "[engine]":
        return _("Head each engine's table [[engine]], with double brackets.")
    if "=" in line and "overwrite" not in error:
        return _('Text needs quotes, as in tc = "10+0.1"; true and false are lower case.')
    return _("The line is: {line}").format(line=line[:80]) if line else ""
