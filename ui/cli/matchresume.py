"""`knights match --resume`: how what is typed now combines with how the match was set up."""

import os
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from knights.match.journal import has_games
from knights.match.manifest import Manifest, manifest_path, manifest_to_resume
from knights.match.recall import recalled_settings
from knights.match.settings.matchfile import Settings
from knights.text.errors import KnightsError, UsageError
from knights.text.language import _
from protocols.engines.spec import EngineSpec


def resumed_settings(
    pgn: Path,
    flags: Mapping[str, Any],
    engines: Sequence[str],
    names: Sequence[str],
    assignments: Sequence[str],
) -> tuple[Settings, Sequence[str], Sequence[str]]:
    """The settings for the flags to override, and the engines and names that are not in them."""
    if not has_games(pgn):
        if len(engines) > 1:  # It begins now. A manifest may be left from a deleted PGN.
            return {}, engines, names
        if not manifest_path(pgn).exists():
            raise KnightsError(_("There is no match in {path} to resume.").format(path=pgn))
    manifest = manifest_to_resume(pgn)
    settings = recalled_settings(manifest, pgn)
    if _is_whole_field(manifest, settings["engine"], engines, names):
        if not manifest.origin:
            return {}, engines, names
        places = list(range(len(engines)))
    else:
        places = _places(manifest, settings["engine"], engines, names, assignments)
    if not manifest.origin:
        _check_version_1(pgn, manifest, settings["engine"], flags)
    tables = settings["engine"]
    for index, (place, command) in enumerate(zip(places, engines, strict=True)):
        if place == len(tables):
            tables.append({})
        tables[place] |= {"command": command, "base": ""}
        if index < len(names):
            tables[place]["name"] = names[index]
    if engines and len(names) > len(engines):
        raise UsageError(_("There are more names than engines."))
    # As in a new match, --sprt without --games has no limit.
    for typed, replaced in (("sprt", "games"), ("variant", "chess960"), ("chess960", "variant")):
        if typed in flags:
            settings.pop(replaced, None)
    if "cluster" in flags:
        settings = {key: settings[key] for key in settings if key not in ("pin", "concurrency")}
    return settings, (), () if engines else names


def _check_version_1(
    pgn: Path, manifest: Manifest, tables: list[Settings], flags: Mapping[str, Any]
) -> None:
    needs = []
    if manifest.openings.checksum and "openings" not in flags:
        needs.append(_("Add --openings FILE, with the same book."))
    for table in tables:
        try:
            _spec(table["command"], table)
        except KnightsError:
            need = _("To find {engine}, repeat its first command with --resume, in its folder.")
            needs.append(need.format(engine=table["command"]))
            break
    if needs:
        cause = _("{path} was begun by an earlier Knights, which noted less. This once:")
        raise UsageError("\n  ".join([cause.format(path=pgn), *needs]))


def _is_whole_field(
    manifest: Manifest, tables: list[Settings], engines: Sequence[str], names: Sequence[str]
) -> bool:
    """Whether this is the match's own command again, perhaps with an engine moved or replaced."""

    def words(command: str) -> list[str]:
        return [os.path.basename(word) for word in command.split()]

    pairs = zip(tables, engines, strict=False)
    return len(engines) >= len(tables) and (
        any(words(str(table.get("command"))) == words(command) for table, command in pairs)
        or any(old == new for old, new in zip(manifest.names, names, strict=False))
    )


def _places(
    manifest: Manifest,
    tables: list[Settings],
    engines: Sequence[str],
    names: Sequence[str],
    assignments: Sequence[str],
) -> list[int]:
    """An engine joins unless it is there already, so the command that added it can be run again."""
    numbers = {assignment.partition(".")[0] for assignment in assignments}
    programs = [_program(str(table.get("command")), table) for table in tables] if engines else []
    places, free = [], len(tables)
    for index, command in enumerate(engines):
        if index < len(names):
            same = [place for place, name in enumerate(manifest.names) if name == names[index]]
        elif str(free + 1) in numbers:
            same = []
        else:
            same = [
                place
                for place, table in enumerate(tables)
                if programs[place] == _program(command, table | {"base": ""})
            ]
        same = [place for place in same if place not in places]
        places.append(same[-1] if same else free)
        free += not same
    return places


def _program(command: str, table: Settings) -> list[str]:
    try:
        words = _spec(command, table).command
    except KnightsError:
        return [command]
    return [os.path.realpath(word) if os.path.isabs(word) else word for word in words]


def _spec(command: str, table: Settings) -> EngineSpec:
    return EngineSpec.parse(command, table.get("folder") or "", table.get("base", ""))
