"""`knights games`: list, import, export, delete and repair the stored games."""

import sys
from collections.abc import Iterable
from contextlib import closing
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, BinaryIO, cast

import click

from knights.store import Store, listing
from knights.store.listing import EVENTS, Listed, Query, Show
from knights.store.store import check_id, no_such_game
from knights.store.texts import Texts
from knights.text.errors import KnightsError, UsageError
from knights.text.language import _, pgettext
from knights.text.printable import printable

if TYPE_CHECKING:
    from knights.library.library import Library

USUAL_LIMIT = 50
_ROWS_A_WRITE = 500

search_option = click.option(
    "--search", "-s", default="", help="Words from players, event, date, opening or result."
)
only_option = click.option(
    "--only", type=click.Choice([show.value for show in Show]), default="all", help="Which games."
)


@click.group("games", invoke_without_command=True)
@click.pass_context
def command(context: click.Context) -> None:
    """List, import, export and delete the stored games."""
    if context.invoked_subcommand is None:
        context.invoke(list_games)


@command.command("list")
@search_option
@only_option
@click.option(
    "--limit",
    type=click.IntRange(0, 10**9),
    help=f"At most this many. [default: {USUAL_LIMIT} on a terminal]",
)
@click.option("--json", "as_json", is_flag=True, help="Print JSON.")
def list_games(search: str, only: str, limit: int | None, as_json: bool) -> None:
    """List games, the latest first."""
    query = Query(search, Show(only))
    if limit is None and sys.stdout.isatty() and not as_json:
        limit = USUAL_LIMIT
    with closing(Store(reading=True)) as store:
        if Texts(store).unlisted():
            _library(store).list_salvaged_games()
        games = listing.listed(store, query, limit)
        if as_json:
            _print_json(games)
        elif total := listing.count(store, query):
            _print_table(games)
            if limit is not None and limit < total:
                message = _("{shown:,} of {total:,} games. Use --search or --limit.")
                print(message.format(shown=limit, total=total), file=sys.stderr)
        else:
            print(_("No game matches.") if listing.count(store) else _("No games are stored yet."))


@command.command("import")
@click.argument("files", nargs=-1, required=True, type=click.Path(readable=False))
@click.option("--quick", is_flag=True, help="Find illegal moves only when a game is opened.")
@click.option("--encoding", metavar="NAME", help="Such as windows-1251. [default: detected]")
def import_files(files: tuple[str, ...], quick: bool, encoding: str | None) -> None:
    """Add the games in these files. Those already stored are skipped.

    FILES are PGN, FEN or EPD, compressed or not; - is standard input.
    """
    from knights.files.textfile import check_encoding

    if encoding is not None:
        check_encoding(encoding)
    complete = True
    # A power cut may cost the last batch, which importing again brings back.
    with closing(Store(durable=False)) as store:
        library = _library(store)
        for name in files:
            try:
                with click.open_file(name, "rb") as file:
                    complete &= _import(library, cast(BinaryIO, file), name, quick, encoding)
            except (KnightsError, OSError) as error:
                _complain(f"{name}: {error.strerror}" if isinstance(error, OSError) else str(error))
                complete = False
    if not complete:
        sys.exit(1)


@command.command()
@click.argument("ids", nargs=-1, type=int)
@search_option
@only_option
def export(ids: tuple[int, ...], search: str, only: str) -> None:
    """Write these games, or else all, as PGN in UTF-8 to standard output."""
    from knights.library.export import export_games

    if ids and (search or only != "all"):
        raise UsageError(_("give either game numbers or --search and --only, not both"))
    problems: list[str] = []
    for text in export_games(ids or Query(search, Show(only)), problems.append):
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

    for game_id in ids:
        check_id(game_id)
    with closing(Store()) as store:
        games = {game.id: game for game in listing.describe(store, ids)}
        for game_id in ids:
            if game_id not in games:
                raise no_such_game(game_id)
        with idle_games(store, ids):
            _library(store).delete(list(games))
    print(_("Deleted:"))
    _print_table(games.values())


@command.command()
def repair() -> None:
    """Mend a damaged file of games. All that is sound is kept, and so is the old file."""
    from knights.library.repair import repair_games

    print(*repair_games(), sep="\n")


def _import(
    library: "Library", file: BinaryIO, name: str, quick: bool, encoding: str | None
) -> bool:
    """Reports what was read, however it ends. True if every game could be read."""
    from knights.library.importer import ImportCounts, check_quickly, import_games
    from protocols.importing import check_in_parallel
    from ui.cli.progress import progress_bar
    from ui.wording.library import games_in_words, import_summary

    name, size = (_("standard input"), 0) if name == "-" else (name, Path(name).stat().st_size)
    counts, check = ImportCounts(), check_quickly if quick else check_in_parallel
    try:
        with progress_bar() as show:
            for counts in import_games(library, file, name, check, encoding):
                for problem in (*counts.problems, *counts.notices):
                    print(printable(problem), file=sys.stderr)
                show(games_in_words(counts.games), counts.bytes_read, size)
    finally:
        if counts.games:
            print(printable(import_summary(name, counts)))
    if counts.added and encoding is None and not counts.encoding.startswith("UTF"):
        advice = _("If names look wrong, delete those games and import them with --encoding.")
        print(advice, file=sys.stderr)
    return not counts.unreadable


def _library(store: Store) -> "Library":
    from knights.library.library import Library  # It loads python-chess, which a list can spare.

    return Library(store)


def _complain(problem: str) -> None:
    print(f"knights: {printable(problem)}", file=sys.stderr)


def _print_json(games: Iterable[Listed]) -> None:
    import json

    print("[", end="")
    for index, game in enumerate(games):
        fields = {
            "id": game.id, "kind": game.kind, "date": game.date, "white": game.white,
            "black": game.black, "result": game.score, "unfinished": bool(game.unfinished),
            "plies": game.length, "event": game.event or EVENTS.get(game.kind, ""),
        }  # fmt: skip
        sys.stdout.write(f"{',' if index else ''}\n  {json.dumps(fields)}")
    print("\n]")


def _print_table(games: Iterable[Listed]) -> None:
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
