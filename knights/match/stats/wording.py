"""A match and its figures in words and rows, for every display to lay out."""

from knights.match.settings.config import MatchConfig, MatchEngine
from knights.match.stats.summary import EngineStanding, SprtState, Summary

_WIDEST_CROSSTABLE = 16


def figure(value: float | None, form: str = ".1f") -> str:
    return "n/a" if value is None else format(value, form)


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def setup_lines(setup: MatchConfig, total: int | None) -> list[str]:
    """What was understood, for the top of a match."""
    length = "until the SPRT decides" if total is None else counted(total, "game")
    kind = "Match" if len(setup.entrants) == 2 else setup.format.replace("-", " ").capitalize()
    lines = [f"{kind}{' of Chess960' if setup.chess960 else ''}, {length}"]
    lines += [f"  {entrant.name}: {_limits(entrant)}" for entrant in setup.entrants]
    book = setup.openings
    order = f"shuffled with seed {book.seed}" if setup.is_seeded else "in order"
    if book.path or setup.makes_openings:
        made = "the 960 positions" if setup.chess960 else "four random plies, for want of a book"
        lines.append(f"Openings: {book.path or made}, {order}")
    return lines


def _limits(entrant: MatchEngine) -> str:
    parts = [str(entrant.clock)]
    if entrant.clock.margin:
        parts.append(f"margin {entrant.clock.margin:g} s")
    if entrant.depth:
        parts.append(f"depth {entrant.depth}")
    if entrant.nodes:
        parts.append(counted(entrant.nodes, "node"))
    if entrant.level:
        parts.append(f"level {entrant.level}")
    if entrant.ponder:
        parts.append("pondering")
    return ", ".join(parts + [f"{name}={value}" for name, value in entrant.options.items()])


def score_lines(summary: Summary) -> list[str]:
    """The score of a two-engine match, from the first engine's side."""
    first, second = summary.engines
    lines = [
        f"Score of {first.name} vs {second.name}: "
        f"{_points(first.points)} - {_points(second.points)} "
        f"(+{first.wins} ={first.draws} -{first.losses}, {figure(first.score, '.1%')})",
        f"Elo {_with_error(first.elo, first.elo_error)}, "
        f"normalized Elo {_with_error(first.nelo, first.nelo_error)}, "
        f"LOS {figure(first.los, '.1%')}",
    ]
    if first.pentanomial:
        lines.append(f"Pairs by points (0, 0.5, 1, 1.5, 2): {first.pentanomial}")
    if summary.sprt:
        lines.append(sprt_line(summary.sprt))
    return lines


def _points(points: float) -> str:
    return f"{points:.1f}".removesuffix(".0")


def _with_error(value: float | None, error: float | None) -> str:
    return "n/a" if value is None else f"{value:+.1f} +/- {figure(error)}"


def sprt_line(test: SprtState) -> str:
    if test.accepted:
        outlook = f"{test.accepted} accepted"
    elif test.games_left is None:
        outlook = "undecided, games left n/a"
    else:
        outlook = f"undecided, about {counted(int(float(f'{test.games_left:.2g}')), 'game')} left"
    return (
        f"SPRT [{test.elo0:g}, {test.elo1:g}] {test.model}: LLR {test.llr:.2f} "
        f"({test.lower:.2f}, {test.upper:.2f}), {outlook}"
    )


def ranking_rows(summary: Summary) -> list[list[str]]:
    """The heading, then a row for each engine."""
    rows = [["#", "Engine", "Points", "Games", "Score", "Elo", "+/-", "nElo", "LOS"]]
    for rank, engine in enumerate(summary.ranked, 1):
        figures = [
            figure(engine.elo, "+.1f"),
            figure(engine.elo_error),
            figure(engine.nelo, "+.1f"),
        ]
        counts = [f"{engine.points:.1f}", str(engine.games), figure(engine.score, ".1%")]
        rows.append([str(rank), engine.name, *counts, *figures, figure(engine.los, ".1%")])
    return rows


def crosstable_rows(summary: Summary) -> list[list[str]]:
    """The heading, then each engine's points and games against each other engine."""
    ranked = summary.ranked
    rows = [["#", "Engine", *(str(rank) for rank in range(1, len(ranked) + 1))]]
    for rank, engine in enumerate(ranked, 1):
        rows.append([str(rank), engine.name, *(_cell(summary, engine, each) for each in ranked)])
    return rows


def _cell(summary: Summary, engine: EngineStanding, opponent: EngineStanding) -> str:
    wins, draws, losses = summary.crosstable[engine.name].get(opponent.name, (0, 0, 0))
    games = wins + draws + losses
    return f"{_points(wins + draws / 2)}/{games}" if games else "-"


def remark_lines(summary: Summary) -> list[str]:
    """How the games ended, and whatever should make a reader doubt the figures."""
    lines = []
    if summary.placings:
        byes = f" Byes, which count as wins: {', '.join(summary.byes)}." if summary.byes else ""
        lines.append(f"Winner: {summary.placings[0]}.{byes}")
    if summary.endings:
        endings = ", ".join(f"{kind} {count:,}" for kind, count in summary.endings.items())
        lines.append(f"Endings: {endings}")
        lines.append(f"White scored {figure(summary.white_score, '.1%')}")
    for late in summary.time_losses:
        overrun = "n/a"
        if late.worst_overrun_ms is not None:
            overrun = f"{late.mean_overrun_ms:.0f} ms on average, {late.worst_overrun_ms} at worst"
        lines.append(f"Time losses of {late.name}: {late.losses:,}, overrun {overrun}")
    for name, kinds in summary.forfeits.items():
        lines.append(f"Forfeits of {name}: {', '.join(f'{k} {n:,}' for k, n in kinds.items())}")
    if summary.duplicates:
        lines.append(
            f"Duplicate games: {summary.duplicates:,} of {summary.games:,}. They make the figures "
            "look surer than they are; use a book with more openings."
        )
    return lines


def standing_lines(summary: Summary) -> list[str]:
    return score_lines(summary) if len(summary.engines) == 2 else aligned(ranking_rows(summary))


def summary_lines(summary: Summary) -> list[str]:
    if len(summary.engines) == 2:
        return [*score_lines(summary), *remark_lines(summary)]
    lines = [*aligned(ranking_rows(summary)), ""]
    if len(summary.engines) <= _WIDEST_CROSSTABLE:
        lines += [*aligned(crosstable_rows(summary)), ""]
    return lines + remark_lines(summary)


def aligned(rows: list[list[str]]) -> list[str]:
    """Columns of figures, with names in the second."""
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return [
        "  ".join(
            cell.ljust(width) if column == 1 else cell.rjust(width)
            for column, (cell, width) in enumerate(zip(row, widths, strict=True))
        )
        for row in rows
    ]
