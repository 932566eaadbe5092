"""How much of a move's time was spent on the wire, going by timeseal's stamps.

The stamps are the client's word, so what they can earn is capped.
"""

from protocols.fics.timeseal import STAMP_MODULUS

MOST_PER_MOVE = 1.0
MOST_PER_GAME = 20.0


class LagMeter:
    """A ping goes out with each turn. The stamps of its answer and the move span the thinking."""

    def __init__(self) -> None:
        self._unanswered = 0
        self._to_turn = 0  # Answers still to come, up to that of the turn's own ping.
        self._turn_began = 0.0
        self._seen_stamp: int | None = None
        self._left = MOST_PER_GAME

    @property
    def allowance(self) -> float:
        return min(MOST_PER_MOVE, self._left)

    def new_game(self) -> None:
        self._left = MOST_PER_GAME

    def pinged(self, now: float) -> None:
        self._unanswered += 1
        self._to_turn = self._unanswered
        self._turn_began = now
        self._seen_stamp = None

    def probed(self) -> None:
        """A ping that only asks for a sign of life."""
        self._unanswered += 1

    def answered(self, stamp: int) -> None:
        if self._to_turn == 1:
            self._seen_stamp = stamp
        self._to_turn = max(0, self._to_turn - 1)
        self._unanswered = max(0, self._unanswered - 1)

    def credit(self, stamp: int | None, now: float) -> float:
        seen, self._seen_stamp = self._seen_stamp, None
        if stamp is None or seen is None:
            return 0.0
        thinking = (stamp - seen) % STAMP_MODULUS / 1000
        lag = min(max(now - self._turn_began - thinking, 0.0), self.allowance)
        self._left -= lag
        return lag
