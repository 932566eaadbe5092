"""A match's figures in words and rows, for every display to lay out."""

from collections.abc import Iterator, Mapping

from knights.match.fixture import EndKind
from knights.match.stats.summary import EngineStanding, SprtState, Summary, TimeLosses
from knights.text.language import N_, _, ngettext, pgettext

END_NAMES = {
    EndKind.CHECKMATE: N_("checkmate"),
    EndKind.VARIANT_RULE: N_("the variant's rule"),
    EndKind.STALEMATE: N_("stalemate"),
    EndKind.INSUFFICIENT_MATERIAL: N_("insufficient material"),
    EndKind.REPETITION: N_("repetition"),
    EndKind.FIFTY_MOVES: N_("fifty moves"),
    EndKind.AGREEMENT: N_("agreement"),
    EndKind.RESIGNATION: N_("resignation"),
    EndKind.ADJUDICATED_WIN: N_("adjudicated win"),
    EndKind.ADJUDICATED_DRAW: N_("adjudicated draw"),
    EndKind.TABLEBASE: N_("tablebase"),
    EndKind.MOVE_LIMIT: N_("move limit"),
    EndKind.TIME_LOSS: N_("time loss"),
    EndKind.ILLEGAL_MOVE: N_("illegal move"),
    EndKind.FALSE_CLAIM: N_("false claim"),
    EndKind.CRASH: N_("crash"),
    EndKind.STALL: N_("stall"),
    EndKind.NOT_RECORDED: N_("not recorded"),
}
_WIDEST_CROSSTABLE = 16
_NEAR_EVEN = 100  # The error of normalized Elo is that of equal engines, and holds this far out.


def figure(value: float | None, form: str = ".1f") -> str:
    return _("n/a") if value is None else format(value, form)


def games_text(count: int) -> str:
    return ngettext("{count:,} game", "{count:,} games", count).format(count=count)


def score_lines(summary: Summary) -> list[str]:
    """The score of a two-engine match, from the first engine's side."""
    first, second = summary.engines
    score = (
        f"{_points(first.points)} - {_points(second.points)} "
        f"(+{first.wins} ={first.draws} -{first.losses}, {figure(first.score, '.1%')})"
    )
    lines = [
        _("Score of {first} vs {second}: {score}").format(
            first=first.name, second=second.name, score=score
        ),
        _("Elo {elo}, normalized Elo {nelo}, LOS {los}").format(
            elo=_elo(first), nelo=_normalized_elo(first), los=_los(first.los)
        ),
    ]
    if first.pentanomial:
        lines.append(
            _("Pairs by points (0, 0.5, 1, 1.5, 2): {counts}").format(counts=first.pentanomial)
        )
    if summary.sprt:
        lines.append(sprt_line(summary.sprt))
    return lines


def _points(points: float) -> str:
    return f"{points:.1f}".removesuffix(".0")


def _elo(engine: EngineStanding) -> str:
    elo = figure(engine.elo, "+.1f")
    if not engine.few_results:
        return f"{elo} +/- {figure(engine.elo_error)}"
    if engine.elo_low is None and engine.elo_high is None:
        return elo
    return _("{elo} (95%: {interval})").format(
        elo=elo, interval=_interval(engine.elo_low, engine.elo_high)
    )


def _interval(low: float | None, high: float | None, form: str = "+.0f") -> str:
    if low is None:
        return figure(None) if high is None else _("below {elo}").format(elo=format(high, form))
    if high is None:
        return _("above {elo}").format(elo=format(low, form))
    return _("{low} to {high}").format(low=format(low, form), high=format(high, form))


def _normalized_elo(engine: EngineStanding) -> str:
    nelo, error = figure(engine.nelo, "+.1f"), engine.nelo_error
    return f"{nelo} +/- {error:.1f}" if error and abs(engine.nelo or 0) <= _NEAR_EVEN else nelo


def _los(los: float | None) -> str:
    """Rounding must not turn it into a certainty."""
    if los is None or 0.001 <= los <= 0.999:
        return figure(los, ".1%")
    return ">99.9%" if los > 0.5 else "<0.1%"


def sprt_line(test: SprtState) -> str:
    if test.accepted:
        outlook = _("{hypothesis} accepted").format(hypothesis=test.accepted)
    elif not test.lower < test.llr < test.upper:
        outlook = _("undecided, too few different results")
    elif test.games_left is None:
        outlook = _("undecided, games left n/a")
    else:
        left = int(float(f"{test.games_left:.2g}"))
        outlook = ngettext(
            "undecided, about {count:,} game left", "undecided, about {count:,} games left", left
        ).format(count=left)
    return (
        f"SPRT [{test.elo0:g}, {test.elo1:g}] {test.model}: LLR {test.llr:z.2f} "
        f"({test.lower:.2f}, {test.upper:.2f}), {outlook}"
    )


def ranking_rows(summary: Summary) -> list[list[str]]:
    """The heading, then a row for each engine."""
    headings = [_("Points"), _("Games"), pgettext("share of points", "Score")]
    rows = [["#", _("Engine"), *headings, _("Rating"), _("95% interval"), _("Group")]]
    sign = "" if summary.anchor else "+"
    for rank, engine in enumerate(summary.ranked, 1):
        counts = [f"{engine.points:.1f}", str(engine.games), figure(engine.score, ".1%")]
        interval = _interval(engine.rating_low, engine.rating_high, f"{sign}.0f")
        if engine.name == summary.anchor:
            interval = _("anchor")
        figures = [figure(engine.rating, f"{sign}.1f"), interval, str(engine.group or "-")]
        rows.append([str(rank), engine.name, *counts, *figures])
    return rows if _groups(summary) > 1 else [row[:-1] for row in rows]


def _groups(summary: Summary) -> int:
    return max(engine.group or 0 for engine in summary.engines)


def _rating_remarks(summary: Summary) -> Iterator[str]:
    advantage = summary.white_advantage
    if advantage.elo is not None:
        line = _("White's advantage: {elo:+.1f} Elo (95%: {interval})")
        yield line.format(elo=advantage.elo, interval=_interval(advantage.low, advantage.high))
    if _groups(summary) > 1:
        yield _(
            "Ratings compare only within a group: the groups never met, or one won every game "
            "against another."
        )
    unrated = [each.name for each in summary.ranked if each.rating is None and each.games]
    if unrated and len(summary.engines) > 2:
        line = _("No rating fits one who won or lost every game against each opponent: {names}")
        yield line.format(names=", ".join(unrated))


def crosstable_rows(summary: Summary) -> list[list[str]]:
    """The heading, then each engine's points and games against each other engine."""
    ranked = summary.ranked
    rows = [["#", _("Engine"), *(str(rank) for rank in range(1, len(ranked) + 1))]]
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
        lines.append(_("Winner: {name}.").format(name=summary.placings[0]))
        if byes := ", ".join(summary.byes):
            lines.append(_("Byes, which count as wins: {names}.").format(names=byes))
    if summary.endings:
        lines.append(_("Endings: {counts}").format(counts=_by_kind(summary.endings)))
        lines.append(_("White scored {share}").format(share=figure(summary.white_score, ".1%")))
    lines += _rating_remarks(summary)
    lines += map(_time_losses, summary.time_losses)
    for name, kinds in summary.forfeits.items():
        lines.append(_("Forfeits of {name}: {counts}").format(name=name, counts=_by_kind(kinds)))
    if summary.duplicates:
        lines.append(
            _(
                "Repeated games: {repeats:,} of {games:,}. They count once, so Elo, LOS and any "
                "SPRT rest on {counted:,} of the games."
            ).format(repeats=summary.duplicates, games=summary.games, counted=summary.counted)
        )
    if summary.only_repeats:
        lines.append(
            _(
                "The match was stopped because the engines only repeat their games. "
                "Start a new one with a larger book (--openings)."
            )
        )
    return lines


def _by_kind(counts: Mapping[EndKind, int]) -> str:
    return ", ".join(f"{_(END_NAMES[kind])} {count:,}" for kind, count in counts.items())


def _time_losses(late: TimeLosses) -> str:
    if late.worst_overrun_ms is None:
        line = _("Time losses of {name}: {count:,}, overrun n/a")
    elif late.at_least:
        line = _(
            "Time losses of {name}: {count:,}, overrun at least {mean:.0f} ms on average, "
            "at least {worst} at worst"
        )
    else:
        line = _(
            "Time losses of {name}: {count:,}, overrun {mean:.0f} ms on average, {worst} at worst"
        )
    return line.format(
        name=late.name, count=late.losses, mean=late.mean_overrun_ms, worst=late.worst_overrun_ms
    )


def standing_lines(summary: Summary) -> list[str]:
    return score_lines(summary) if len(summary.engines) == 2 else aligned(ranking_rows(summary))


def summary_lines(summary: Summary) -> list[str]:
    if len(summary.engines) == 2:
        table = [*aligned(ranking_rows(summary)), ""] if summary.anchor else []
        return [*table, *score_lines(summary), *remark_lines(summary)]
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
