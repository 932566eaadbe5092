"""`knights match`: engines against each other, without a window."""

from pathlib import Path
from typing import Annotated, Any

import typer


def _flag(words: str, metavar: str | None = None, *names: str) -> Any:
    return typer.Option(*names, help=words, metavar=metavar, show_default=False)


SprtBounds = Annotated[
    tuple[float, float] | None, _flag("Test whether the first engine is stronger.", "ELO0 ELO1")
]
Alpha = Annotated[float | None, _flag("The SPRT's chance of wrongly accepting H1 (0.05).", "P")]
Beta = Annotated[float | None, _flag("The SPRT's chance of wrongly accepting H0 (0.05).", "P")]
SprtModel = Annotated[str | None, _flag("Elo of the bounds: normalized (usual) or logistic.")]
Report = Annotated[str | None, _flag("Write a page with the crosstable and plots.", "FILE.html")]
Json = Annotated[bool, _flag("Print JSON Lines; the last is the summary.", None, "--json")]


def register(app: typer.Typer) -> None:
    app.command()(match)


def match(
    engines: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="ENGINE ENGINE...",
            help="Each is builtin, a name from `knights engines` or a quoted command line. "
            "A first argument FILE.toml gives engines and settings, which flags override.",
        ),
    ] = None,
    games: Annotated[int | None, _flag("Games per pairing (2; no limit with --sprt).", "N")] = None,
    tc: Annotated[str | None, _flag("The clock, in seconds (10+0.1).", "[MOVES/]TIME+INC")] = None,
    depth: Annotated[int | None, _flag("Search this deep.", "N")] = None,
    nodes: Annotated[int | None, _flag("Search this many nodes.", "N")] = None,
    movetime: Annotated[float | None, _flag("A fixed time for each move.", "SECONDS")] = None,
    margin: Annotated[
        float | None, _flag("Overrun allowed (0; 0.1 with --movetime).", "SECONDS")
    ] = None,
    deadline: Annotated[
        float | None, _flag("Without a clock, a move that takes longer loses.", "SECONDS")
    ] = None,
    ponder: Annotated[bool, _flag("Think on the opponent's time.", None, "--ponder")] = False,
    restart: Annotated[bool, _flag("Restart engines for each game.", None, "--restart")] = False,
    name: Annotated[list[str] | None, _flag("Once per engine, in order.", "NAME", "--name")] = None,
    option: Annotated[list[str] | None, _flag("An option of every engine.", "NAME=VALUE")] = None,
    set_: Annotated[
        list[str] | None,
        _flag(
            "For one engine: 1.tc=5+0.05, 2.option.Hash=64, 1.folder=DIR.", "N.KEY=VALUE", "--set"
        ),
    ] = None,
    format: Annotated[str | None, _flag("round-robin (usual), gauntlet, swiss, knockout.")] = None,
    rounds: Annotated[int | None, _flag("Rounds of a Swiss.", "N")] = None,
    seeds: Annotated[int | None, _flag("Engines that run the gauntlet (1).", "N")] = None,
    chess960: Annotated[bool, _flag("Play Chess960.", None, "--chess960")] = False,
    openings: Annotated[str | None, _flag("An EPD, FEN, PGN or Polyglot book.", "FILE")] = None,
    order: Annotated[str | None, _flag("sequential (usual), or random.")] = None,
    seed: Annotated[int | None, _flag("Shuffle the openings with this seed.", "N")] = None,
    plies: Annotated[int | None, _flag("Cut the book's lines to this length.", "N")] = None,
    start: Annotated[int | None, _flag("Begin at this opening (1).", "N")] = None,
    draw: Annotated[
        tuple[int, int, int] | None,
        _flag("From move AFTER, draw when both score within CP for MOVES moves.", "AFTER MOVES CP"),
    ] = None,
    resign: Annotated[
        tuple[int, int] | None, _flag("Lose after scoring -CP or less for MOVES moves.", "MOVES CP")
    ] = None,
    two_sided: Annotated[bool, _flag("The winner must agree.", None, "--two-sided")] = False,
    max_moves: Annotated[int | None, _flag("Draw after this many moves.", "N")] = None,
    syzygy: Annotated[str | None, _flag("Adjudicate with these tablebases.", "FOLDERS")] = None,
    syzygy_pieces: Annotated[int | None, _flag("Only with this many pieces or fewer.", "N")] = None,
    sprt: SprtBounds = None,
    alpha: Alpha = None,
    beta: Beta = None,
    sprt_model: SprtModel = None,
    concurrency: Annotated[int | None, _flag("Games at a time (1).", "N")] = None,
    pin: Annotated[bool, _flag("Keep each game on one CPU.", None, "--pin")] = False,
    cluster: Annotated[str | None, _flag("Play on this Dask scheduler.", "ADDRESS")] = None,
    pgn: Annotated[str | None, _flag("Write the games to this new file.", "FILE")] = None,
    resume: Annotated[bool, _flag("Go on with the match in --pgn.", None, "--resume")] = False,
    event: Annotated[str | None, _flag("The PGN's Event tag.")] = None,
    site: Annotated[str | None, _flag("The PGN's Site tag.")] = None,
    report: Report = None,
    json: Json = False,
) -> None:
    """Play a match or a tournament between engines."""
    flags = given(**locals())

    from knights.match.options import read_settings
    from knights.match.settings.matchfile import read_match_file, with_flags
    from protocols.hosting.match.runner import Match
    from ui.cli.matchview import choose_display

    for key in ("engines", "name", "option", "set-", "resume", "json"):
        flags.pop(key, None)
    engines, settings = list(engines or []), {}
    if engines and engines[0].lower().endswith(".toml") and not _is_command_line(engines[0]):
        settings = read_match_file(Path(engines.pop(0)))
    settings = with_flags(settings, flags, engines, name or (), option or (), set_ or ())
    setup, venue = read_settings(settings, resume)
    if not Match(setup, venue, choose_display(json)).run().complete:
        raise typer.Exit(1)


def given(**flags: Any) -> dict[str, Any]:
    """The flags that the user typed, by their names in a match file."""
    typed = {key: value for key, value in flags.items() if value is not None and value is not False}
    return {key.replace("_", "-"): value for key, value in typed.items()}


def _is_command_line(argument: str) -> bool:
    """As `./engine --config engine.toml` is."""
    return " " in argument and not Path(argument).exists()
