"""Which engine analyses a game: the user's, unless it does not know the game's rules."""

from contextlib import suppress

from knights.files.settings import Settings
from knights.game.variant import STANDARD, Variant
from knights.text.errors import KnightsError
from knights.text.language import _
from protocols.engines.discovery import describe, installed
from protocols.engines.saved import engine_from_settings
from protocols.engines.spec import BUILTIN, EngineSpec

_STAND_INS = ("stockfish", "fairy-stockfish")  # Strongest first. The bundled engine plays all.


class UnplayedVariantError(KnightsError):
    """The engine works, but not for this game."""


async def engine_for(settings: Settings, variant: Variant, name: str = "") -> EngineSpec:
    """The analysis engine if it plays the variant, and otherwise the best that does.

    An engine given by `name` is never replaced: that raises `UnplayedVariantError`.
    """
    spec = engine_from_settings(settings, name, for_analysis=True)
    if variant is STANDARD or (await describe(spec)).plays(variant):
        return spec
    if name:
        message = _("{engine} does not play {variant}; leave out --engine to have one chosen")
        raise UnplayedVariantError(message.format(engine=spec.label, variant=_(variant.title)))
    for other in filter(installed().__contains__, _STAND_INS):
        with suppress(KnightsError):
            spec = engine_from_settings(settings, other, for_analysis=True)
            if (await describe(spec)).plays(variant):
                return spec
    return engine_from_settings(settings, BUILTIN, for_analysis=True)
