"""`knights explore`: what the library's games played in a position."""

import sys
from contextlib import closing
from typing import TYPE_CHECKING

import click

from knights.text.errors import KnightsError
from knights.text.language import _, pgettext
from knights.text.printable import printable
from ui.cli.games import collection_option, color_option, player_option, print_table, side_of

if TYPE_CHECKING:
    import chess

    from knights.library.explorer import Exploration
    from knights.store.listing import Listed


@click.command("explore")
@click.argument("moves", metavar="[MOVE]...", nargs=-1)
@click.option("--fen", help="Start from this position.")
@click.option("--variant", metavar="NAME", help="Such as chess960. [default: standard]")
@player_option
@color_option
@collection_option
@click.option(
    "--games",
    "limit",
    type=click.IntRange(0, 10**9),
    default=10,
    show_default=True,
    help="List this many of the games.",
)
@click.option("--json", "as_json", is_flag=True, help="Print JSON.")
def command(
    moves: tuple[str, ...],
    fen: str | None,
    variant: str | None,
    player: str,
    color: str | None,
    collection: str,
    limit: int,
    as_json: bool,
) -> None:
    """Show what was played after these moves in the stored games, and how it scored."""
    from knights.library.explorer import Explorer, Scope
    from knights.library.library import Library
    from knights.store import Store
    from protocols.exploring import explore
    from ui.cli.importing import finish_indexing
    from ui.wording.library import unindexed_in_words

    board = _position(moves, fen, variant)
    scope = Scope(collection, player, side_of(color, player))
    with closing(Store(durable=False, reading=True, patience=2)) as store:
        library = Library(store)
        try:
            finish_indexing(library)
        except KnightsError as error:  # A locked or read-only file can still be asked.
            print(f"knights: {printable(str(error))}", file=sys.stderr)
        found = explore(Explorer(library), board, scope, limit)
        games = list(library.describe(found.ids))
    if as_json:
        _print_json(found)
    else:
        _print_text(found, board.turn, games, player)
    if found.unindexed:
        raise KnightsError(unindexed_in_words(found.unindexed))


def _position(moves: tuple[str, ...], fen: str | None, name: str | None) -> "chess.Board":
    import re

    from knights.game.variant import STANDARD, variant_named
    from knights.pgn.positions import parse_position
    from ui.wording.moves import read_typed_move

    variant = variant_named(name) if name else STANDARD
    board = variant.board() if fen is None else parse_position(fen, variant)
    for word in re.sub(r"(?<!\S)\d+[.…]+|(?<!\S)\.\.+", " ", " ".join(moves)).split():
        board.push(read_typed_move(board, word))
    return board


def _print_json(found: "Exploration") -> None:
    import json

    moves = [{**move._asdict(), "move": move.move.uci()} for move in found.moves]
    print(json.dumps({**found._asdict(), "moves": moves}, indent=2))


def _print_text(found: "Exploration", turn: bool, games: "list[Listed]", player: str) -> None:
    from ui.wording.library import exploration_in_words, score_in_percent

    print(printable(exploration_in_words(found, player)))
    line = "{:8} {:>9} {:>9} {:>9} {:>9} {:>9} {:>9}".format
    if found.moves:
        white, black = pgettext("column", "White"), pgettext("column", "Black")
        print()
        print(line(_("Move"), _("Games"), white, _("Draws"), black, _("Score"), _("Elo")))
    for move in found.moves:
        counts = (f"{count:,}" for count in (move.games, move.white, move.draws, move.black))
        print(line(move.san, *counts, score_in_percent(move, turn), move.rating or "").rstrip())
    if games:
        print()
        print_table(games)
