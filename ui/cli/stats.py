"""`knights stats`: the figures of any match PGN."""

from pathlib import Path
from typing import Any

import click

from knights.text.language import ngettext
from ui.cli.matchflags import given, report_flags, sprt_flags


@click.command("stats")
@click.argument("file", type=click.Path(path_type=Path))
@click.option("--first", metavar="NAME", help="Whose side the figures take (the first White).")
@click.option("--encoding", metavar="NAME", help="Such as windows-1251 (detected).")
@sprt_flags
@report_flags
def command(
    file: Path,
    first: str | None,
    encoding: str | None,
    report: str | None,
    as_json: bool,
    **flags: Any,
) -> None:
    """Give the score, Elo and crosstable of a match's PGN file."""
    from json import dumps

    from knights.files.textfile import check_encoding
    from knights.match.options import read_sprt
    from knights.match.recount import recount
    from knights.match.stats import wording
    from knights.match.stats.report import check_report_path, write_report
    from knights.match.stats.summary import summarise

    if encoding is not None:
        check_encoding(encoding)
    test = read_sprt(given(**flags))
    if report:
        check_report_path(Path(report))
    tally, test, unfinished = recount(file, first, test, encoding)
    summary = summarise(tally, test)
    heading = [wording.games_text(summary.games)]
    if unfinished:
        line = ngettext(
            "{count:,} more game has no result, and does not count.",
            "{count:,} more games have no result, and do not count.",
            unfinished,
        )
        heading.append(line.format(count=unfinished))
    if as_json:
        print(dumps(summary.as_json() | {"unfinished": unfinished}, allow_nan=False))
    else:
        print(*heading, *wording.summary_lines(summary), sep="\n")
    if report:
        write_report(Path(report), summary, tally, test, heading)
