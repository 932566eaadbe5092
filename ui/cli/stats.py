"""`knights stats`: the figures of any match PGN."""

from pathlib import Path
from typing import Any

import click

from ui.cli.matchflags import given, report_flags, sprt_flags


@click.command("stats")
@click.argument("file", type=click.Path(path_type=Path))
@click.option("--first", metavar="NAME", help="Whose side the figures take (the first White).")
@sprt_flags
@report_flags
def command(file: Path, first: str | None, report: str | None, as_json: bool, **flags: Any) -> None:
    """Give the score, Elo and crosstable of a match's PGN file."""
    from json import dumps

    from knights.match.options import read_sprt
    from knights.match.recount import recount
    from knights.match.stats import wording
    from knights.match.stats.report import check_report_path, write_report
    from knights.match.stats.summary import summarise

    test = read_sprt(given(**flags))
    if report:
        check_report_path(Path(report))
    tally, test, unfinished = recount(file, first, test)
    summary = summarise(tally, test)
    heading = wording.games_text(summary.games)
    if unfinished:
        heading += f", and {unfinished:,} without a result that do not count"
    if as_json:
        print(dumps(summary.as_json() | {"unfinished": unfinished}, allow_nan=False))
    else:
        print(heading, *wording.summary_lines(summary), sep="\n")
    if report:
        write_report(Path(report), summary, tally, test, [heading])
