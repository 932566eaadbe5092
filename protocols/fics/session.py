"""One login on a server: messages in, commands out, and no socket."""

from collections.abc import Callable

from knights.manager.timers import Timers
from knights.offers import State
from knights.protocol import Fault
from knights.text.errors import UsageError
from protocols.fics.events import Listener, OnlineGame
from protocols.fics.games import Games, Seating
from protocols.fics.lobby import ServerListing
from protocols.fics.pending import PendingRequests, Request
from protocols.fics.wire import commands, login
from protocols.fics.wire import messages as m
from protocols.fics.wire.commands import Wish
from protocols.fics.wire.console import ConsoleFilter
from protocols.fics.wire.talk import Chat, Presence, Voice
from protocols.fics.wire.variants import ONLY_OURS, is_chess960, is_playable

_NO_CHESS960 = "this engine does not play Fischer random"
_GAME_LOST_TOUCH = (
    "The connection was lost, and the server decides whether the game is adjourned or forfeited. "
    "Its moves so far are stored."
)


class Session:
    def __init__(
        self,
        start: login.SessionStart,
        write: Callable[[str], None],
        timers: Timers,
        seating: Seating,
        listener: Listener,
    ) -> None:
        self.handle = start.name
        self.guest = "U" in start.titles
        self.accept_all = False
        self.plays_chess960 = True
        self.farewell: login.Ejected | login.Logout | None = None
        self.lobby = ServerListing(self.handle, listener)
        self._write = write
        self._listener = listener
        self._pending = PendingRequests(self._send, timers, self._opened, self._ended)
        self._games = Games(self.handle, self._send, timers, self._pending, seating, listener)
        self._console = ConsoleFilter()
        self._lasker = False
        self._seekinfo = False

    def start(self) -> None:
        for command in commands.SETUP:
            self._send(command)
        self._ask_for_stored()

    def close(self, lost: bool) -> None:
        self._games.drop(Fault(_GAME_LOST_TOUCH) if lost else None)
        self._pending.clear()

    @property
    def game(self) -> OnlineGame | None:
        """The game that we play, or played last."""
        return self._games.ours.game if self._games.ours else None

    @property
    def challenges(self) -> list[Request]:
        return self._pending.challenges

    # Finding a game.

    def seek(self, wish: Wish) -> None:
        self._send(commands.seek(self._checked(wish), self._lasker))

    def unseek(self) -> None:
        self._send(commands.UNSEEK)

    def play(self, seek: m.SeekNotice) -> None:
        if reason := self._obstacle(seek.terms.category):
            raise UsageError(f"that seek is for {seek.terms.category}, and {reason}")
        current = self.lobby.seeks.get(seek.index)
        if not current or (current.name, current.terms) != (seek.name, seek.terms):
            raise UsageError("that seek has gone")  # Its number may be somebody else's by now.
        self._send(commands.play(seek.index))

    def challenge(self, name: str, wish: Wish) -> None:
        self._send(commands.challenge(name, self._checked(wish), self._lasker))

    def resume(self, opponent: str) -> None:
        self._send(commands.challenge(opponent, None, self._lasker))

    def answer(self, challenge: Request, answer: m.Reply) -> None:
        self._pending.answer(challenge, answer)

    # Playing and watching. Moves and offers go through the game's Manager.

    def give_time(self, seconds: int) -> None:
        self._send(commands.more_time(seconds))

    def call_flag(self) -> None:
        self._send(commands.FLAG)

    def list_games(self) -> None:
        self.lobby.games.clear()
        self._listener.on_lobby()
        self._send(commands.GAMES)

    def observe(self, game: int | str) -> None:
        self._send(commands.observe(game))

    def unobserve(self, number: int) -> None:
        if number in self._games.watched:
            self._send(commands.unobserve(number))

    # Talking.

    def chat(self, voice: Voice, to: str | int | None, text: str) -> None:
        if voice in (Voice.KIBITZ, Voice.WHISPER) and self._games.watched == [to]:
            to = None  # Capablanca cannot name the game, and with one game there is no need.
        self._send(commands.chat(voice, to, text))

    def listen(self, channel: int, on: bool = True) -> None:
        self._send(commands.channel(channel, on))

    def command(self, line: str) -> None:
        """A line that the user typed for the server."""
        self._send(commands.typed(line))
        self._console.typed(line)

    # From the server.

    def receive(self, text: str, message: m.Message) -> None:
        if isinstance(message, Chat):
            self._listener.on_chat(message)
            return
        if message == m.Error(commands.NO_REMATCH) and self.game:
            self._challenge_again(self.game)
            return
        if self._console.shows(text, message):
            self._listener.on_line(text, message)
        self.lobby.receive(message)
        self._pending.receive(message)
        self._games.receive(message)
        self._take_note(message)

    def _take_note(self, message: m.Message) -> None:
        match message:
            case commands.HAS_PENDINFO:
                self._pending.pendinfo = True
            case commands.HAS_SEEKINFO:
                self._seekinfo = True
            case commands.IS_LASKER if not self._lasker:
                self._lasker = True
                for command in commands.SEEKS_IN_WORDS:
                    self._send(command)
            case m.GameStart(_, white, black) if self.handle in (white, black):
                self.lobby.game_began(black if white == self.handle else white)
            case m.GameEnd(_, white, black, _, result) if self.handle in (white, black):
                if self._seekinfo:  # No seeks were sent during the game.
                    self._send(commands.FRESH_SEEKS)
                if result == "*":
                    self._ask_for_stored()
            case Presence(name, "arrived") if name.lower() in map(str.lower, self.lobby.stored):
                self._listener.on_resumable(name)
            case login.Ejected() | login.Logout():
                self.farewell = message

    def _send(self, command: str) -> None:
        self._pending.plies_asked = commands.plies_asked(command) or self._pending.plies_asked
        self._console.sent(command)
        self._write(command)

    def _ask_for_stored(self) -> None:
        if not self.guest:
            self._send(commands.STORED)

    def _challenge_again(self, game: OnlineGame) -> None:
        terms = game.terms
        chess960 = is_chess960(terms.category)
        wish = Wish(terms.minutes, terms.increment, terms.rated, not game.color, chess960)
        try:
            self.challenge(game.manager.seats[not game.color].name, wish)
        except UsageError as error:
            self._listener.on_notice(f"No rematch: {error}.")

    def _obstacle(self, category: str) -> str | None:
        if is_chess960(category) and not self.plays_chess960:
            return _NO_CHESS960
        return None if is_playable(category) else ONLY_OURS

    def _checked(self, wish: Wish) -> Wish:
        if wish.chess960 and not self.plays_chess960:
            raise UsageError(_NO_CHESS960)
        return wish

    def _opened(self, request: Request) -> None:
        category = request.pairing.terms.category if request.pairing else None
        if category and request.incoming and (reason := self._obstacle(category)):
            self._pending.answer(request, m.Reply.DECLINE)
            self._pending.forget(request)
            self._send(commands.chat(Voice.TELL, request.name, f"Sorry, {reason}."))
            self._listener.on_notice(f"Declined {category} from {request.name}: {reason}.")
            return
        self._games.request_opened(request)
        if request.pairing:
            if request.incoming and self.accept_all and not (self.game and self.game.live):
                self.answer(request, m.Reply.ACCEPT)
            self._listener.on_challenge(request)

    def _ended(self, request: Request, state: State) -> None:
        self._games.request_ended(request, state)
        if request.pairing:
            self._listener.on_challenge_ended(request, state)
