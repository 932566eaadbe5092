"""What a client tells the application."""

from dataclasses import dataclass
from enum import StrEnum

from chess import Color

from knights.manager import Manager
from knights.offers import State
from knights.protocol import Protocol
from protocols.fics.pending import Request
from protocols.fics.wire.messages import Message, ServerTerms
from protocols.fics.wire.talk import Chat


class Status(StrEnum):
    OFFLINE = "offline"
    CONNECTING = "connecting"
    ONLINE = "online"
    RECONNECTING = "reconnecting"


@dataclass(eq=False)
class OnlineGame:
    number: int  # The server gives it to another game once this one is over.
    manager: Manager
    terms: ServerTerms
    ratings: tuple[int | None, int | None]  # White's, Black's
    color: Color | None  # Ours. None where we watch.

    @property
    def seat(self) -> Protocol | None:
        """Ours: a `LocalProtocol`, or the engine."""
        return None if self.color is None else self.manager.seats[self.color]

    @property
    def live(self) -> bool:
        return not (self.manager.game.result or self.manager.closed)


class Listener:
    """Override what you need. What happens inside a game is announced by its Manager."""

    def on_status(self, status: Status, reason: str) -> None:
        """The connection came or went. `reason` is empty where the user asked for it."""

    def on_game(self, game: OnlineGame) -> None:
        """A game is about to start, to be played or watched.

        If its number is that of a game that was closed unfinished, it takes that game's place.
        """

    def on_game_left(self, game: OnlineGame) -> None:
        """We no longer follow a game that has no result."""

    def on_challenge(self, challenge: Request) -> None:
        """A challenge was made, by us or to us."""

    def on_challenge_ended(self, challenge: Request, state: State) -> None:
        """Comes once for each challenge."""

    def on_lobby(self) -> None:
        """Seeks, games in progress or stored games have changed. This can come very often."""

    def on_resumable(self, opponent: str) -> None:
        """The server holds an adjourned game with this player."""

    def on_chat(self, chat: Chat) -> None:
        """Somebody said something."""

    def on_line(self, text: str, message: Message) -> None:
        """A line for the console: not chat, and not meant for programs alone."""

    def on_notice(self, text: str) -> None:
        """The client has something to say for itself."""
