"""A match as one HTML page that needs no script, font or other file."""

import os
import re
from collections.abc import Sequence
from datetime import date
from html import escape
from math import ceil, floor, log10
from pathlib import Path

from knights.match.stats import wording
from knights.match.stats.elo import strength
from knights.match.stats.sample import Sample
from knights.match.stats.sprt import Sprt
from knights.match.stats.summary import Summary
from knights.match.stats.tally import Tally
from knights.text.errors import KnightsError, UsageError
from knights.text.language import _, ngettext

Point = tuple[float, float]

_WIDTH, _HEIGHT, _LEFT, _BOTTOM, _EDGE = 760, 280, 56, 36, 14
_USUAL_TEST = Sprt(0, 5)
# The folders of an absolute path, which say who and where the author of a shared report is.
_FOLDERS = re.compile(r"(?<![^\s=:;,(])(?:[A-Za-z]:)?[/\\](?:[^/\\,;=]+[/\\])*")
_STYLE = """
:root { color-scheme: light dark }
body { font: 15px/1.5 system-ui, sans-serif; max-width: 780px; margin: 2em auto; padding: 0 1em }
p { margin: .2em 0 } h2 { margin: 1.4em 0 .4em; font-size: 1.1em } div { overflow-x: auto }
table { border-collapse: collapse; font-variant-numeric: tabular-nums }
th, td { padding: .25em .7em; text-align: right; border-bottom: 1px solid #8884 }
th:nth-child(2), td:nth-child(2) { text-align: left }
svg { width: 100% } text { fill: currentColor; font-size: 12px }
.grid { stroke: #8884 } .bound { stroke: #d6604d; stroke-dasharray: 6 4 }
.band { fill: #4393c333 } .curve { fill: none; stroke: #4393c3; stroke-width: 2 }
"""


def check_report_path(path: Path) -> None:
    """A report replaces an earlier one, but must not take the place of somebody's games."""
    if not path.parent.is_dir():
        problem = _("Cannot write {path}: there is no folder {folder}.")
        raise KnightsError(problem.format(path=path, folder=path.parent))
    if not os.access(path if path.exists() else path.parent, os.W_OK):
        problem = _("Cannot write {path}: it or its folder is read-only.")
        raise KnightsError(problem.format(path=path))
    if path.is_dir() or (path.exists() and path.suffix.lower() not in (".html", ".htm")):
        problem = _("{path} exists and is not an HTML file; name another for --report.")
        raise UsageError(problem.format(path=path))


def write_report(
    path: Path, summary: Summary, tally: Tally, sprt: Sprt | None, heading: Sequence[str]
) -> None:
    try:
        path.write_text(report_page(summary, tally, sprt, heading), encoding="utf-8")
    except OSError as error:
        problem = _("Cannot write {path}: {cause}.")
        raise KnightsError(problem.format(path=path, cause=error.strerror)) from error


def report_page(summary: Summary, tally: Tally, sprt: Sprt | None, heading: Sequence[str]) -> str:
    names = [engine.name for engine in summary.engines]
    duel = len(names) == 2
    if duel:
        title = _("{first} vs {second}").format(first=names[0], second=names[1])
        elo_title = _("Elo of {first} against {second}, with its 95% interval")
    else:
        title = ngettext(
            "Tournament of {count} engine", "Tournament of {count} engines", len(names)
        ).format(count=len(names))
        elo_title = _("Elo of {first} against its opponents, with its 95% interval")
    test = sprt or _USUAL_TEST
    llr_title = _("LLR for [{elo0:g}, {elo1:g}] {model} Elo").format(**vars(test))
    trend = [*tally.trend, (tally.games, tally.overall[0].sample)]
    parts = [
        '<!DOCTYPE html>\n<html><meta charset="utf-8">',
        '<meta name="viewport" content="width=device-width">',
        f"<title>{escape(title)}</title><style>{_STYLE}</style><h1>{escape(title)}</h1>",
        _paragraphs([_FOLDERS.sub("", line) for line in heading]),
        _paragraphs([_("Report of {date}").format(date=date.today().isoformat())]),
        _section(_("Result")),
        _paragraphs(wording.score_lines(summary))
        if duel
        else _table(wording.ranking_rows(summary)),
        _paragraphs(wording.remark_lines(summary)),
        _section(_("Crosstable")),
        _table(wording.crosstable_rows(summary)),
        _section(elo_title.format(first=names[0], second=names[1])),
        _elo_plot(trend),
        _section(llr_title),
        "" if sprt else _paragraphs([_("No test was run; these are common bounds.")]),
        _plot("LLR", [(games, test.sample_llr(sample)) for games, sample in trend], test=test),
    ]
    return "\n".join(parts) + "\n</html>\n"


def _section(title: str) -> str:
    return f"<h2>{escape(title)}</h2>"


def _paragraphs(lines: Sequence[str]) -> str:
    return "".join(f"<p>{escape(line)}</p>" for line in lines)


def _table(rows: list[list[str]]) -> str:
    lines = []
    for number, row in enumerate(rows):
        tag = "td" if number else "th"
        lines.append("<tr>" + "".join(f"<{tag}>{escape(cell)}</{tag}>" for cell in row) + "</tr>")
    return f"<div><table>{''.join(lines)}</table></div>"


def _elo_plot(trend: list[tuple[int, Sample]]) -> str:
    curve: list[Point] = []
    above: list[Point] = []
    below: list[Point] = []
    for games, sample in trend:
        estimate = strength(sample)
        if estimate.elo is not None:
            curve.append((games, estimate.elo))
        if estimate.elo_low is not None and estimate.elo_high is not None:
            above.append((games, estimate.elo_high))
            below.append((games, estimate.elo_low))
    return _plot("Elo", curve, above + below[::-1]) if curve else _paragraphs([_("n/a")])


def _plot(
    label: str, curve: list[Point], band: Sequence[Point] = (), test: Sprt | None = None
) -> str:
    bounds = [test.lower, test.upper] if test else []
    games = max(curve[-1][0], 1)
    # The first games' wild Elo estimates would flatten the rest, so they may run off the plot.
    values = [value for played, value in [*curve, *band] if test or played >= games / 10]
    levels = _ticks(min(0, *values, *bounds), max(1, *values, *bounds))
    low, high = levels[0], levels[-1]

    def x(played: float) -> str:
        return f"{_LEFT + played / games * (_WIDTH - _LEFT - 2 * _EDGE):.1f}"

    def y(value: float) -> str:
        share = (high - min(high, max(low, value))) / (high - low)
        return f"{_EDGE + share * (_HEIGHT - _BOTTOM - _EDGE):.1f}"

    def rule(value: float, style: str) -> str:
        return (
            f'<line class="{style}" x1="{x(0)}" x2="{x(games)}" y1="{y(value)}" y2="{y(value)}"/>'
        )

    def text(across: object, down: object, anchor: str, words: str) -> str:
        return f'<text x="{across}" y="{down}" dy="4" text-anchor="{anchor}">{words}</text>'

    def points(line: Sequence[Point]) -> str:
        return " ".join(f"{x(played)},{y(value)}" for played, value in line)

    shapes = [
        rule(level, "grid") + text(_LEFT - 6, y(level), "end", f"{level:g}") for level in levels
    ]
    marks = [mark for mark in _ticks(0, games) if mark <= games and not mark % 1]
    shapes += [text(x(mark), _HEIGHT - 24, "middle", f"{mark:,.0f}") for mark in marks]
    shapes.append(text(_WIDTH / 2, _HEIGHT - 8, "middle", escape(_("games"))))
    shapes += [rule(bound, "bound") for bound in bounds]
    shapes.append(f'<polygon class="band" points="{points(band)}"/>')
    shapes.append(f'<polyline class="curve" points="{points(curve)}"/>')
    caption = escape(_("{figure} by games played").format(figure=label))
    frame = f'viewBox="0 0 {_WIDTH} {_HEIGHT}" role="img" aria-label="{caption}"'
    return f"<svg {frame}>{''.join(shapes)}</svg>"


def _ticks(low: float, high: float) -> list[float]:
    """Round values that span the range."""
    power = 10.0 ** floor(log10((high - low) / 6))
    step = next(power * each for each in (1, 2, 5, 10) if power * each * 7 >= high - low)
    return [index * step for index in range(floor(low / step), ceil(high / step) + 1)]
