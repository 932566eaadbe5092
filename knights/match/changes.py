"""What may differ when a match is resumed: it may grow, and nothing else."""

from collections.abc import Iterator
from math import inf
from typing import Any

import msgspec

from knights.match.filekinds import is_network
from knights.match.manifest import EngineRecord, Extent, Manifest
from knights.strength import FULL_STRENGTH
from knights.text.language import _

Values = dict[str, Any]  # By the names that a user knows them by. None is not set.

CAN_GROW = ("round-robin", "gauntlet")
# These change by themselves with one of the settings beside them, and are then not named.
_FOLLOWS = {
    "margin": ("clock",),
    "seed": ("openings", "order", "variant", "sprt"),
    "order": ("openings", "seed"),
    "games": ("sprt",),
    "alpha": ("sprt",),
    "beta": ("sprt",),
    "sprt-model": ("sprt",),
    "two-sided": ("resign",),
    "seeds": ("format",),
    "rounds": ("format",),
}


def forbidden_changes(saved: Manifest, now: Manifest) -> list[str]:
    """A line for each thing that the user changed and may not."""
    changed = _differences(_match_values(saved), _match_values(now))
    lines = []
    if games := changed.pop("games", None):
        if saved.format not in CAN_GROW:
            lines += [_line("games", *games), _("Only a round robin or a gauntlet can grow.")]
        elif (now.games or inf) < (saved.games or inf):
            lines += [_line("games", *games), _("A match can be lengthened, but not shortened.")]
    lines += [_line(key, *values) for key, values in changed.items()]
    field = _line("engines", len(saved.engines), len(now.engines))
    if len(now.engines) < len(saved.engines):
        return [*lines, field, _("An engine can join a match, but not leave it.")]
    if len(now.engines) > len(saved.engines) and saved.format not in CAN_GROW:
        lines += [field, _("Only a round robin or a gauntlet can grow.")]
    return list(dict.fromkeys([*lines, *_engine_lines(saved, now)]))


def growth_lines(saved: Manifest, now: Manifest) -> list[str]:
    joins = _("{engine} joins the match.")
    lines = [joins.format(engine=name) for name in now.names[len(saved.engines) :]]
    if now.games is None and saved.games is not None:
        lines.append(_("The SPRT no longer has a limit on its games."))
    elif now.games != saved.games:
        line = _("Games per pairing go from {before:,} to {now:,}.")
        lines.append(line.format(before=saved.games, now=now.games))
    return lines


def extents_before(saved: Manifest, now: Manifest) -> list[Extent]:
    if saved.games is None or (saved.games, len(saved.engines)) == (now.games, len(now.engines)):
        return saved.earlier
    return [*saved.earlier, Extent(len(saved.engines), saved.games)]


def changed_files(before: EngineRecord, now: EngineRecord) -> list[str]:
    """A file that is not seen now may be loaded late, unless another has taken its place.

    A network is found whether or not it is loaded, so one that is not seen is gone.
    """
    old, new = before.loaded, now.loaded
    changed = {name for name in old.keys() & new.keys() if old[name] != new[name]}
    gone = {name for name in old if name not in new and old[name] not in new.values()}
    is_replaced = bool(new.keys() - old.keys())
    return sorted(changed | {name for name in gone if is_replaced or is_network(name)})


def _engine_lines(saved: Manifest, now: Manifest) -> Iterator[str]:
    changes = [_engine_changes(*pair) for pair in zip(saved.engines, now.engines, strict=False)]
    for number, changed in enumerate(changes, 1):
        for key, values in changed.items():
            is_shared = all(other.get(key) == values for other in changes)
            yield _line(key if is_shared else f"engine {number} {key}", *values)
    if any("command" in changed for changed in changes):
        yield _(
            "For another match, name another file. To add an engine to this one, "
            "name it alone, or after all of the match's own."
        )
    for before, engine in zip(saved.engines, now.engines, strict=False):
        if not any(changes) and (files := changed_files(before, engine)):
            yield _("{engine} uses files that have changed: {files}").format(
                engine=before.name, files=", ".join(files)
            )
    if saved.levels != now.levels:
        for engine in saved.engines:
            is_weakened = engine.rating or engine.level not in (None, FULL_STRENGTH)
            if is_weakened and not engine.has_version_1_level:
                yield _(
                    "{engine} was weakened by another version of Knights, and would now play at "
                    "another strength. Finish the match with that version, or begin it anew."
                ).format(engine=engine.name)


def _engine_changes(saved: EngineRecord, now: EngineRecord) -> dict[str, tuple[Any, Any]]:
    def values(engine: EngineRecord) -> Values:
        fields = msgspec.structs.asdict(engine)
        del fields["loaded"], fields["has_version_1_level"]
        return {**fields.pop("identity"), **fields}

    changed = _differences(values(saved), values(now))
    if "command" in changed:  # Another engine has other files and another name.
        return {"command": changed["command"]}
    if "none" in changed.get("clock", ()) and changed.keys() & {"depth", "nodes"}:
        del changed["clock"]  # Either limit takes the place of the usual clock.
    contents = [key for key in changed if key == "program" or key.startswith("checksum of ")]
    if contents:
        changed.pop("name", None)
    if any(key.startswith("option ") for key in changed):  # It may name another file.
        return {key: pair for key, pair in changed.items() if key not in contents or all(pair)}
    return changed


def _match_values(manifest: Manifest) -> Values:
    book, rules, sprt = manifest.openings, manifest.adjudication, manifest.sprt
    draw, resign = rules.draw, rules.resign
    return {
        **{key: getattr(manifest, key) for key in ("format", "games", "rounds", "seeds")},
        **{key: getattr(manifest, key) for key in ("variant", "event", "site")},
        "openings": book.checksum and _("a book with checksum {sum}").format(sum=book.checksum),
        "order": "random" if book.shuffled else "sequential",
        "seed": book.seed,
        "plies": book.plies,
        "start": book.start,
        **{key.replace("_", "-"): value for key, value in vars(rules).items()},
        "draw": draw and " ".join(map(str, vars(draw).values())),
        "resign": resign and f"{resign.moves} {resign.score}",
        "two-sided": resign and resign.two_sided,
        "syzygy": ", ".join(rules.syzygy) or None,
        "sprt": sprt and f"{sprt.elo0:.12g} {sprt.elo1:.12g}",
        "alpha": sprt and sprt.alpha,
        "beta": sprt and sprt.beta,
        "sprt-model": sprt and sprt.model,
    }


def _differences(before: Values, now: Values) -> dict[str, tuple[Any, Any]]:
    pairs = {key: (before.get(key), now.get(key)) for key in before | now}
    changed = {key: pair for key, pair in pairs.items() if pair[0] != pair[1]}
    for key, causes in _FOLLOWS.items():
        if any(cause in changed for cause in causes):
            changed.pop(key, None)
    return changed


def _line(key: str, *values: Any) -> str:
    before, now = (_("not set") if value is None else value for value in values)
    return _("{key}: was {before}, is now {now}").format(key=key, before=before, now=now)
