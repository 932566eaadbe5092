"""Why there is no help from an engine."""

from protocols.engines.guard import GUARD
from ui.wording.game import reason_in_words


def why_no_engines() -> str:
    """Empty while engines may help. They obey the guard whatever a page does; this only tells."""
    return reason_in_words(GUARD.refusal) if GUARD.refusal else ""
