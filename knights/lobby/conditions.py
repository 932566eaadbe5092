"""What two players agree on before a game."""

from dataclasses import dataclass

from knights.game import Terms
from knights.game.timecontrol import TimeControl
from knights.game.variant import STANDARD, Variant

USUAL_CLOCK = TimeControl.of(300, 3)


@dataclass(frozen=True, slots=True)
class Conditions:
    clock: TimeControl = USUAL_CLOCK
    variant: Variant = STANDARD
    pace: float = 10.0  # The seconds that a bot is asked to take for a move without a clock.

    @classmethod
    def of(cls, terms: Terms) -> "Conditions":
        return cls(terms.white_clock, terms.variant)

    def terms(self) -> Terms:
        """The terms of a new game. A shuffled variant's position is drawn here."""
        return Terms(self.variant.start_position().fen(), self.variant, self.clock, self.clock)
