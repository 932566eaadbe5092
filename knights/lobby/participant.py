"""Whoever plays or watches a game on the server, and what they can be told of it."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from chess import Move

from knights.lobby.keys import ACCOUNT_KEY, NO_KEY
from knights.lobby.news import News
from knights.offers import Offer
from knights.protocol import Protocol

if TYPE_CHECKING:
    from knights.lobby.server_game import ServerGame


class Participant:
    """An event never waits, and never calls the lobby."""

    computer = False
    resident = False  # Belongs to the server, so is always there.
    first_move_free = True

    def __init__(self, handle: str, name: str = "", key: str = NO_KEY) -> None:
        self.handle = handle
        self.name = name or handle  # It can be more than the letters of the handle.
        self.key = key
        self.server_game: ServerGame | None = None
        self.watching: set[ServerGame] = set()

    @property
    def registered(self) -> bool:
        return self.key == ACCOUNT_KEY

    @property
    def can_return(self) -> bool:
        """Whether it could prove, on another connection, that a seat is its own."""
        return self.key != NO_KEY

    @property
    def lag_allowance(self) -> float:
        """The most that may be credited to its next move for time on the wire."""
        return 0.0

    @property
    def unheard(self) -> float:
        """How much of its present turn has passed since its line last gave a sign of life."""
        return 0.0

    def seat(self, server_game: "ServerGame") -> Protocol:
        return RemoteSeat(self.handle, server_game)

    def on_notice(self, text: str) -> None:
        """A sentence from the server."""

    def on_news(self, records: Sequence[News]) -> None:
        """For a client that has asked for records."""

    def on_rated(self, server_game: "ServerGame", after: Sequence[int]) -> None:
        """The game has ended, and these are its players' new ratings, by colour."""

    def on_start(self, server_game: "ServerGame") -> None:
        """Its game begins, it has returned to it, or it starts to watch one."""

    def on_unobserve(self, server_game: "ServerGame") -> None:
        """It no longer watches."""

    def on_turn(self, server_game: "ServerGame") -> None:
        """It is to move."""

    def on_move(self, server_game: "ServerGame") -> None:
        """A move was stored."""

    def on_refusal(self, server_game: "ServerGame", move: Move, reason: str) -> None:
        """Its move was not played."""

    def on_takeback(self, server_game: "ServerGame") -> None:
        """Moves were taken back."""

    def on_pause(self, server_game: "ServerGame") -> None:
        """The game was paused or resumed."""

    def on_offer(self, server_game: "ServerGame", offer: Offer) -> None:
        """Either player made an offer."""

    def on_offer_ended(self, server_game: "ServerGame", offer: Offer) -> None:
        """Comes once for each offer that `on_offer` announced."""

    def on_dropped(self, server_game: "ServerGame", handle: str, seconds: float) -> None:
        """A player's line has dropped, and the game waits that long."""

    def on_back(self, server_game: "ServerGame", handle: str) -> None:
        """That player has returned."""

    def on_end(self, server_game: "ServerGame") -> None:
        """The game is over, aborted or adjourned."""


class RemoteSeat(Protocol):
    """The seat of whoever holds it in the game, which a reconnection can change."""

    networked = True

    def __init__(self, name: str, server_game: "ServerGame") -> None:
        super().__init__(name)
        self._server_game = server_game

    def take_turn(self) -> bool:
        player = self._server_game.players[self.color]
        self.grace = player.lag_allowance
        player.on_turn(self._server_game)
        return True

    def refuse_move(self, move: Move, reason: str) -> None:
        self._server_game.players[self.color].on_refusal(self._server_game, move, reason)
