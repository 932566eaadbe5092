"""How far a fetch of a player's games has come."""

from knights.text.language import _, ngettext
from protocols.fetching.fetch import FetchCounts, FetchOrder


def fetch_summary(order: FetchOrder, counts: FetchCounts) -> str:
    added = ngettext(
        "{name} on {site}: {count:,} new game.",
        "{name} on {site}: {count:,} new games.",
        counts.added,
    )
    others = (
        (_("Already in the library: {count:,}."), counts.duplicates),
        (_("Unreadable: {count:,}."), counts.unreadable),
        (_("Left out, for their variant or a lack of moves: {count:,}."), counts.left_out),
        (_("Going on in {count:,} s."), counts.waiting),
    )
    first = added.format(name=order.name, site=order.site, count=counts.added)
    return " ".join([first, *(words.format(count=count) for words, count in others if count)])
