"""The one scale of strength: approximate Elo among engines, and the ten levels on it."""

FULL_STRENGTH = 10  # The level at which an engine is left as it is.
RATINGS = range(250, 2251, 50)  # A slider's stops. Any whole number between the ends will do.
LEAST_RATING, MOST_RATING = RATINGS[0], RATINGS[-1]
_PER_LEVEL = 250


def rating_of_level(level: int) -> int | None:
    """None is full strength."""
    return None if level == FULL_STRENGTH else level * _PER_LEVEL
