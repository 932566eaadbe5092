"""A match's settings in words, for the top of its output and its report."""

from knights.game.variant import STANDARD
from knights.match.adjudication_words import adjudication_line
from knights.match.settings.config import MatchConfig, MatchEngine
from knights.match.stats.wording import games_text
from knights.text.language import N_, _, ngettext

FORMATS = {
    "round-robin": N_("Round robin"),
    "gauntlet": N_("Gauntlet"),
    "swiss": N_("Swiss"),
    "knockout": N_("Knockout"),
    "pyramid": N_("Pyramid"),
}


def setup_lines(config: MatchConfig, total: int | None) -> list[str]:
    """What was understood."""
    kind = _("Match") if len(config.entrants) == 2 else _(FORMATS[config.format])
    if config.variant != STANDARD:
        kind = _("{format} of {variant}").format(format=kind, variant=_(config.variant.title))
    length = _("until the SPRT decides") if total is None else games_text(total)
    lines = [f"{kind}, {length}"]
    lines += [f"  {entrant.name}: {_limits(entrant)}" for entrant in config.entrants]
    if config.openings.path or config.makes_openings:
        lines.append(_openings(config))
    return [*lines, adjudication_line(config.adjudication)]


def _openings(config: MatchConfig) -> str:
    made = (
        _("the 960 positions")
        if config.variant.shuffled
        else _("four random plies, for want of a book")
    )
    if config.is_seeded:
        line = _("Openings: {book}, shuffled with seed {seed}")
    else:
        line = _("Openings: {book}, in order")
    return line.format(book=config.openings.path or made, seed=config.openings.seed)


def _limits(entrant: MatchEngine) -> str:
    parts = [str(entrant.clock)]
    if entrant.clock.margin:
        parts.append(_("margin {seconds:g} s").format(seconds=entrant.clock.margin))
    if entrant.depth:
        parts.append(_("depth {depth}").format(depth=entrant.depth))
    if nodes := entrant.nodes:
        parts.append(ngettext("{count:,} node", "{count:,} nodes", nodes).format(count=nodes))
    if entrant.level:
        parts.append(_("level {level}").format(level=entrant.level))
    if entrant.rating:
        parts.append(_("rating {rating}").format(rating=entrant.rating))
    if entrant.ponder:
        parts.append(_("pondering"))
    return ", ".join(parts + [f"{name}={value}" for name, value in entrant.options.items()])
