"""What a client tells the application."""

from enum import Enum, StrEnum, auto

from knights.offers import State
from protocols.online.chat import ChatLine
from protocols.online.game import OnlineGame
from protocols.online.lobby import OnlineChallenge


class Status(StrEnum):
    OFFLINE = "offline"
    CONNECTING = "connecting"
    ONLINE = "online"
    RECONNECTING = "reconnecting"


class LineKind(Enum):
    PLAIN = auto()
    REFUSAL = auto()  # Of something that we asked for.
    OFFER = auto()  # The game's Manager announces it as well.


class Listener:
    """Override what you need. What happens inside a game is announced by its Manager."""

    def on_status(self, status: Status, reason: str) -> None:
        """The connection came or went. `reason` is empty where the user asked for it."""

    def on_game(self, game: OnlineGame) -> None:
        """A game is about to start, to be played or watched.

        If its id is that of a game that was closed unfinished, it takes that game's place. A game
        that ended while the line was down comes once more, with all its moves, and ends at once.
        """

    def on_game_left(self, game: OnlineGame) -> None:
        """We no longer follow a game that has no result."""

    def on_game_stopped(self, game: OnlineGame, adjourned: bool) -> None:
        """After a drop, our game does not go on, and the service tells no result."""

    def on_absence(self, game: OnlineGame, name: str, seconds: int | None) -> None:
        """A player has dropped, and the service waits that long. With None, they are back.

        Where there are `CLAIMS`, it comes again with 0 once the game can be claimed.
        """

    def on_challenge(self, challenge: OnlineChallenge) -> None:
        """A challenge was made, by us or to us."""

    def on_challenge_ended(self, challenge: OnlineChallenge, state: State) -> None:
        """Comes once for each challenge."""

    def on_lobby(self) -> None:
        """Seeks, games in progress or stored games have changed. This can come very often."""

    def on_resumable(self, opponent: str) -> None:
        """The service holds an adjourned game with this player."""

    def on_chat(self, chat: ChatLine) -> None:
        """Somebody said something."""

    def on_line(self, text: str, kind: LineKind) -> None:
        """The service's own words: not chat, and not meant for programs alone."""

    def on_notice(self, text: str) -> None:
        """The client has something to say for itself."""
