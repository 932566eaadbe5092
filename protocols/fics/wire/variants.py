"""A server's categories of game, and the variants that they stand for."""

from functools import lru_cache

from knights.game.variant import STANDARD, VARIANTS, Variant
from protocols.fics.wire.messages import ServerTerms
from protocols.online.lobby import OnlineTerms

_BY_CLOCK = frozenset({"untimed", "lightning", "blitz", "standard"})


def category_of(variant: Variant, minutes: int, increment: int) -> str:
    """As our own server calls such a game."""
    if variant is not STANDARD:
        return variant.fics or variant.xboard
    expected = minutes + increment * 40 / 60  # The length of a game of forty moves.
    if not expected:
        return "untimed"
    return "standard" if expected >= 15 else "blitz" if expected >= 3 else "lightning"


def variant_in(category: str) -> Variant | None:
    """None where Knights does not play it. Capablanca has XBoard's names."""
    if category in _BY_CLOCK:
        return STANDARD
    return next((each for each in VARIANTS if category in (each.fics, each.xboard)), None)


@lru_cache(maxsize=1024)  # Thousands of seeks share a few dozen terms.
def online_terms(terms: ServerTerms) -> OnlineTerms:
    variant = variant_in(terms.category)
    return OnlineTerms(terms.minutes, terms.increment, terms.rated, variant, terms.category)
