"""`knights stats`: the figures of any match PGN."""

from pathlib import Path
from typing import Annotated

import typer

from ui.cli.match import Alpha, Beta, Json, Report, SprtBounds, SprtModel, given


def register(app: typer.Typer) -> None:
    app.command()(stats)


def stats(
    file: Annotated[Path, typer.Argument(help="A PGN file from any match program.")],
    first: Annotated[
        str | None,
        typer.Option(
            metavar="NAME", help="Whose side the figures take. [default: the first White]"
        ),
    ] = None,
    sprt: SprtBounds = None,
    alpha: Alpha = None,
    beta: Beta = None,
    sprt_model: SprtModel = None,
    report: Report = None,
    json: Json = False,
) -> None:
    """Give the score, Elo and crosstable of a match's PGN file."""
    from json import dumps

    from knights.match.options import SPRT_KEYS, read_sprt
    from knights.match.recount import recount
    from knights.match.settings.table import SettingsTable
    from knights.match.stats import wording
    from knights.match.stats.report import check_report_path, write_report
    from knights.match.stats.summary import summarise

    test = read_sprt(
        SettingsTable(given(sprt=sprt, alpha=alpha, beta=beta, sprt_model=sprt_model), SPRT_KEYS)
    )
    if report:
        check_report_path(Path(report))
    tally, test, unfinished = recount(file, first, test)
    summary = summarise(tally, test)
    heading = wording.games_text(summary.games)
    if unfinished:
        heading += f", and {unfinished:,} without a result that do not count"
    if json:
        print(dumps(summary.as_json() | {"unfinished": unfinished}, allow_nan=False))
    else:
        print(heading, *wording.summary_lines(summary), sep="\n")
    if report:
        write_report(Path(report), summary, tally, test, [heading])
