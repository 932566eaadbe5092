"""How many CPUs a pinned game needs."""

from knights.match.settings.config import MatchConfig, MatchEngine


def cpus_for_a_game(config: MatchConfig) -> int:
    """The engines take turns on them, unless one ponders."""
    most, second, *_others = sorted(map(_threads, config.entrants), reverse=True)
    return most + second if any(entrant.ponder for entrant in config.entrants) else most


def _threads(entrant: MatchEngine) -> int:
    options = entrant.options.items()
    counts = [value.strip() for name, value in options if name.lower() in ("threads", "cores")]
    return max([1, *(int(count) for count in counts if count.isdecimal())])
