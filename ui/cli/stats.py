"""`knights stats`: the figures of any match PGN."""

import re
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from knights.text.errors import UsageError
from knights.text.language import _, ngettext
from knights.text.printable import printable
from ui.cli.encoding import encoding_option, offering_encoding
from ui.cli.matchflags import given, report_flags, sprt_flags

if TYPE_CHECKING:
    from knights.match.stats.rating import Anchor


@click.command("stats")
@click.argument("files", nargs=-1, metavar="FILE...", type=click.Path(path_type=Path))
@click.option("--anchor", metavar="NAME=ELO", help="Fix this engine's rating (the average is 0).")
@click.option("--first", metavar="NAME", help="Whose side the figures take (White in game one).")
@encoding_option
@sprt_flags
@report_flags
def command(
    files: tuple[Path, ...],
    anchor: str | None,
    first: str | None,
    encoding: str | None,
    report: str | None,
    as_json: bool,
    **flags: Any,
) -> None:
    """Give the scores, ratings and crosstable of PGN files. Without one, or for -, read a pipe."""
    from json import dumps

    from knights.match.options import read_sprt
    from knights.match.recount import STANDARD_INPUT, check_name, recount
    from knights.match.stats import wording
    from knights.match.stats.report import check_report_path, write_report
    from knights.match.stats.summary import summarise

    if not files and sys.stdin.isatty():
        raise click.UsageError("Name a PGN file, or pipe one in.")
    fixed = None if anchor is None else _anchor(anchor)
    test = read_sprt(given(**flags))
    if report:
        check_report_path(Path(report))
    with offering_encoding():
        counted = recount(files or [STANDARD_INPUT], first, test, encoding)
    tally, test, unfinished = counted.tally, counted.sprt, counted.unfinished
    if fixed:
        check_name(fixed.name, tally.names)
    summary = summarise(tally, test, fixed)
    summary.placings, summary.byes = counted.placings, counted.byes
    heading = [wording.games_text(summary.games)]
    if unfinished:
        line = ngettext(
            "{count:,} more game has no result, and does not count.",
            "{count:,} more games have no result, and do not count.",
            unfinished,
        )
        heading.append(line.format(count=unfinished))
    mixed = _("{name} had other files, options or limits in another match, but counts as one.")
    heading += [mixed.format(name=name) for name in counted.mixed]
    if as_json:
        more = {"unfinished": unfinished, "mixed": counted.mixed}
        print(dumps(summary.as_json() | more, allow_nan=False))
    else:
        print(*map(printable, [*heading, *wording.summary_lines(summary)]), sep="\n")
    if report:
        write_report(Path(report), summary, tally, test, [*heading, *counted.conditions])


def _anchor(text: str) -> "Anchor":
    from knights.match.stats.rating import Anchor

    name, _equals, elo = text.rpartition("=")
    if not (name.strip() and re.fullmatch(r"[+-]?\d{1,5}(\.\d+)?", elo.strip())):
        raise UsageError(_("--anchor {text}: write it like --anchor old=2800.").format(text=text))
    return Anchor(name.strip(), float(elo))
