"""From entrants as the user wrote them to engines that are found, checked and named."""

import os
from collections.abc import Callable, Sequence
from contextlib import chdir
from dataclasses import replace
from pathlib import Path

from knights.match.settings.config import MatchConfig, MatchEngine
from knights.text.errors import KnightsError
from protocols.engines.options import EngineInfo
from protocols.engines.spec import BUILTIN, FULL_STRENGTH, EngineSpec, Limits


def spec_of(entrant: MatchEngine, skip_bad_options: bool) -> EngineSpec:
    folder = entrant.folder and str(Path(entrant.folder).absolute())
    with chdir(entrant.base or os.curdir):
        spec = EngineSpec.parse(entrant.command, folder)
    return replace(
        spec,
        command=(*spec.command, *entrant.arguments),
        name=entrant.name or spec.name,
        options=entrant.options,
        skip_bad_options=skip_bad_options,
        limits=Limits(entrant.depth or 0, entrant.nodes or 0),
        level=entrant.level or FULL_STRENGTH,
        ponder=entrant.ponder,
        reuse=not entrant.restart,
        greeting=entrant.init_lines,
        white_scores=entrant.white_pov,
        error_file=entrant.error_file and str(Path(entrant.error_file).absolute()),
        patience=spec.patience * entrant.patience_scale,
        deadline=entrant.deadline or spec.deadline * entrant.patience_scale,
    )


def program_of(spec: EngineSpec) -> Path | None:
    return None if spec.text.endswith(BUILTIN) else Path(spec.command[0])


def line_up(
    setup: MatchConfig,
    specs: Sequence[EngineSpec],
    infos: Sequence[EngineInfo],
    warn: Callable[[str], None],
) -> tuple[MatchConfig, list[EngineSpec]]:
    """The setup and specs with what the engines said about themselves."""
    names = [spec.name or info.name for spec, info in zip(specs, infos, strict=True)]
    if not setup.cutechess:
        names = _distinct(names, [spec.label for spec in specs])
    entrants, ready = [], []
    for entrant, spec, info, name in zip(setup.entrants, specs, infos, names, strict=True):
        if problem := info.problem_with(setup.chess960, spec.limits):
            raise KnightsError(f"{name} {problem}")
        for warning in info.warnings:
            warn(warning)
        entrants.append(replace(entrant, name=name))
        ready.append(replace(spec, name=name, dialect=info.dialect))
    return replace(setup, entrants=tuple(entrants)), ready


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
