"""When a match should stop before its schedule ends."""

from knights.match.settings.config import MatchConfig
from knights.match.stats.tally import Tally

SHORT_MATCH = 100  # Games. One who asks for no more gets them all, repeats or not.
STALE_GAMES = 40


def is_decided(config: MatchConfig, tally: Tally) -> bool:
    return bool(config.sprt and config.sprt.verdict(tally.overall[0].sample).accepted)


def only_repeats(config: MatchConfig, tally: Tally, total: int | None) -> bool:
    """Whether the rest of the `total` games would tell nothing new."""
    # Scripts expect every game of cutechess-cli's, and the other two formats bring new pairings.
    if not config.conventions.stops_when_repeating or config.format in ("swiss", "knockout"):
        return False
    if total is not None and total <= max(SHORT_MATCH, tally.games):
        return False
    # Long enough for every pairing to have played two more pairs.
    players = len(config.entrants)
    return tally.stale_games >= max(STALE_GAMES, 2 * players * (players - 1))
