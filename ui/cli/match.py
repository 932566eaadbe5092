"""`knights match`: engines against each other, without a window."""

import sys
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import click
from click import option

from knights.text.errors import UsageError
from knights.text.language import _
from ui.cli.matchflags import given, report_flags, sprt_flags, with_flags
from ui.cli.startup import without_collecting


@click.command("match")
@click.argument("engines", nargs=-1, metavar="ENGINE ENGINE...")
@option("--games", metavar="N", help="Games per pairing (2; with --sprt, none: no limit).")
@option("--tc", metavar="[MOVES/]TIME+INC", help="The clock, in seconds (10+0.1).")
@option("--depth", type=int, metavar="N", help="Search this deep.")
@option("--nodes", type=int, metavar="N", help="Search this many nodes.")
@option("--movetime", type=float, metavar="SECONDS", help="A fixed time for each move.")
@option("--margin", type=float, metavar="SECONDS", help="Overrun allowed (0; 0.1 with --movetime).")
@option("--deadline", type=float, metavar="SECONDS", help="Without a clock, a longer move loses.")
@option("--ponder", is_flag=True, help="Think on the opponent's time.")
@option("--restart", is_flag=True, help="Restart engines for each game.")
@option("--name", "names", multiple=True, metavar="NAME", help="Once per engine, in order.")
@option("--option", "options", multiple=True, metavar="NAME=VALUE", help="For every engine.")
@option(
    "--set",
    "assignments",
    multiple=True,
    metavar="N.KEY=VALUE",
    help="For one engine: 1.tc=5+0.05, 2.option.Hash=64, 1.folder=DIR.",
)
@option("--format", metavar="FORMAT", help="round-robin (usual), gauntlet, swiss, knockout.")
@option("--rounds", type=int, metavar="N", help="Rounds of a Swiss.")
@option("--seeds", type=int, metavar="N", help="Engines that run the gauntlet (1).")
@option("--variant", metavar="NAME", help="The rules to play by (standard).")
@option("--chess960", is_flag=True, help="The same as --variant chess960.")
@option("--openings", metavar="FILE", help="An EPD, FEN, PGN or Polyglot book.")
@option("--order", metavar="ORDER", help="sequential (usual), or random.")
@option("--seed", type=int, metavar="N", help="Shuffle the openings with this seed.")
@option("--plies", type=int, metavar="N", help="Cut the book's lines to this length.")
@option("--start", type=int, metavar="N", help="Begin at this opening (1).")
@option(
    "--draw",
    type=(int, int, int),
    metavar="AFTER MOVES CP",
    help="From move AFTER, draw when both score within CP for MOVES moves.",
)
@option(
    "--resign",
    type=(int, int),
    metavar="MOVES CP",
    help="Lose after scoring -CP or less for MOVES moves.",
)
@option("--two-sided", is_flag=True, help="The winner must agree.")
@option("--max-moves", type=int, metavar="N", help="Draw after this many moves.")
@option("--syzygy", metavar="FOLDERS", help="Adjudicate with these tablebases.")
@option("--syzygy-pieces", type=int, metavar="N", help="Only with this many pieces or fewer.")
@sprt_flags
@option("--concurrency", type=int, metavar="N", help="Games at a time (1).")
@option("--pin/--no-pin", default=None, help="Keep each game on CPUs of its own.")
@option("--cluster", metavar="ADDRESS", help="Play on this Dask scheduler.")
@option("--pgn", metavar="FILE", help="Write the games to this new file.")
@option("--resume", is_flag=True, help="Go on with the match in --pgn, as it was set up.")
@option("--trust", is_flag=True, help="With --resume, run the commands of somebody else's match.")
@option("--comments", metavar="LIST", help="More in each comment: nodes,seldepth,nps,timeleft,pv.")
@option("--log", metavar="FILE", help="Append the engines' timed dialogue and error output.")
@option("--moves", is_flag=True, help="With --json, list each game's moves.")
@option("--event", help="The PGN's Event tag.")
@option("--site", help="The PGN's Site tag.")
@option("--boards", is_flag=True, help="With --json, tell how the games in progress stand.")
@report_flags
def command(
    engines: Sequence[str],
    names: Sequence[str],
    options: tuple[str, ...],
    assignments: tuple[str, ...],
    resume: bool,
    trust: bool,
    as_json: bool,
    boards: bool,
    **flags: Any,
) -> None:
    """Play a match or a tournament between engines.

    Each ENGINE is builtin, a name from `knights engines` or a quoted command line. A first argument
    FILE.toml gives engines and settings, which flags override. With --resume, a higher --games
    lengthens the match, and a single new ENGINE joins it.
    """
    with without_collecting():
        from knights.match.options import read_settings
        from knights.match.settings.matchfile import read_match_file
        from protocols.hosting.match.runner import Match
        from ui.cli.matchdisplay import choose_display

    settings = {}
    if engines and engines[0].lower().endswith(".toml") and not _is_command_line(engines[0]):
        settings, engines = read_match_file(Path(engines[0])), engines[1:]
    typed = given(**flags) | ({"pin": False} if flags["pin"] is False else {})
    if resume and not settings:
        if not flags["pgn"]:
            raise UsageError(_("--resume needs --pgn FILE, the file of the match to go on with."))
        from ui.cli.matchresume import resumed_settings

        pgn = Path(flags["pgn"]).expanduser()
        settings, engines, names = resumed_settings(
            pgn, typed, engines, names, options, assignments, trust
        )
    settings = with_flags(settings, typed, engines, names, options, assignments)
    config, run = read_settings(settings, resume)
    if boards and (run.cluster or not as_json):
        raise click.UsageError("--boards needs --json, and cannot go with --cluster.")
    if not Match(config, replace(run, boards=boards), choose_display(as_json)).run().complete:
        sys.exit(1)


def _is_command_line(argument: str) -> bool:
    """As `./engine --config engine.toml` is."""
    return " " in argument and not Path(argument).exists()
