"""Flags that `match` and `stats` share, and how flags override a match file's settings."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, TypeVar

import click

from knights.text.errors import UsageError
from knights.text.language import _
from ui.cli.assignment import read_assignment

Function = TypeVar("Function", bound=Callable[..., Any])


def sprt_flags(function: Function) -> Function:
    """Adds `sprt`, `alpha`, `beta` and `sprt_model`."""
    for flag, kind, metavar, words in (
        ("--sprt-model", str, "MODEL", "Elo of the bounds: normalized (usual) or logistic."),
        ("--beta", float, "P", "The SPRT's chance of wrongly accepting H0 (0.05)."),
        ("--alpha", float, "P", "The SPRT's chance of wrongly accepting H1 (0.05)."),
        ("--sprt", (float, float), "ELO0 ELO1", "Test whether the first engine is stronger."),
    ):
        function = click.option(flag, type=kind, metavar=metavar, help=words)(function)
    return function


def report_flags(function: Function) -> Function:
    """Adds `report` and `as_json`."""
    as_json = click.option(
        "--json", "as_json", is_flag=True, help="Print JSON Lines; the last is the summary."
    )
    report = click.option(
        "--report", metavar="FILE.html", help="Write a page with the crosstable and plots."
    )
    return report(as_json(function))


def given(**flags: Any) -> dict[str, Any]:
    """The flags that the user typed, by their names in a match file."""
    typed = {key: value for key, value in flags.items() if value is not None and value is not False}
    return {key.replace("_", "-"): value for key, value in typed.items()}


def with_flags(
    settings: Mapping[str, Any],
    flags: Mapping[str, Any],
    engines: Sequence[str] = (),
    names: Sequence[str] = (),
    options: Sequence[str] = (),
    assignments: Sequence[str] = (),
) -> dict[str, Any]:
    """`options` are NAME=VALUE for every engine, and `assignments` are N.KEY=VALUE for the Nth."""
    from knights.match.settings.matchfile import overlay

    tables = [dict(table) for table in settings.get("engine", [])]
    tables += [{"command": engine} for engine in engines]
    merged = overlay(settings, flags) | {"engine": tables}
    if str(flags.get("games", "")).lower() == "none":
        if not merged.get("sprt"):
            raise UsageError(_("Only an SPRT can do without a limit on its games."))
        del merged["games"]
    for option in options:
        _set_option(merged, *read_assignment(option, "--option", "Hash=64"))
    if len(names) > len(tables):
        raise UsageError(_("There are more names than engines."))
    for table, name in zip(tables, names, strict=False):
        table["name"] = name
    for assignment in assignments:
        target, value = read_assignment(assignment, "--set", "1.depth=6")
        number, key = target.partition(".")[::2]
        if number not in map(str, range(1, len(tables) + 1)):
            raise UsageError(
                _(
                    "--set {text}: begin with an engine's number, 1 to {last}, "
                    "as in 1.depth=6 or 2.option.Hash=64."
                ).format(text=assignment, last=len(tables))
            )
        place = int(number) - 1
        kind, name = key.partition(".")[::2]
        if kind in ("option", "options") and name:
            _set_option(tables[place], name, value)
        else:
            typed_here = {"base": ""} if key.lower() == "command" else {}
            tables[place] = overlay(tables[place], {key: value, **typed_here})
    return merged


def _set_option(table: dict[str, Any], name: str, value: str) -> None:
    """A path in its value starts from the current folder, not from the match file's."""
    if isinstance(options := table.get("options", {}), dict):
        table["options"] = {**options, name: value}
        table["option-bases"] = {**table.get("option-bases", {}), name: ""}
