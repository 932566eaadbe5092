"""Checks a match's settings, and turns them into what to play and how to run it."""

import os
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from knights.game.timecontrol import SECONDS, UNTIMED, TimeControl
from knights.game.variant import chosen_variant
from knights.match.searches import LABELS
from knights.match.settings.checks import keys_of, read_table
from knights.match.settings.config import (
    MAX_ENGINES,
    Adjudication,
    DrawRule,
    MatchConfig,
    MatchEngine,
    Openings,
    ResignRule,
)
from knights.match.settings.keys import EngineKeys, MatchKeys, SharedKeys
from knights.match.settings.matchfile import overlay
from knights.match.stats.sprt import Sprt
from knights.text.errors import UsageError
from knights.text.language import _
from knights.text.printable import printable

_COMMENT_NAMES = {"speed": "nps", "time-left": "timeleft", "line": "pv"}

DEFAULT_CLOCK = "10+0.1"
MOVETIME_MARGIN = 0.1  # Engines search for all of a fixed time, and only then answer.

_NEEDS = {
    "plies": "openings", "start": "openings", "order": "openings", "two-sided": "resign",
    "syzygy-pieces": "syzygy", "alpha": "sprt", "beta": "sprt", "sprt-model": "sprt",
}  # fmt: skip


@dataclass(frozen=True)
class RunOptions:
    """Where a match runs and what it writes. This may change on resuming."""

    concurrency: int | None = None  # None is 1 here, and every thread of a cluster.
    pin: bool = False
    cluster: str | None = None
    pgn: Path | None = None
    resume: bool = False
    report: Path | None = None
    echo: bool = False  # Print every line to and from the engines.
    boards: bool = False  # Tell the display how the games in progress stand.
    settings: Mapping[str, Any] = field(default_factory=dict, compare=False)  # For the manifest.
    log: Path | None = None  # Append every line to and from the engines, and their error output.
    moves: bool = False  # Each outcome lists its moves.


def read_settings(
    settings: Mapping[str, Any], resume: bool = False
) -> tuple[MatchConfig, RunOptions]:
    keys = read_table(MatchKeys, settings)
    for key, needed in _NEEDS.items():
        if key in settings and needed not in settings:
            raise UsageError(
                _("--{key} has no effect without --{needed}.").format(key=key, needed=needed)
            )
    if not 2 <= len(keys.engine) <= MAX_ENGINES:
        raise UsageError(
            _("A match needs 2 to {most} engines, as in: knights match builtin gnuchess").format(
                most=MAX_ENGINES
            )
        )
    _clock(keys)  # So that a mistake in the shared clock is not passed over.
    entrants = [_entrant(settings, own, number) for number, own in enumerate(keys.engine, 1)]
    config = MatchConfig(
        tuple(entrants),
        keys.format,
        games=keys.games or (None if keys.sprt else 2),
        rounds=keys.rounds,
        seeds=keys.seeds or 1,
        variant=chosen_variant(keys.variant, keys.chess960),
        openings=_openings(keys),
        adjudication=_adjudication(keys),
        sprt=_sprt(keys),
        event=keys.event or MatchConfig.event,
        site=keys.site or MatchConfig.site,
        comments=_comments(keys),
    )
    _check_whole(config, keys)
    return config, replace(_run_options(keys, resume), settings=settings)


def read_sprt(settings: Mapping[str, Any]) -> Sprt | None:
    """From `sprt`, `alpha`, `beta` and `sprt-model` alone."""
    return _sprt(read_table(MatchKeys, settings))


def _sprt(keys: MatchKeys) -> Sprt | None:
    if not keys.sprt:
        return None
    return Sprt(keys.sprt.elo0, keys.sprt.elo1, keys.alpha, keys.beta, keys.sprt_model)


def _comments(keys: MatchKeys) -> tuple[str, ...]:
    written = keys.comments if isinstance(keys.comments, str) else ",".join(keys.comments or ())
    words = [_COMMENT_NAMES.get(word, word) for word in written.lower().replace(",", " ").split()]
    if unknown := [word for word in words if word not in (*LABELS, "all")]:
        problem = _("comments must be all, or some of {choices}, not {value}.")
        raise UsageError(problem.format(choices=", ".join(LABELS), value=f"{unknown[0]!r:.80}"))
    return tuple(key for key in LABELS if key in words or "all" in words)


def _check_whole(config: MatchConfig, keys: MatchKeys) -> None:
    if config.sprt and (len(config.entrants) != 2 or config.format in ("swiss", "knockout")):
        raise UsageError(_("An SPRT is a match of exactly two engines."))
    if config.rounds and config.format != "swiss":
        raise UsageError(_("--rounds is for --format swiss. --games counts the games per pairing."))
    if keys.seeds and config.format != "gauntlet":
        raise UsageError(_("--seeds is for --format gauntlet."))
    if config.seeds >= len(config.entrants):
        raise UsageError(_("--seeds must be less than the number of engines."))
    names = [entrant.name for entrant in config.entrants if entrant.name]
    if repeated := [name for name in names if names.count(name) > 1]:
        raise UsageError(
            _("Two engines are named {name!r}; each needs a name of its own.").format(
                name=repeated[0]
            )
        )


def _entrant(settings: Mapping[str, Any], own: Mapping[str, Any], number: int) -> MatchEngine:
    for key in own:
        if key in keys_of(MatchKeys) and key not in keys_of(EngineKeys):
            raise UsageError(
                _(
                    "engine {number}: {key} is a setting of the whole match. "
                    "In a file, it goes above the first [[engine]]."
                ).format(number=number, key=key)
            )
    inherited = {key: settings[key] for key in keys_of(SharedKeys) if key in settings}
    shared = read_table(SharedKeys, inherited)
    place = _("engine {number}").format(number=number)
    keys = read_table(EngineKeys, overlay(inherited, own), place)
    if not keys.command.strip():
        raise UsageError(_("engine {number} has no command.").format(number=number))
    clock = _clock(keys)
    if not (clock.timed or keys.depth or keys.nodes):
        raise UsageError(_("Without a clock, an engine needs a depth or a number of nodes."))
    return MatchEngine(
        keys.command,
        name=" ".join(printable(keys.name).split()),
        base=keys.base,
        folder=keys.folder,
        options={
            name: str(value).lower() if isinstance(value, bool) else str(value)
            for name, value in (shared.options | keys.options).items()
        },
        option_bases=shared.option_bases | keys.option_bases,
        clock=clock,
        depth=keys.depth,
        nodes=keys.nodes,
        level=keys.level,
        rating=keys.rating,
        deadline=keys.deadline,
        ponder=keys.ponder,
        restart=keys.restart,
    )


def _clock(keys: SharedKeys) -> TimeControl:
    written = keys.tc
    if keys.movetime and written is not None:
        raise UsageError(_("Give either tc or movetime, not both."))
    if keys.movetime:
        written = f"{keys.movetime:.3f}/move"
    elif written is None and (keys.depth or keys.nodes):
        return UNTIMED
    clock = TimeControl.parse(DEFAULT_CLOCK if written is None else written, SECONDS)
    usual_margin = MOVETIME_MARGIN if clock.per_move else 0.0
    margin = usual_margin if keys.margin is None else keys.margin
    return replace(clock, margin=margin, first_increment=True)


def _openings(keys: MatchKeys) -> Openings:
    shuffled = keys.order == "random" if keys.order else keys.seed is not None
    return Openings(keys.openings, shuffled, keys.seed, keys.plies, keys.start)


def _adjudication(keys: MatchKeys) -> Adjudication:
    draw, resign = keys.draw, keys.resign
    folders = keys.syzygy.split(os.pathsep) if isinstance(keys.syzygy, str) else keys.syzygy
    return Adjudication(
        DrawRule(draw.after, draw.moves, draw.score) if draw else None,
        ResignRule(resign.moves, resign.score, keys.two_sided) if resign else None,
        keys.max_moves,
        tuple(os.path.expanduser(folder) for folder in folders or () if folder),
        keys.syzygy_pieces,
    )


def _run_options(keys: MatchKeys, resume: bool) -> RunOptions:
    pgn, report, log = (Path(text) if text else None for text in (keys.pgn, keys.report, keys.log))
    if resume and not pgn:
        raise UsageError(_("--resume needs --pgn FILE, the file of the match to go on with."))
    if keys.pin and keys.cluster is not None:
        raise UsageError(_("--pin is for this machine's CPUs, and cannot go with --cluster."))
    if pgn and report and pgn.resolve() == report.resolve():
        raise UsageError(_("--pgn and --report name the same file."))
    if log and keys.cluster is not None:
        raise UsageError(_("--log is for games on this machine, and cannot go with --cluster."))
    others = [text for text in (keys.pgn, keys.report, keys.openings) if text]
    if log and any(Path(other).resolve() == log.resolve() for other in others):
        raise UsageError(_("--log needs a file of its own."))
    return RunOptions(
        keys.concurrency, keys.pin, keys.cluster, pgn, resume, report, log=log, moves=keys.moves
    )
