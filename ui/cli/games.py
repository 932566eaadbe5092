"""`knights games`: list, import, export, delete and repair the stored games."""

import sys
from collections.abc import Callable, Iterable
from contextlib import closing, suppress
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, Any, BinaryIO, TypeVar, cast

import click

from knights.store import Store, listing
from knights.store.collections import Collections, collection_name
from knights.store.listing import EVENTS, EVERYTHING, Listed, Query, Show
from knights.store.store import check_id, no_such_game
from knights.store.texts import Texts
from knights.text.errors import KnightsError, UsageError
from knights.text.language import _, ngettext, pgettext
from knights.text.printable import printable
from ui.cli import fetch
from ui.cli.encoding import encoding_option

if TYPE_CHECKING:
    from knights.library.library import Library

USUAL_LIMIT = 50
_ROWS_A_WRITE = 500

_CHECKED_FOR_A_SEARCH = 2_000  # A longer backlog would hold up the answer.
_ELO = click.IntRange(0, 9999)
_Command = TypeVar("_Command", bound=Callable[..., None])

player_option = click.option("--player", metavar="NAME", default="", help="This player's games.")
color_option = click.option(
    "--color", type=click.Choice(["white", "black"], case_sensitive=False), help="The player's."
)
collection_option = click.option(
    "--collection", metavar="NAME", default="", help="The games of this collection."
)
_FILTERS = (
    click.option(
        "--search", "-s", default="", help="Words from players, event, date, opening or result."
    ),
    click.option(
        "--only", type=click.Choice([*map(str, Show)]), default="all", help="Which games."
    ),
    collection_option,
    player_option,
    color_option,
    click.option("--min-elo", type=_ELO, default=0, help="Of both players."),
    click.option("--max-elo", type=_ELO, default=0, help="Of both players."),
    click.option("--since", metavar="DATE", default="", help="Such as 2024 or 2024-03-09."),
    click.option("--until", metavar="DATE", default="", help="Likewise, and inclusive."),
    click.option("--result", type=click.Choice(listing.SCORES), help="How it ended."),
    click.option("--opening", default="", help="ECO codes such as B20-B99, or words of its name."),
    click.option("--variant", metavar="NAME", help="Such as standard or crazyhouse."),
)


def filter_options(function: _Command) -> _Command:
    for option in reversed(_FILTERS):
        function = option(function)
    return function


def side_of(color: str | None, player: str) -> bool | None:
    if color and not player.strip():
        raise UsageError(_("--color is the player's colour, so it needs --player"))
    return color == "white" if color else None


@click.group("games", invoke_without_command=True)
@click.pass_context
def command(context: click.Context) -> None:
    """List, import, export and delete the stored games."""
    if context.invoked_subcommand is None:
        context.invoke(list_games)


command.add_command(fetch.command)


@command.command("list")
@filter_options
@click.option(
    "--limit",
    type=click.IntRange(0, 10**9),
    help=f"At most this many. [default: {USUAL_LIMIT} on a terminal]",
)
@click.option("--json", "as_json", is_flag=True, help="Print JSON.")
def list_games(limit: int | None, as_json: bool, **filters: Any) -> None:
    """List games, the latest first."""
    query = _query(**filters)
    _index_for(query, _CHECKED_FOR_A_SEARCH)
    if limit is None and sys.stdout.isatty() and not as_json:
        limit = USUAL_LIMIT
    with closing(Store(reading=True)) as store:
        if Texts(store).unlisted():
            _library(store).list_salvaged_games()
        games = listing.listed(store, query, limit)
        if as_json:
            _print_json(games)
        elif total := listing.count(store, query):
            print_table(games)
            if limit is not None and limit < total:
                message = _("{shown:,} of {total:,} games. Use --search or --limit.")
                print(message.format(shown=limit, total=total), file=sys.stderr)
        else:
            print(_("No game matches.") if listing.count(store) else _("No games are stored yet."))


@command.command("import")
@click.argument("files", nargs=-1, required=True, type=click.Path(readable=False))
@click.option("--quick", is_flag=True, help="List the games now; check and index them later.")
@encoding_option
@click.option("--replace", is_flag=True, help="Replace copies that were read in another encoding.")
@click.option("--collection", metavar="NAME", help="Also put the games in this collection.")
def import_files(
    files: tuple[str, ...], quick: bool, encoding: str | None, replace: bool, collection: str | None
) -> None:
    """Add the games in these files. Those already stored are skipped.

    FILES are PGN, FEN or EPD, compressed or not; - is standard input.
    """
    from ui.cli.importing import finish_indexing, import_file

    if replace and not encoding:
        raise UsageError(_("--replace needs --encoding."))
    collection = "" if collection is None else collection_name(collection)
    complete = True
    # A power cut may cost the last batch, which importing again brings back.
    with closing(Store(durable=False)) as store:
        library = _library(store)
        for name in files:
            try:
                with click.open_file(name, "rb") as file:
                    complete &= import_file(
                        library,
                        cast(BinaryIO, file),
                        _("standard input") if name == "-" else name,
                        size=0 if name == "-" else Path(name).stat().st_size,
                        encoding=encoding,
                        collection=collection,
                        replace=replace,
                    )
            except (KnightsError, OSError) as error:
                _complain(f"{name}: {error.strerror}" if isinstance(error, OSError) else str(error))
                complete = False
        if not quick:
            finish_indexing(library)
    if not complete:
        sys.exit(1)


@command.command()
@click.argument("ids", nargs=-1, type=int)
@filter_options
def export(ids: tuple[int, ...], **filters: Any) -> None:
    """Write these games, or else all, as PGN in UTF-8 to standard output."""
    from knights.library.export import export_games

    query = _query(**filters)
    if ids and query != EVERYTHING:
        raise UsageError(_("give either game numbers or a search and filters, not both"))
    _index_for(query, sys.maxsize)
    problems: list[str] = []
    for text in export_games(ids or query, problems.append):
        sys.stdout.buffer.write(text.encode())
    sys.stdout.buffer.flush()
    for problem in problems:
        _complain(problem)
    if problems:
        sys.exit(1)


@command.command()
@click.argument("ids", metavar="ID...", nargs=-1, required=True, type=int)
def delete(ids: tuple[int, ...]) -> None:
    """Delete these games for good. If one is missing or in play, none is deleted."""
    from knights.store.lock import idle_games

    with closing(Store()) as store:
        games = _existing(store, ids)
        with idle_games(store, ids):
            _library(store).delete(list(games))
    print(_("Deleted:"))
    print_table(games.values())


@command.command()
@click.option("--rebuild", is_flag=True, help="Throw the index away and make it anew.")
def index(rebuild: bool) -> None:
    """Check and index the games that still wait for it."""
    from knights.store.backlog import Backlog
    from ui.cli.importing import finish_indexing

    with closing(Store(durable=False)) as store:
        if rebuild:
            Backlog(store).refill()
        finish_indexing(_library(store))
    print(_("The games are checked and indexed."))


@command.command()
def collections() -> None:
    """List the collections, each with its number of games."""
    with closing(Store(reading=True)) as store:
        for name in Collections(store).names():
            print(f"{listing.count(store, Query(collection=name)):>8}  {printable(name)}")


@command.command()
@click.argument("name")
@click.argument("ids", metavar="ID...", nargs=-1, required=True, type=int)
@click.option("--remove", is_flag=True, help="Take them out of it. They stay in the library.")
def collect(name: str, ids: tuple[int, ...], remove: bool) -> None:
    """Put these games in the collection NAME."""
    with closing(Store()) as store:
        games, named = list(_existing(store, ids)), Collections(store)
        if remove:
            named.remove(named.existing(name), games)
        else:
            named.add(name, games)


@command.command()
def repair() -> None:
    """Mend damaged files of games and training. All that is sound is kept, and the old file."""
    from knights.library.repair import repair_games

    print(*repair_games(), sep="\n")


def _query(
    search: str,
    only: str,
    color: str | None,
    result: str | None,
    variant: str | None,
    **others: Any,
) -> Query:
    if variant:
        from knights.game.variant import variant_named

        variant = variant_named(variant).name
    side = side_of(color, others["player"])
    return Query(
        search, Show(only), color=side, result=result or "", variant=variant or "", **others
    )


def _index_for(query: Query, longest_backlog: int) -> None:
    """Opening names, and an older store's ratings, can be found only once games are indexed."""
    if not (query.text or query.opening or query.variant or query.min_elo or query.max_elo):
        return
    from knights.store.backlog import Backlog

    # If the file is locked, read-only or damaged, what follows says as much as matters.
    with suppress(KnightsError), closing(Store(durable=False, reading=True, patience=0)) as store:
        if 0 < Backlog(store).size() <= longest_backlog:
            from ui.cli.importing import finish_indexing

            with suppress(KnightsError):
                finish_indexing(_library(store))
        if waiting := Backlog(store).size():
            message = ngettext(
                "{count:,} game may be missed until `knights games index` has indexed it.",
                "{count:,} games may be missed until `knights games index` has indexed them.",
                waiting,
            )
            print(message.format(count=waiting), file=sys.stderr)


def _existing(store: Store, ids: tuple[int, ...]) -> dict[int, Listed]:
    for game_id in ids:
        check_id(game_id)
    games = {game.id: game for game in listing.describe(store, ids)}
    for game_id in ids:
        if game_id not in games:
            raise no_such_game(game_id)
    return games


def _library(store: Store) -> "Library":
    from knights.library.library import Library  # It loads python-chess, which a list can spare.

    return Library(store)


def _complain(problem: str) -> None:
    print(f"knights: {printable(problem)}", file=sys.stderr)


def _print_json(games: Iterable[Listed]) -> None:
    import json

    print("[", end="")
    for place, game in enumerate(games):
        fields = {
            "id": game.id, "kind": game.kind, "date": game.date, "white": game.white,
            "black": game.black, "result": game.score, "unfinished": bool(game.unfinished),
            "plies": game.length, "event": game.event or EVENTS.get(game.kind, ""),
            "white_elo": game.white_elo or None, "black_elo": game.black_elo or None,
            "eco": game.eco, "opening": game.opening, "variant": game.variant or None,
        }  # fmt: skip
        sys.stdout.write(f"{',' if place else ''}\n  {json.dumps(fields)}")
    print("\n]")


def print_table(games: Iterable[Listed]) -> None:
    line = "{:>6}  {:10}  {:22}  {:22}  {:10}  {:>5}  {}".format
    white, black = pgettext("column", "White"), pgettext("column", "Black")
    print(line(_("ID"), _("Date"), white, black, _("Result"), _("Moves"), _("Event")))
    unfinished = _("unfinished")

    def row(game: Listed) -> str:
        result = unfinished if game.unfinished else game.score
        text = line(game.id, game.date, game.white, game.black, result, game.moves, game.occasion)
        return (text if text.isprintable() else printable(text)).rstrip()

    rows = map(row, games)
    while page := list(islice(rows, _ROWS_A_WRITE)):
        print("\n".join(page))
