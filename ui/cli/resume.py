"""`knights resume`."""

from contextlib import closing
from typing import Annotated

import typer

from ui.cli.frontend import Text, open_text, open_window, wants_window


def register(app: typer.Typer) -> None:
    app.command()(resume)


def resume(
    game: Annotated[
        int | None,
        typer.Argument(metavar="[ID]", min=1, max=2**62, help="From `knights games list`."),
    ] = None,
    text: Text = False,
) -> None:
    """Go on with an unfinished game, by default the latest. It opens paused."""
    if not wants_window(text):
        open_text(None, game)
    from knights.store import Store
    from knights.store.lock import free_game

    with closing(Store()) as store:
        stored, hold = free_game(store, game)
        hold.release(for_good=False)
    open_window(None, stored.id)
