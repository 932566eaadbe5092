"""Checks a match's settings, and turns them into what to play and how to run it."""

import os
from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from knights.game.timecontrol import LONGEST, SECONDS, UNTIMED, TimeControl
from knights.match.settings.config import (
    MAX_ENGINES,
    Adjudication,
    DrawRule,
    Format,
    MatchConfig,
    MatchEngine,
    Openings,
    ResignRule,
)
from knights.match.settings.table import SettingsTable
from knights.match.stats.sprt import Sprt
from knights.text.errors import UsageError
from knights.text.printable import printable

DEFAULT_CLOCK = "10+0.1"
MOVETIME_MARGIN = 0.1  # Engines search for all of a fixed time, and only then answer.
MAX_CONCURRENCY = 1024

_FORMATS: tuple[Format, ...] = ("round-robin", "gauntlet", "swiss", "knockout")
_SHARED_KEYS = (
    "tc", "movetime", "depth", "nodes", "margin", "deadline", "ponder", "restart", "folder",
    "options", "level",
)  # fmt: skip
_ENGINE_KEYS = ("command", "name", "base", *_SHARED_KEYS)
SPRT_KEYS = ("sprt", "alpha", "beta", "sprt-model")
MATCH_KEYS = (
    "engine", "format", "games", "rounds", "seeds", "chess960", "event", "site",
    "openings", "order", "seed", "plies", "start",
    "draw", "resign", "two-sided", "max-moves", "syzygy", "syzygy-pieces",
    "concurrency", "pin", "cluster", "pgn", "report", *SPRT_KEYS, *_SHARED_KEYS,
)  # fmt: skip
_NEEDS = {
    "plies": "openings", "start": "openings", "order": "openings", "two-sided": "resign",
    "syzygy-pieces": "syzygy", "alpha": "sprt", "beta": "sprt", "sprt-model": "sprt",
}  # fmt: skip


@dataclass(frozen=True)
class RunOptions:
    """Where a match runs and what it writes. Unlike its setup, this may change on resuming."""

    concurrency: int | None = None  # None is 1 here, and every thread of a cluster.
    pin: bool = False
    cluster: str | None = None
    pgn: Path | None = None
    resume: bool = False
    report: Path | None = None
    echo: bool = False  # Print every line to and from the engines.


def read_settings(
    settings: Mapping[str, Any], resume: bool = False
) -> tuple[MatchConfig, RunOptions]:
    table = SettingsTable(settings, MATCH_KEYS)
    for key, needed in _NEEDS.items():
        if key in settings and needed not in settings:
            raise UsageError(f"--{key} has no effect without --{needed}.")
    engines = settings.get("engine", [])
    if not 2 <= len(engines) <= MAX_ENGINES:
        raise UsageError(
            f"A match needs 2 to {MAX_ENGINES} engines, as in: knights match builtin gnuchess"
        )
    _entrant(table, {}, "")  # So that a mistake in a shared setting is not blamed on engine 1.
    entrants = [_entrant(table, own, f"engine {number}") for number, own in enumerate(engines, 1)]
    sprt = read_sprt(table)
    setup = MatchConfig(
        tuple(entrants),
        table.choice("format", _FORMATS) or "round-robin",
        games=table.whole("games", most=10**9) or (None if sprt else 2),
        rounds=table.whole("rounds", most=1000),
        seeds=table.whole("seeds", most=len(entrants) - 1) or 1,
        chess960=table.switch("chess960"),
        openings=_openings(table),
        adjudication=_adjudication(table),
        sprt=sprt,
        event=table.text("event") or MatchConfig.event,
        site=table.text("site") or MatchConfig.site,
    )
    _check_whole(setup, table)
    return setup, _venue(table, resume)


def read_sprt(table: SettingsTable) -> Sprt | None:
    bounds = table.group("sprt", "elo0", "elo1")
    if not bounds:
        return None
    elo0, elo1 = (bounds.number(name, -1000, 1000) or 0 for name in ("elo0", "elo1"))
    alpha, beta = (table.number(name, 1e-9, 1) or Sprt.alpha for name in ("alpha", "beta"))
    logistic = table.choice("sprt-model", ("normalized", "logistic")) == "logistic"
    return Sprt(elo0, elo1, alpha, beta, "logistic" if logistic else "normalized")


def overlay(settings: Mapping[str, Any], changes: Mapping[str, Any]) -> dict[str, Any]:
    """A clock of either kind takes the place of the other."""
    clocks = {"tc", "movetime"}
    replaced = clocks if clocks & changes.keys() else set()
    return {key: value for key, value in settings.items() if key not in replaced} | dict(changes)


def _check_whole(setup: MatchConfig, table: SettingsTable) -> None:
    if setup.sprt and (len(setup.entrants) != 2 or setup.format in ("swiss", "knockout")):
        raise UsageError("An SPRT is a match of exactly two engines.")
    if setup.rounds and setup.format != "swiss":
        raise UsageError("--rounds is for --format swiss. --games counts the games per pairing.")
    if "seeds" in table.values and setup.format != "gauntlet":
        raise UsageError("--seeds is for --format gauntlet.")
    names = [entrant.name for entrant in setup.entrants if entrant.name]
    if repeated := [name for name in names if names.count(name) > 1]:
        raise UsageError(f"Two engines are named {repeated[0]!r}; each needs a name of its own.")


def _entrant(shared: SettingsTable, own: Mapping[str, Any], place: str) -> MatchEngine:
    inherited = {key: shared.values[key] for key in _SHARED_KEYS if key in shared.values}
    if misplaced := [key for key in own if key in MATCH_KEYS and key not in _ENGINE_KEYS]:
        raise UsageError(
            f"{place}: {misplaced[0]} is a setting of the whole match. "
            "In a file, it goes above the first [[engine]]."
        )
    table = SettingsTable(overlay(inherited, own), _ENGINE_KEYS, place)
    command = table.text("command") or ""
    if place and not command.strip():
        raise UsageError(f"{place} has no command.")
    return MatchEngine(
        command,
        name=" ".join(printable(table.text("name") or "").split()),
        base=table.text("base") or "",
        folder=table.path("folder") or "",
        options=_options(shared) | _options(table),
        clock=_clock(table),
        depth=table.whole("depth", most=1000),
        nodes=table.whole("nodes"),
        level=table.whole("level", most=10),
        deadline=table.number("deadline", 0.001, int(LONGEST)),
        ponder=table.switch("ponder"),
        restart=table.switch("restart"),
    )


def _options(table: SettingsTable) -> dict[str, str]:
    options = table.values.get("options", {})
    if not isinstance(options, dict) or any(isinstance(v, dict | list) for v in options.values()):
        table.refuse("options", "a table such as { Hash = 64 }")
    return {
        name: str(value).lower() if isinstance(value, bool) else str(value)
        for name, value in options.items()
    }


def _clock(table: SettingsTable) -> TimeControl:
    written, movetime = table.text("tc"), table.number("movetime", 0.001, int(LONGEST))
    if movetime and written is not None:
        raise UsageError("Give either tc or movetime, not both.")
    if movetime:
        written = f"{movetime:.3f}/move"
    elif written is None and table.values.keys() & {"depth", "nodes"}:
        return UNTIMED
    clock = TimeControl.parse(DEFAULT_CLOCK if written is None else written, SECONDS)
    if (
        not clock.timed
        and not table.values.keys() & {"depth", "nodes"}
        and "command" in table.values
    ):
        raise UsageError("Without a clock, an engine needs a depth or a number of nodes.")
    margin = table.number("margin", 0, 3600)
    if margin is None:
        margin = MOVETIME_MARGIN if clock.per_move else 0.0
    return replace(clock, margin=margin, first_increment=True)


def _openings(table: SettingsTable) -> Openings:
    seed = table.whole("seed", least=0)
    order = table.choice("order", ("sequential", "random"))
    return Openings(
        table.path("openings") or "",
        shuffled=order == "random" if order else seed is not None,
        seed=seed,
        plies=table.whole("plies", most=10_000),
        start=table.whole("start") or 1,
    )


def _adjudication(table: SettingsTable) -> Adjudication:
    draw, resign = None, None
    if rule := table.group("draw", "after", "moves", "score"):
        after, score = rule.whole("after", least=0), rule.whole("score", least=0)
        draw = DrawRule(after or 0, rule.whole("moves") or 1, score or 0)
    if rule := table.group("resign", "moves", "score"):
        moves, score = rule.whole("moves"), rule.whole("score")
        resign = ResignRule(moves or 1, score or 1, table.switch("two-sided"))
    folders = table.values.get("syzygy", [])
    if not isinstance(folders, list):
        folders = (table.path("syzygy") or "").split(os.pathsep)
    return Adjudication(
        draw,
        resign,
        table.whole("max-moves"),
        tuple(os.path.expanduser(str(each)) for each in folders if each),
        table.whole("syzygy-pieces", least=3, most=7),
    )


def _venue(table: SettingsTable, resume: bool) -> RunOptions:
    pgn, report = (Path(text) if (text := table.path(key)) else None for key in ("pgn", "report"))
    if resume and not pgn:
        raise UsageError("--resume needs --pgn FILE, the file of the match to go on with.")
    if table.switch("pin") and "cluster" in table.values:
        raise UsageError("--pin is for this machine's CPUs, and cannot go with --cluster.")
    if pgn and report and pgn.resolve() == report.resolve():
        raise UsageError("--pgn and --report name the same file.")
    concurrency = table.whole("concurrency", most=MAX_CONCURRENCY)
    return RunOptions(concurrency, table.switch("pin"), table.text("cluster"), pgn, resume, report)
