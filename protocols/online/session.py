"""What can be asked of a service while logged in. Moves and offers go through a game's Manager."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from enum import Flag, auto
from typing import NoReturn

from knights.game.variant import Variant
from knights.text.errors import UsageError
from knights.text.language import _
from protocols.online.chat import Voice
from protocols.online.game import OnlineGame
from protocols.online.lobby import Id, OnlineChallenge, OnlineLobby, OnlineSeek, Wish


class Capability(Flag):
    """What only some services have."""

    SEEK_LIST = auto()
    WATCHING = auto()
    CONSOLE = auto()
    MESSAGES = auto()  # To players outside our games, and to channels.
    ADJOURNING = auto()
    MORE_TIME = auto()
    CALLING_FLAGS = auto()
    CLAIMS = auto()  # Against a player who has left.
    SEVERAL_GAMES = auto()
    CORRESPONDENCE = auto()


class OnlineSession(ABC):
    """One login. A method that needs a capability refuses where the service lacks it."""

    handle: str
    guest: bool
    lobby: OnlineLobby
    variants: Sequence[Variant]  # That both the service and our player can play.
    usual_wish = Wish()  # One that the service allows.
    days: Sequence[int] = ()  # For a move, with `CORRESPONDENCE`.
    computer_levels = 0  # Of the service's own computer, if it has one.

    @property
    @abstractmethod
    def games(self) -> Sequence[OnlineGame]:
        """Those that we play, or else the one that we played last. The newest is last."""

    @property
    def game(self) -> OnlineGame | None:
        return self.games[-1] if self.games else None

    @property
    @abstractmethod
    def challenges(self) -> Sequence[OnlineChallenge]:
        """Those that stand, oldest first."""

    def name_of(self, handle: str) -> str:
        """As its owner writes it, where the service knows more than the handle."""
        return handle

    @abstractmethod
    def seek(self, wish: Wish) -> None: ...

    @abstractmethod
    def unseek(self) -> None: ...

    @abstractmethod
    def challenge(self, name: str, wish: Wish) -> None: ...

    @abstractmethod
    def accept(self, challenge: OnlineChallenge) -> None: ...

    @abstractmethod
    def decline(self, challenge: OnlineChallenge) -> None: ...

    @abstractmethod
    def withdraw(self, challenge: OnlineChallenge) -> None: ...

    @abstractmethod
    def say(self, game: OnlineGame, text: str) -> str | None:
        """Talks at that board. Returns the text as it was sent, unless the service repeats it."""

    def play(self, seek: OnlineSeek) -> None:
        """`SEEK_LIST`"""
        _lacking()

    def list_games(self) -> None:
        """`WATCHING`: fills `lobby.games`."""
        _lacking()

    def observe(self, game: Id) -> None:
        """`WATCHING`: by its id, or by one of its players."""
        _lacking()

    def unobserve(self, game: Id) -> None:
        """`WATCHING`"""
        _lacking()

    def command(self, line: str) -> str:
        """`CONSOLE`: returns the line as it may be shown and kept, which is without a password."""
        _lacking()

    def chat(self, voice: Voice, to: str | int | None, text: str) -> str:
        """`MESSAGES`: to a player, a channel or a game. Returns the text as it was sent."""
        _lacking()

    def listen(self, channel: int, on: bool = True) -> None:
        """`MESSAGES`"""
        _lacking()

    def resume(self, opponent: str) -> None:
        """`ADJOURNING`"""
        _lacking()

    def give_time(self, game: OnlineGame, seconds: int) -> None:
        """`MORE_TIME`"""
        _lacking()

    def call_flag(self, game: OnlineGame) -> None:
        """`CALLING_FLAGS`"""
        _lacking()

    def claim(self, game: OnlineGame, win: bool) -> None:
        """`CLAIMS`: the win, or else a draw."""
        _lacking()

    def play_computer(self, level: int, wish: Wish) -> None:
        """From 1 to `computer_levels`."""
        _lacking()

    def list_own_games(self) -> None:
        """`SEVERAL_GAMES`: renews `lobby.ours`."""
        _lacking()

    def open_game(self, game: Id) -> None:
        """`SEVERAL_GAMES`: one of `lobby.ours`."""
        _lacking()

    def leave_game(self, game: OnlineGame) -> None:
        """`CORRESPONDENCE`: puts its board away. The game goes on."""
        _lacking()


def _lacking() -> NoReturn:
    raise UsageError(_("this service cannot do that"))
