"""How long to think."""

import math
from dataclasses import dataclass

# Never planned for: a busy machine can hold our move back about this long.
RESERVE = 0.6
UNCLOCKED = 2.0


@dataclass
class Pace:
    """The time control as XBoard gives it, in seconds."""

    base: float | None = None
    increment: float = 0.0
    period: int = 0
    per_move: float | None = None
    left: float | None = None

    @classmethod
    def from_level(cls, argument: str) -> "Pace":
        """Reads `level 40 5 0` and `level 0 0:30 0.5`."""
        period, base, increment = argument.split()
        minutes, _, seconds = base.partition(":")
        total = float(minutes) * 60 + float(seconds or 0)
        return cls(base=total, increment=float(increment), period=int(period), left=total)

    def allowance(self, moves_made: int, depth_limited: bool) -> tuple[float, float]:
        """The seconds after which to start no deeper search, and after which to stop."""
        if self.per_move is not None:
            seconds = self.per_move - min(RESERVE, self.per_move / 2)
            return seconds, seconds
        if self.left is None:
            return (math.inf, math.inf) if depth_limited else (UNCLOCKED / 2, UNCLOCKED)
        usable = max(0.0, self.left - RESERVE)
        to_go = min(30, self.period - moves_made % self.period + 1) if self.period else 30
        share = usable / to_go + 0.8 * self.increment
        most = min(2 * share, usable / 3)
        return min(0.6 * share, most), most

    def spend(self, seconds: float, moves_made: int) -> None:
        """Keeps our own clock, for an interface that does not send `time` before each move."""
        if self.left is not None:
            self.left += self.increment - seconds
            if self.period and (moves_made + 1) % self.period == 0:
                self.left += self.base or 0.0
