"""Repairs the user's stored games, on request."""

from contextlib import closing

from knights.library.library import Library
from knights.store import Store
from knights.store.repair import repair
from knights.store.store import games_file
from knights.text.language import _


def repair_games() -> list[str]:
    """Returns what came of it, in sentences."""
    losses = repair(games_file()) if games_file().exists() else None
    if losses is None:
        return [_("Nothing is damaged.")]
    with closing(Store()) as store:
        Library(store).list_salvaged_games()
    return [*losses.sentences(), *([] if losses.any else [_("No game was lost.")])]
