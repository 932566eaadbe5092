"""`knights resume`."""

from contextlib import closing

import click

from ui.cli.frontend import open_text, open_window, text_option, wants_window


@click.command("resume")
@click.argument("game", metavar="[ID]", type=click.IntRange(1, 2**62), required=False)
@text_option
def command(game: int | None, text: bool) -> None:
    """Go on with an unfinished game, by default the latest. It opens paused.

    ID is from `knights games list`.
    """
    if not wants_window(text):
        open_text(None, game)
    from knights.store import Store
    from knights.store.lock import free_game

    with closing(Store()) as store:
        stored, lock = free_game(store, game)
        lock.release(for_good=False)
    open_window(None, stored.id)
