"""An offer, and the three things that its holder can do with it."""

import typing
from dataclasses import dataclass, field
from enum import StrEnum

if typing.TYPE_CHECKING:
    from knights.protocol import Protocol


class Action(StrEnum):
    UNDO = "undo"
    REDO = "redo"
    DRAW = "draw"
    PAUSE = "pause"
    RESUME = "resume"
    ADJOURN = "adjourn"
    ABORT = "abort"
    RESIGN = "resign"
    REMATCH = "rematch"


class State(StrEnum):
    PENDING = "pending"
    ACCEPTED = "accepted"
    DECLINED = "declined"
    WITHDRAWN = "withdrawn"
    LAPSED = "lapsed"


COUNTED = frozenset({Action.UNDO, Action.REDO})  # These carry a number of plies.
BINDING = frozenset({Action.DRAW, Action.RESIGN})  # Only a player offers these, and for good.


class Replies(typing.Protocol):
    """Where an offer's answers go. Each is an event of its game's Manager."""

    def answer(
        self, offer: "Offer", accepted: bool, seat: "Protocol | None", reason: str
    ) -> None: ...

    def withdraw(self, offer: "Offer") -> None: ...


@dataclass(eq=False)
class Offer:
    id: int
    action: Action
    sender: "Protocol | None"  # None for a spectator.
    plies: int
    from_application: bool
    _replies: Replies = field(repr=False)
    state: State = State.PENDING
    reason: str = ""  # Why it ended as it did: an `Obstacle`, a `Cause`, or somebody else's words.
    waiting_for: "list[Protocol]" = field(default_factory=list)
    held: bool = False  # The recipient has not seen it yet, so its move does not decline it.
    answered: bool = False  # Settled here, but a server that is the arbiter has yet to show it.

    @property
    def asks_application(self) -> bool:
        """Whether a person at this machine should be shown Accept and Decline."""
        return any(seat.local for seat in self.waiting_for)

    @property
    def can_be_withdrawn(self) -> bool:
        return self.state is State.PENDING and not self.answered and self.action not in BINDING

    def accept(self, seat: "Protocol | None" = None) -> None:
        """Without `seat` the application answers, which counts only where it was asked."""
        self._replies.answer(self, True, seat, "")

    def decline(self, seat: "Protocol | None" = None, reason: str = "") -> None:
        self._replies.answer(self, False, seat, reason)

    def withdraw(self) -> None:
        self._replies.withdraw(self)
