"""Standings as a web page and as CSV."""

import csv
import html
import io
from collections.abc import Callable, Sequence

from knights.lobby.news import StandingNews
from knights.text.language import _, pgettext

_STYLE = """body { font: 18px system-ui, sans-serif; margin: 2em auto; max-width: 44em }
table { border-collapse: collapse; width: 100% }
th, td { border-bottom: 1px solid #8886; padding: .4em .7em; text-align: right }
tr > :nth-child(2) { text-align: left }"""


def standings_page(title: str, rows: Sequence[StandingNews]) -> bytes:
    place = pgettext("in the standings", "Place")
    headings = place, _("Player"), _("Points"), _("Won"), _("Drawn"), _("Lost"), _("Tie-break")
    lines = [_table_row("th", headings)]
    for row in rows:
        name = _("{name} (withdrawn)").format(name=row.name) if row.withdrawn else row.name
        lines.append(_table_row("td", _cells(row, name)))
    title, table = html.escape(title), "\n".join(lines)
    return (
        f'<!doctype html>\n<meta charset="utf-8">\n<meta name="color-scheme" content="light dark">'
        f"\n<title>{title}</title>\n<style>\n{_STYLE}\n</style>\n<h1>{title}</h1>\n"
        f"<table>\n{table}\n</table>\n"
    ).encode()


def standings_csv(title: str, rows: Sequence[StandingNews]) -> bytes:
    """With a byte order mark, without which Excel misreads accents."""
    text = io.StringIO()
    writer = csv.writer(text)
    writer.writerow(("place", "name", "points", "won", "drawn", "lost", "tiebreak", "withdrawn"))
    writer.writerows((*_cells(row, _as_text(row.name)), int(row.withdrawn)) for row in rows)
    return text.getvalue().encode("utf-8-sig")


EXPORTS: dict[str, Callable[[str, Sequence[StandingNews]], bytes]] = {
    ".html": standings_page,
    ".csv": standings_csv,
}


def _as_text(name: str) -> str:
    """A spreadsheet takes `-1+2` for a formula, `007` for a number and `May 5` for a date."""
    looks_like_value = any(letter.isdigit() or letter in "=;" for letter in name)
    is_word = name[:1].isalpha() and name.lower() not in ("true", "false")
    return name if is_word and not looks_like_value else "'" + name.replace(";", ",")


def _cells(row: StandingNews, name: str) -> tuple[object, ...]:
    points, tiebreak = f"{row.points:g}", f"{row.tiebreak:g}"
    return row.place, name, points, row.wins, row.draws, row.losses, tiebreak


def _table_row(tag: str, cells: Sequence[object]) -> str:
    return "<tr>" + "".join(f"<{tag}>{html.escape(str(cell))}</{tag}>" for cell in cells) + "</tr>"
