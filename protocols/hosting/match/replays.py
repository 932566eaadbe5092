"""Games during which Knights was stopped, though a worker has played them again already."""

from collections import Counter

from knights.match.fixture import EndKind, ScheduledGame
from knights.text.errors import KnightsError
from knights.text.language import _
from protocols.hosting.match.messages import Outcome

MOST_SPOILED = 3  # Of one game.


class Replays:
    def __init__(self) -> None:
        self._due: list[ScheduledGame] = []
        self._spoiled: Counter[int] = Counter()  # By game number.

    def next_due(self) -> ScheduledGame | None:
        return self._due.pop() if self._due else None

    def rejects(self, outcome: Outcome) -> bool:
        """An engine that was late may have been stopped too, so its game is due again."""
        if not (outcome.disturbed and outcome.played.kind in (EndKind.TIME_LOSS, EndKind.STALL)):
            return False
        fixture = outcome.played.fixture
        self._spoiled[fixture.number] += 1
        if self._spoiled[fixture.number] == MOST_SPOILED:
            problem = _(
                "Knights is stopped or kept waiting again and again, and engines lose game "
                "{number} on time for it. The match stops here; resume it on a quieter machine."
            )
            raise KnightsError(problem.format(number=fixture.number))
        self._due.append(fixture)
        return True

    def notice(self, outcome: Outcome) -> str | None:
        """For a game that counts."""
        number = outcome.played.fixture.number
        if outcome.disturbed:
            return _(
                "Knights was stopped or kept waiting in every attempt at game {number}. "
                "The last one counts, with that time charged to nobody."
            ).format(number=number)
        if outcome.replays or number in self._spoiled:
            return _(
                "Knights was stopped during game {number}, so that game was played again."
            ).format(number=number)
        return None
