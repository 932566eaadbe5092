"""A game on a service, and the seats of the players who are far away."""

from dataclasses import dataclass

from chess import Color, Move

from knights.manager import Manager
from knights.manager.mirror import ServerSeat
from knights.protocol import Protocol
from protocols.online.lobby import Id, OnlineTerms


class OpponentSeat(ServerSeat):
    in_flight: Move | None = None  # Our move: sent, and neither shown nor refused yet.


class WatchedSeat(Protocol):
    """A player whose moves the service reports."""

    networked = True


@dataclass(eq=False)
class OnlineGame:
    id: Id  # A service may give it to another game once this one is over.
    manager: Manager
    terms: OnlineTerms
    ratings: tuple[int | None, int | None]  # White's, Black's
    color: Color | None  # Ours. None where we watch.
    examining: bool = False  # We move both sides, through the console.

    @property
    def seat(self) -> Protocol | None:
        """Ours: a `LocalProtocol`, or the engine."""
        return None if self.color is None else self.manager.seats[self.color]

    @property
    def opponent(self) -> Protocol | None:
        return None if self.color is None else self.manager.seats[not self.color]

    @property
    def correspondence(self) -> bool:
        """It waits for a player who logs out."""
        return bool(self.terms.days) or self.terms.category == "correspondence"

    @property
    def live(self) -> bool:
        return not (self.manager.game.result or self.manager.closed)
