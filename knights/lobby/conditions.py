"""What two players agree on before a game."""

from dataclasses import dataclass, replace
from functools import cache

from knights.game import Terms
from knights.game.timecontrol import TimeControl
from knights.game.variant import STANDARD, Variant

USUAL_CLOCK = TimeControl.of(300, 3)


@dataclass(frozen=True, slots=True)
class Conditions:
    """As one player sees them: whoever asks for the game, and in the game itself White."""

    clock: TimeControl = USUAL_CLOCK
    variant: Variant = STANDARD
    pace: float = 10.0  # The seconds that a bot is asked to take for a move without a clock.
    rated: bool = False
    odds: TimeControl | None = None  # The other player's clock, where it differs.
    fen: str = ""  # A position that was chosen.

    @classmethod
    def of(cls, terms: Terms, rated: bool = False) -> "Conditions":
        variant, white, black = terms.variant, terms.white_clock, terms.black_clock
        usual = variant.shuffled or terms.fen == _usual_fen(variant)
        odds = None if black == white else black
        return cls(white, variant, rated=rated, odds=odds, fen="" if usual else terms.fen)

    def turned(self) -> "Conditions":
        """As the other player sees them."""
        return replace(self, clock=self.odds, odds=self.clock) if self.odds else self

    def terms(self) -> Terms:
        """The terms of a new game. A shuffled variant's position is drawn here."""
        variant = self.variant
        fen = self.fen or (
            variant.start_position().fen() if variant.shuffled else _usual_fen(variant)
        )
        return Terms(fen, variant, self.clock, self.odds or self.clock)


@cache
def _usual_fen(variant: Variant) -> str:
    return variant.board().fen()
