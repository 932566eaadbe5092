"""Somebody in the lobby: a person, a bot or a house engine."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

from chess import Move

from knights.lobby.conditions import Conditions
from knights.offers import Offer
from knights.protocol import Protocol

if TYPE_CHECKING:
    from knights.lobby.challenges import Challenge, ChallengeOutcome
    from knights.lobby.seeks import Seek
    from knights.lobby.server_game import ServerGame

ACCOUNT_KEY = "account"


@dataclass(frozen=True, slots=True)
class LastGame:
    """What a rematch needs to know, without keeping the whole game alive."""

    opponent: str
    conditions: Conditions
    had_white: bool


class Player:
    """A door subclasses this and overrides the events that its players can be told of.

    An event never waits for the network, and never calls back into the lobby.
    """

    computer = False
    resident = False  # Belongs to the server, so is always there.
    casual = True  # Plays outside tournaments.
    takes_any_challenge = False
    takes_any_position = True  # Can start from a position other than the usual one.

    def __init__(self, handle: str, name: str = "", key: str | None = None) -> None:
        self.handle = handle
        self.name = name or handle  # A bot's name can be more than the letters of its handle.
        self.key = key  # What its holder has proved. A guest has none.
        self.ready = True  # False while its client is still setting itself up.
        self.table: ServerGame | None = None
        self.watching: set[ServerGame] = set()
        self.last_game: LastGame | None = None

    @property
    def registered(self) -> bool:
        return self.key == ACCOUNT_KEY

    @property
    def lag_allowance(self) -> float:
        """The most that may be credited to its next move for time on the wire."""
        return 0.0

    def can_play(self, conditions: Conditions) -> bool:
        return self.takes_any_position or not conditions.chess960

    def seat(self, table: "ServerGame") -> Protocol:
        return RemoteSeat(self.handle, table)

    def dismiss(self, reason: str) -> None:
        """Hang up. The player has already left the lobby."""

    def on_notice(self, text: str) -> None:
        """A sentence from the server."""

    def on_free(self) -> None:
        """It has entered or finished a game. This event alone may call the lobby."""

    def on_seek(self, seek: "Seek") -> None:
        """A seek was posted, perhaps its own."""

    def on_seeks_removed(self, seeks: "list[Seek]") -> None:
        """Seeks were taken or withdrawn."""

    def on_challenge(self, challenge: "Challenge") -> None:
        """A challenge from it or to it."""

    def on_challenge_ended(self, challenge: "Challenge", outcome: "ChallengeOutcome") -> None:
        """Comes once for each challenge."""

    # The events of a game that it plays or watches.

    def on_start(self, table: "ServerGame") -> None:
        """Its game begins, it has returned to it, or it starts to watch one."""

    def on_unobserve(self, table: "ServerGame") -> None:
        """It no longer watches."""

    def on_turn(self, table: "ServerGame") -> None:
        """It is to move."""

    def on_move(self, table: "ServerGame") -> None:
        """A move was stored."""

    def on_refusal(self, table: "ServerGame", move: Move, reason: str) -> None:
        """Its move was not played."""

    def on_takeback(self, table: "ServerGame") -> None:
        """Moves were taken back."""

    def on_pause(self, table: "ServerGame") -> None:
        """The game was paused or resumed."""

    def on_offer(self, table: "ServerGame", offer: Offer) -> None:
        """Either player made an offer."""

    def on_offer_ended(self, table: "ServerGame", offer: Offer) -> None:
        """Comes once for each offer that `on_offer` announced."""

    def on_end(self, table: "ServerGame") -> None:
        """The game is over, aborted or adjourned."""


class RemoteSeat(Protocol):
    """The seat of whoever holds it at the table, which a reconnection can change."""

    networked = True

    def __init__(self, name: str, table: "ServerGame") -> None:
        super().__init__(name)
        self._table = table

    def take_turn(self) -> bool:
        player = self._table.players[self.color]
        self.grace = player.lag_allowance
        player.on_turn(self._table)
        return self._table.clocks_run or player.computer

    def refuse_move(self, move: Move, reason: str) -> None:
        self._table.players[self.color].on_refusal(self._table, move, reason)
