"""An engine as the user's settings describe it."""

from collections.abc import Mapping
from dataclasses import replace

from knights.files.settings import Settings
from knights.strength import FULL_STRENGTH
from protocols.engines.spec import EngineSpec, known_name

# The game decides these, and one saved value cannot suit every game.
_SET_BY_THE_GAME = frozenset(("uci_chess960", "uci_variant"))
_FOR_PLAY_ALONE = frozenset(
    ("skill level", "skill", "level", "strength", "uci_limitstrength", "uci_elo", "ownbook",
     "multipv")
)  # fmt: skip


def engine_from_settings(
    settings: Settings,
    name: str = "",
    *,
    level: int = FULL_STRENGTH,
    rating: int | None = None,
    ponder: bool = False,
    options: Mapping[str, str] | None = None,
    for_analysis: bool = False,
) -> EngineSpec:
    """The engine `name` with its saved options, and `options` over those.

    Without a name it is the analysis engine. `for_analysis` leaves out the saved options that
    weaken an engine or make it answer from a book. Raises `KnightsError` if it is not found.
    """
    name = name or settings.analysis_engine
    if not name:
        from protocols.engines.discovery import strongest  # The window's launch does without it.

        name = strongest()
    options = options or {}
    left_out = {option.strip().lower() for option in options} | _SET_BY_THE_GAME
    if for_analysis:
        left_out |= _FOR_PLAY_ALONE
    spec = EngineSpec.parse(name)
    if name not in settings.engine_options and known_name(name) == spec.program:
        name = spec.program  # Its real name was typed, such as "Sjaak II".
    saved = {
        option: value
        for option, value in {**spec.options, **settings.engine_options.get(name, {})}.items()
        if option.strip().lower() not in left_out
    }
    return replace(spec, level=level, rating=rating, ponder=ponder, options={**saved, **options})
