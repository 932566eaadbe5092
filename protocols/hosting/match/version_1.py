"""Plays the engines of a match that began with a version 1 manifest as they played then.

There a level set the engine's own skill option, or else a depth, and brought no handicap.
"""

from collections.abc import Iterator
from dataclasses import replace

from knights.builtin.pace import RESERVE
from knights.game.timecontrol import TimeControl
from knights.match.manifest import Manifest
from knights.match.settings.config import MatchConfig
from knights.strength import FULL_STRENGTH
from knights.text.language import _
from protocols.engines.options import EngineInfo
from protocols.engines.spec import BUILTIN, EngineSpec

_SKILL_OPTIONS = ("skill level", "skill", "level", "strength", "uci_elo")
_DEPTH_AT_LEVEL = (1, 2, 3, 4, 5, 6, 8, 10, 12)


def as_begun(saved: Manifest, specs: list[EngineSpec], infos: list[EngineInfo]) -> list[EngineSpec]:
    """Engines that have joined since are left as they are."""
    specs = specs.copy()
    for place, (record, spec, info) in enumerate(zip(saved.engines, specs, infos, strict=False)):
        if record.level and record.has_version_1_level:
            specs[place] = _at_level(spec, info, record.level)
    return specs


def notices(saved: Manifest, config: MatchConfig, specs: list[EngineSpec]) -> Iterator[str]:
    for record, entrant, spec in zip(saved.engines, config.entrants, specs, strict=False):
        if record.has_version_1_level:
            yield _(
                "{engine} keeps the strength that level {level} had when this match began."
            ).format(engine=record.name, level=record.level)
        if saved.version == 1 and spec.program == BUILTIN and _is_paced_anew(entrant.clock):
            yield _(
                "{engine} now uses more of its time on this clock than in the games so far, "
                "and may be stronger in the rest."
            ).format(engine=record.name)


def _at_level(spec: EngineSpec, info: EngineInfo, level: int) -> EngineSpec:
    spec = replace(spec, level=FULL_STRENGTH, brisk=True)
    if options := _skill_options(info, level):
        typed = {name.strip().lower() for name in spec.options}  # These go over the level.
        kept = {name: value for name, value in options.items() if name.lower() not in typed}
        return replace(spec, options={**kept, **spec.options})
    depth = min(filter(None, (spec.limits.depth, _DEPTH_AT_LEVEL[level - 1])))
    return replace(spec, limits=replace(spec.limits, depth=depth))


def _skill_options(info: EngineInfo, level: int) -> dict[str, str]:
    share = (level - 1) / (FULL_STRENGTH - 1)
    for name in _SKILL_OPTIONS:
        option = info.options.get(name)
        if option and option.kind == "spin":
            value = str(round(option.least + share * (option.most - option.least)))
            switch = info.options.get("uci_limitstrength") if name == "uci_elo" else None
            return ({switch.name: "true"} if switch else {}) | {option.name: value}
    return {}


def _is_paced_anew(clock: TimeControl) -> bool:
    """`builtin` got whole seconds for a move, and kept its full reserve on any clock."""
    return clock.timed and (clock.per_move or clock.stages[0].seconds < 2 * RESERVE)
