"""`knights games`: list, import and export the stored games."""

import json
import sys
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, BinaryIO, Literal

import typer

from knights.text.errors import KnightsError, UsageError
from knights.text.printable import printable

if TYPE_CHECKING:
    from knights.library.library import Library, Listed, Query

USUAL_LIMIT = 50

Search = Annotated[
    str, typer.Option("--search", "-s", help="Words from players, event, date, opening or result.")
]
Only = Annotated[
    Literal["all", "played", "unfinished", "imported"], typer.Option(help="Which games.")
]
Json = Annotated[bool, typer.Option("--json", help="Print JSON.")]


def register(app: typer.Typer) -> None:
    games = typer.Typer(rich_markup_mode=None)
    games.callback(invoke_without_command=True)(_games)
    games.command("list")(list_games)
    games.command("import")(import_files)
    games.command("export")(export)
    app.add_typer(games, name="games")


def _games(context: typer.Context) -> None:
    """List, import and export the stored games."""
    if context.invoked_subcommand is None:
        list_games()


def list_games(
    search: Search = "",
    only: Only = "all",
    limit: Annotated[
        int | None,
        typer.Option(min=0, max=10**9, help="At most this many. [default: 50 on a terminal]"),
    ] = None,
    as_json: Json = False,
) -> None:
    """List games, the latest first."""
    shelf, query = _shelf(), _query(search, only)
    if limit is None and sys.stdout.isatty() and not as_json:
        limit = USUAL_LIMIT
    ids = shelf.find(query)
    games = shelf.describe(ids[:limit])
    if as_json:
        _print_json(games)
    elif not ids:
        print("No game matches." if shelf.find() else "No games are stored yet.")
    else:
        print(_line("ID", "Date", "White", "Black", "Result", "Moves", "Event"))
        sys.stdout.writelines(f"{_game_line(game)}\n" for game in games)
        if limit is not None and limit < len(ids):
            print(f"{limit:,} of {len(ids):,} games. Use --search or --limit.", file=sys.stderr)


def import_files(
    files: Annotated[list[Path], typer.Argument(help="PGN, FEN or EPD; - is standard input.")],
    quick: Annotated[
        bool, typer.Option("--quick", help="Find illegal moves only when a game is opened.")
    ] = False,
) -> None:
    """Add the games in these files. Those already stored are skipped."""
    from knights.library.library import Library
    from knights.store import Store

    # A power cut may cost the last batch, which importing again brings back.
    shelf = Library(Store(durable=False))
    complete = True
    for path in files:
        try:
            if str(path) == "-":
                complete &= _import(shelf, sys.stdin.buffer, "standard input", 0, quick)
            else:
                with path.open("rb") as file:
                    complete &= _import(shelf, file, str(path), path.stat().st_size, quick)
        except (KnightsError, OSError) as error:
            cause = f"{path}: {error.strerror}" if isinstance(error, OSError) else str(error)
            print(f"knights: {printable(cause)}", file=sys.stderr)
            complete = False
    shelf.store.close()
    if not complete:
        raise typer.Exit(1)


def export(
    ids: Annotated[list[int] | None, typer.Argument(help="Games to write. [default: all]")] = None,
    search: Search = "",
    only: Only = "all",
) -> None:
    """Write games as PGN, in UTF-8, to standard output."""
    if ids and (search or only != "all"):
        raise UsageError("give either game numbers or --search and --only, not both")
    shelf = _shelf()
    for game_id in ids or sorted(shelf.find(_query(search, only))):
        sys.stdout.buffer.write(shelf.text(game_id).encode())
    sys.stdout.buffer.flush()


def _import(shelf: "Library", file: BinaryIO, name: str, size: int, quick: bool) -> bool:
    """Reports what was read, however it ends. True if every game could be read."""
    from knights.library.importer import ImportCounts, check_quickly, import_games
    from protocols.hosting.importing import check_in_parallel
    from ui.cli.progress import progress_bar

    tally, check = ImportCounts(), check_quickly if quick else check_in_parallel
    try:
        with progress_bar() as show:
            for tally in import_games(shelf, file, name, check):
                for problem in tally.problems:
                    print(printable(problem), file=sys.stderr)
                show(f"{tally.games:,} games", tally.bytes_read, size)
    finally:
        if tally.games:
            print(
                f"{printable(name)}: {tally.games:,} game{'s' * (tally.games != 1)}: "
                f"{tally.added:,} imported, {tally.duplicates:,} already stored, "
                f"{tally.unreadable:,} unreadable"
            )
    return not tally.unreadable


def _shelf() -> "Library":
    from knights.library.library import Library
    from knights.store import Store

    return Library(Store(reading=True))


def _query(search: str, only: str) -> "Query":
    from knights.library.library import Query, Show

    return Query(search, Show(only))


def _print_json(games: Iterable["Listed"]) -> None:
    print("[", end="")
    for index, game in enumerate(games):
        fields = {
            "id": game.id, "kind": game.kind, "date": game.date, "white": game.white,
            "black": game.black, "result": game.score, "unfinished": bool(game.unfinished),
            "plies": game.length, "event": game.occasion,
        }  # fmt: skip
        sys.stdout.write(f"{',' if index else ''}\n  {json.dumps(fields)}")
    print("\n]")


def _game_line(game: "Listed") -> str:
    result = "unfinished" if game.unfinished else game.score
    cells = (game.date, game.white, game.black, result)
    return printable(_line(str(game.id), *cells, str(game.moves), game.occasion))


def _line(*cells: str) -> str:
    return "{:>6}  {:10}  {:22}  {:22}  {:10}  {:>5}  {}".format(*cells).rstrip()
