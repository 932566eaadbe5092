"""`knights match --resume`: how what is typed now combines with how the match was set up."""

import os
import sys
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import click

from knights.match.journal import has_games
from knights.match.manifest import Manifest, manifest_path, manifest_to_resume
from knights.match.recall import recalled_settings
from knights.match.settings.matchfile import Settings
from knights.match.trust import is_own, what_it_would_run
from knights.text.errors import KnightsError, UsageError
from knights.text.language import _
from knights.text.printable import printable
from protocols.engines.spec import EngineSpec

_UNTYPED = ("engine", "command", "base", "options", "option-bases")


def resumed_settings(
    pgn: Path,
    flags: Mapping[str, Any],
    engines: Sequence[str],
    names: Sequence[str],
    options: Sequence[str],
    assignments: Sequence[str],
    trusted: bool,
) -> tuple[Settings, Sequence[str], Sequence[str]]:
    """The settings for the flags to override, and the engines and names that are not in them."""
    if not has_games(pgn):
        if len(engines) > 1:  # It begins now. A manifest may be left from a deleted PGN.
            return {}, engines, names
        if not manifest_path(pgn).exists():
            raise KnightsError(_("There is no match in {path} to resume.").format(path=pgn))
    manifest = manifest_to_resume(pgn)
    trusted = trusted or is_own(manifest, pgn)
    settings = recalled_settings(manifest, pgn)
    tables = settings["engine"]
    if len(engines) > 1:
        # This is also how another match is begun, so they must be this one's engines, in order.
        if not (manifest.origin and trusted):  # What is typed is then all that runs.
            return {}, engines, names
        places = list(range(len(engines)))
        if len(engines) < manifest.first_field:
            del tables[len(engines) :]
    else:
        places = [_place(manifest, tables, each, names, assignments) for each in engines]
    if not manifest.origin:
        _check_version_1(pgn, manifest, tables, flags)
    if not trusted:
        _confirm(what_it_would_run(manifest, pgn))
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
    if len(engines) > 1 and (kept := _left_out(settings, flags, names, options, assignments)):
        # Whoever took a flag out of the command may think that this match is played without it.
        line = _("Not given now, and kept as the match was set up: {settings}")
        print(printable(line.format(settings=", ".join(kept))), file=sys.stderr)
    return settings, (), () if engines else names


def _confirm(commands: str) -> None:
    if not (sys.stdin and sys.stdin.isatty()):
        advice = _("Add --trust to run them, or type the match's whole command with --resume.")
        raise UsageError(f"{commands}\n{advice}")
    print(commands, file=sys.stderr)
    if not click.confirm(_("Run these commands?"), err=True):
        raise KnightsError(_("The match was not resumed."))


def _left_out(
    settings: Settings,
    flags: Mapping[str, Any],
    names: Sequence[str],
    options: Sequence[str],
    assignments: Sequence[str],
) -> list[str]:
    """The settings that were not typed, as `--set` writes them."""

    def keys(table: Settings) -> list[str]:
        own = [key for key in table if key not in _UNTYPED]
        return own + [f"option.{name}" for name in table.get("options", ())]

    kept = keys(settings)
    for number, table in enumerate(settings["engine"], 1):
        kept += [f"{number}.{key}" for key in keys(table) if key != "name" or number > len(names)]
    typed = [*flags, *(f"option.{each}" for each in options), *assignments]
    targets = {each.partition("=")[0].strip().replace(".options.", ".option.") for each in typed}
    return [key for key in kept if key not in targets]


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


def _place(
    manifest: Manifest,
    tables: list[Settings],
    command: str,
    names: Sequence[str],
    assignments: Sequence[str],
) -> int:
    """An engine joins unless it is there already, so the command that added it can be run again."""
    free = len(tables)
    if names:
        return manifest.names.index(names[0]) if names[0] in manifest.names else free
    if any(assignment.startswith(f"{free + 1}.") for assignment in assignments):
        return free
    same = (
        place
        for place, table in enumerate(tables)
        if _program(str(table.get("command")), table) == _program(command, table | {"base": ""})
    )
    return max(same, default=free)


def _program(command: str, table: Settings) -> list[str]:
    try:
        words = _spec(command, table).command
    except KnightsError:
        return [command]
    return [os.path.realpath(word) if os.path.isabs(word) else word for word in words]


def _spec(command: str, table: Settings) -> EngineSpec:
    return EngineSpec.parse(command, table.get("folder") or "", table.get("base", ""))
