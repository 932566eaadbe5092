"""Finding the engines that are installed, and remembering what they said about themselves."""

import asyncio
import hashlib
import json
from contextlib import suppress
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

from knights.files.folders import cache_folder
from knights.game.result import Ending
from knights.game.variant import STANDARD, Variant
from knights.protocol import Fault
from knights.text.errors import KnightsError
from knights.text.language import _
from protocols.engines.added import added_engines
from protocols.engines.engine import Engine, EngineError
from protocols.engines.options import EngineInfo, Option
from protocols.engines.spec import BUILTIN, KNOWN, MAIA, EngineSpec, has_maia, on_path

CACHE_VERSION = 3
_FOR_ANALYSIS = ("stockfish", "berserk", "ethereal", "ethereal-chess", "komodo", "fairy-stockfish")


def installed() -> list[str]:
    """The bundled, added and known engines on this machine. It runs nothing, so it is instant."""
    names = [BUILTIN, MAIA] if has_maia() else [BUILTIN]
    with suppress(KnightsError):  # Whoever names an engine is told what is wrong with the file.
        names += [engine.name for engine in added_engines()]
    return list(dict.fromkeys([*names, *filter(on_path, KNOWN)]))


async def playing(variant: Variant) -> list[str]:
    """Those of `installed` that play the variant. Engines are asked once, and then remembered."""
    if variant == STANDARD:
        return installed()
    infos = await survey()
    return [n for n, info in infos.items() if isinstance(info, EngineInfo) and info.plays(variant)]


def strongest() -> str:
    """The engine to use for hints and analysis where the user has named none."""
    return next(filter(on_path, (*_FOR_ANALYSIS, "toga2", "glaurung")), BUILTIN)


async def describe(spec: EngineSpec) -> EngineInfo:
    """An engine's name, protocol and options, from the cache while its program is unchanged."""
    entry = _cache_entry(spec)
    with suppress(OSError, ValueError, KeyError, TypeError, AttributeError):  # It is only a cache.
        return _info(json.loads(entry.read_bytes()))
    plain = EngineSpec(spec.command, spec.dialect, spec.name, spec.terminal, spec.folder)
    engine = Engine(replace(plain, patience=spec.patience))
    try:
        info = await engine.start()
    finally:
        engine.close()
    _remember(entry, json.dumps(asdict(info)))
    return info


async def survey(patience: float = 10.0) -> dict[str, EngineInfo | KnightsError]:
    """Every installed engine, described or with the reason why it does not work.

    One that stays silent is not waited for again until it changes, or has answered `describe`.
    """

    async def ask(name: str) -> EngineInfo | KnightsError:
        try:
            spec = replace(EngineSpec.parse(name), patience=patience)
        except KnightsError as error:  # An added engine's program has gone.
            return error
        entry = _cache_entry(spec)
        silent = entry.with_suffix(".silent")
        if entry.exists() or not silent.exists():
            try:
                return await describe(spec)
            except EngineError as error:
                if error.fault.ending is not Ending.STALL:
                    return error
                _remember(silent, "")
        message = _("{name} did not answer; `knights engines {name}` asks it again")
        return EngineError(Fault(message.format(name=name), Ending.STALL))

    names = installed()
    return dict(zip(names, await asyncio.gather(*map(ask, names)), strict=True))


def _remember(entry: Path, text: str) -> None:
    with suppress(OSError):
        entry.parent.mkdir(parents=True, exist_ok=True)
        entry.write_text(text)


def _cache_entry(spec: EngineSpec) -> Path:
    files = [path.stat() for path in spec.files()]
    identity = repr((spec.text, spec.folder, [(file.st_mtime_ns, file.st_size) for file in files]))
    name = hashlib.sha256(identity.encode()).hexdigest()[:24]
    return cache_folder() / f"engines-{CACHE_VERSION}" / f"{name}.json"


def _info(fields: dict[str, Any]) -> EngineInfo:
    options = {
        key: Option(**{**option, "choices": tuple(option["choices"])})
        for key, option in fields["options"].items()
    }
    return EngineInfo(**{**fields, "options": options, "variants": tuple(fields["variants"])})
