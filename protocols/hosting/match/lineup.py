"""From entrants as the user wrote them to engines that are found, checked and named."""

import os
import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path

import chess

from knights.match.settings.config import MatchConfig, MatchEngine
from knights.strength import FULL_STRENGTH
from knights.text.errors import KnightsError
from protocols.engines.handicap import shortfall
from protocols.engines.options import EngineInfo
from protocols.engines.spec import EngineSpec, Limits

_NO_PATH = re.compile(r"-?\d+|true|false", re.IGNORECASE)  # Even if a folder has that name.


def spec_of(entrant: MatchEngine, skip_bad_options: bool) -> EngineSpec:
    folder = entrant.folder and str(Path(entrant.folder).absolute())
    spec = EngineSpec.parse(entrant.command, folder, entrant.base)
    return replace(
        spec,
        command=(*spec.command, *entrant.arguments),
        name=entrant.name or spec.name,
        options={
            **spec.options,
            **{name: _option_value(entrant, spec, name) for name in entrant.options},
        },
        skip_bad_options=skip_bad_options,
        limits=Limits(entrant.depth or 0, entrant.nodes or 0),
        level=entrant.level or FULL_STRENGTH,
        rating=entrant.rating,
        ponder=entrant.ponder,
        reuse=not entrant.restart,
        greeting=entrant.init_lines,
        white_scores=entrant.white_pov,
        error_file=entrant.error_file and str(Path(entrant.error_file).absolute()),
        patience=spec.patience * entrant.patience_scale,
        deadline=entrant.deadline or spec.deadline * entrant.patience_scale,
    )


def line_up(
    config: MatchConfig,
    specs: Sequence[EngineSpec],
    infos: Sequence[EngineInfo],
    warn: Callable[[str], None],
) -> tuple[MatchConfig, list[EngineSpec]]:
    """The config and specs with what the engines said about themselves."""
    names = [spec.name or info.name for spec, info in zip(specs, infos, strict=True)]
    if config.conventions.renames_namesakes:
        names = _distinct(names, [spec.label for spec in specs])
    entrants, ready = [], []
    for entrant, spec, info, name in zip(config.entrants, specs, infos, names, strict=True):
        if problem := info.problem_with(config.variant, spec.limits, name=name):
            raise KnightsError(problem)
        for warning in info.warnings if config.conventions.tells_of_bad_options else ():
            warn(warning)
        if note := shortfall(spec):
            warn(note)
        entrants.append(replace(entrant, name=name))
        ready.append(replace(spec, name=name, dialect=info.dialect))
    return replace(config, entrants=tuple(entrants)), ready


def start_problem(
    config: MatchConfig, infos: Sequence[EngineInfo], start: chess.Board
) -> str | None:
    """Why some engine cannot begin a game from this position."""
    for entrant, info in zip(config.entrants, infos, strict=True):
        if problem := info.problem_with(config.variant, Limits(), name=entrant.name, start=start):
            return problem
    return None


def _option_value(entrant: MatchEngine, spec: EngineSpec, name: str) -> str:
    """A path is found in the `folder` that the engine was given, or where the option was written.

    The spec itself looks where the engine's command was written, which may be a third place.
    """
    value = entrant.options[name]
    written_in = entrant.option_bases.get(name) or os.curdir
    for base in filter(None, (entrant.folder, written_in)):
        here = replace(spec, base=str(Path(base).absolute()))
        if not _NO_PATH.fullmatch(value) and (found := here.located(value)) != value:
            return value if here.base == spec.base else found
    return value


def _distinct(names: list[str], labels: list[str]) -> list[str]:
    """Two builds of one engine report one name: they go by their files' names, or by number."""
    names = [label if names.count(name) > 1 and labels.count(label) == 1 else name
             for name, label in zip(names, labels, strict=True)]  # fmt: skip
    distinct: list[str] = []
    for place, name in enumerate(names, 1):
        if names.count(name) > 1:
            name = f"{name}-{place}"
            while name in names or name in distinct:
                name += "'"
        distinct.append(name)
    return distinct
