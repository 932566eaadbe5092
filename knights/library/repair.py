"""Repairs the user's stored games and their training, on request."""

from contextlib import closing

from knights.library.library import Library
from knights.store import Store
from knights.store.repair import repair
from knights.store.store import games_file
from knights.store.training import TrainingStore, training_file
from knights.store.training_repair import repair_training
from knights.text.errors import KnightsError
from knights.text.language import _


def repair_games() -> list[str]:
    """Returns what came of it, in sentences."""
    return [*_games(), *_training()] or [_("Nothing is damaged.")]


def _games() -> list[str]:
    losses = repair(games_file()) if games_file().exists() else None
    if losses is None:
        return []
    with closing(Store()) as store:
        Library(store).list_salvaged_games()
    return [*losses.sentences(), *([] if losses.any else [_("No game was lost.")])]


def _training() -> list[str]:
    if not training_file().exists():
        return []
    try:
        TrainingStore().close()  # It refuses a later version, and sets aside what cannot be opened.
        kept_as = repair_training(training_file())
    except KnightsError as error:  # It must not hide what became of the games.
        return [str(error)]
    message = _(
        "The training file was damaged and is repaired; the old file is {path}. "
        "Import a deck again if it lacks exercises."
    )
    return [message.format(path=kept_as)] if kept_as else []
