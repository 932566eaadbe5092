"""Which of a server's categories of game we play."""

_STANDARD = frozenset({"untimed", "lightning", "blitz", "standard"})
_FISCHER_RANDOM = frozenset({"wild/fr", "fischerandom"})

ONLY_OURS = "Knights plays only standard chess and Fischer random"


def is_playable(category: str) -> bool:
    return category in _STANDARD or category in _FISCHER_RANDOM


def is_chess960(category: str) -> bool:
    return category in _FISCHER_RANDOM
