"""Which challenges a bot takes."""

from collections.abc import Collection
from dataclasses import dataclass

from knights.game.variant import STANDARD, Variant
from protocols.lichess import wire
from protocols.lichess.terms import FROM_POSITION, SHARED_VARIANTS, SPEEDS, variant_for

MOST_GAMES = 64


@dataclass(frozen=True)
class ChallengeFilter:
    games: int = 2  # At once.
    speeds: tuple[str, ...] = ("bullet", "blitz", "rapid", "classical")
    variants: tuple[Variant, ...] = SHARED_VARIANTS  # Of these, those that the engine plays.
    rated: bool | None = None  # None for both, here and below.
    bots: bool | None = None

    def objection(self, challenge: wire.ChallengeData, playable: Collection[Variant]) -> str:
        """The site's key for the reason to decline. Empty for a challenge to accept."""
        allowed = [variant for variant in self.variants if variant in playable]
        key = challenge.variant.key
        if variant_for(key) not in allowed or key == FROM_POSITION:  # Odd positions crash engines.
            return "standard" if allowed == [STANDARD] else "variant"
        if challenge.speed not in self.speeds:
            return self._about_speed(challenge.speed)
        if self.rated is not None and challenge.rated != self.rated:
            return "rated" if self.rated else "casual"
        from_bot = bool(challenge.challenger and challenge.challenger.title == "BOT")
        if self.bots is not None and from_bot != self.bots:
            return "onlyBot" if self.bots else "noBot"
        return ""

    def _about_speed(self, speed: str) -> str:
        taken = [SPEEDS.index(each) for each in self.speeds]
        if speed in SPEEDS and taken and SPEEDS.index(speed) < min(taken):
            return "tooFast"
        if speed in SPEEDS and taken and SPEEDS.index(speed) > max(taken):
            return "tooSlow"
        return "timeControl"
