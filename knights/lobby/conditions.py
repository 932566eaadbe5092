"""What two players agree on before a game."""

import random
from dataclasses import dataclass

import chess

from knights.game import Terms
from knights.game.timecontrol import TimeControl
from knights.game.variant import CHESS960, STANDARD

USUAL_CLOCK = TimeControl.of(300, 3)


@dataclass(frozen=True, slots=True)
class Conditions:
    clock: TimeControl = USUAL_CLOCK
    chess960: bool = False
    pace: float = 10.0  # The seconds that a bot is asked to take for a move without a clock.

    @classmethod
    def of(cls, terms: Terms) -> "Conditions":
        return cls(terms.white_clock, terms.variant.shuffled)

    def terms(self) -> Terms:
        """The terms of a new game, for which a Chess960 position is drawn."""
        fen = chess.STARTING_FEN
        if self.chess960:
            fen = chess.Board.from_chess960_pos(random.randrange(960)).fen()
        return Terms(fen, CHESS960 if self.chess960 else STANDARD, self.clock, self.clock)
