"""How long to think."""

import math
from dataclasses import dataclass

# Never planned for: a busy machine can hold our move back about this long. A short clock
# keeps back a share of its time instead, or nothing would be left to think with.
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
    fullest: float = 0.0  # The most that `time` has said. `level` rounds to whole seconds.

    @classmethod
    def from_level(cls, argument: str) -> "Pace":
        """Reads `level 40 5 0` and `level 0 0:30 0.5`."""
        period, base, increment = argument.split()
        minutes, _, seconds = base.partition(":")
        total = float(minutes) * 60 + float(seconds or 0)
        return cls(base=total, increment=float(increment), period=int(period), left=total)

    def set_left(self, seconds: float) -> None:
        self.left, self.fullest = seconds, max(self.fullest, seconds)

    def allowance(self, moves_made: int, depth_limited: bool) -> tuple[float, float]:
        """The seconds after which to start no deeper search, and after which to stop."""
        if self.per_move is not None:
            limit = self.left or self.per_move
            # cutechess rounds `st` down, to 0 if need be, and gives the true time with `time`.
            seconds = min(self.per_move or limit, limit - min(RESERVE, limit / 2.5))
            return seconds, seconds
        if self.left is None:
            return (math.inf, math.inf) if depth_limited else (UNCLOCKED / 2, UNCLOCKED)
        reserve = min(RESERVE, (self.fullest or self.base or self.left) / 2)
        usable = max(0.0, self.left - reserve)
        to_go = min(30, self.period - moves_made % self.period + 1) if self.period else 30
        share = usable / to_go + 0.8 * self.increment
        most = min(2 * share, usable / 3)
        return min(0.6 * share, most), most

    def spend(self, seconds: float, moves_made: int) -> None:
        """Keeps our own clock, for an interface that does not send `time` before each move."""
        if self.left is not None and self.per_move is None:
            self.left += self.increment - seconds
            if self.period and (moves_made + 1) % self.period == 0:
                self.left += self.base or 0.0
