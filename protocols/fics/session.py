"""One login on a server: messages in, commands out, and no socket."""

from collections.abc import Callable, Sequence

from knights.game.variant import STANDARD, VARIANTS, Variant
from knights.lobby.news import ClubNews, News
from knights.manager.timers import Timers
from knights.offers import State
from knights.protocol import Fault
from knights.text.errors import UsageError
from knights.text.language import _, in_english
from protocols.fics.club import ClubMirror
from protocols.fics.games import Games, Seating
from protocols.fics.inquiry import Inquiry, Questions
from protocols.fics.lobby import ServerListing
from protocols.fics.pending import PendingRequests, Request
from protocols.fics.wire import commands, extensions, login
from protocols.fics.wire import messages as m
from protocols.fics.wire.console import ConsoleFilter
from protocols.fics.wire.talk import Chat, Presence
from protocols.online.chat import ChatLine, Voice
from protocols.online.events import LineKind, Listener
from protocols.online.game import OnlineGame
from protocols.online.lobby import Id, OnlineChallenge, OnlineSeek, OnlineTerms, Wish
from protocols.online.session import OnlineSession


class Session(OnlineSession):
    lobby: ServerListing

    def __init__(
        self,
        start: login.SessionStart,
        write: Callable[[str], None],
        timers: Timers,
        seating: Seating,
        listener: Listener,
        club: ClubMirror | None = None,
        playable: Sequence[Variant] = VARIANTS,
    ) -> None:
        self.handle = start.name
        self.guest = "U" in start.titles
        self.keeps_games = not self.guest  # Whether the server holds a game of ours over a drop.
        self.variants = [each for each in playable if each.fics or each is STANDARD]
        self.club = club or ClubMirror()
        self._playable = playable
        self.accept_all = False
        self.farewell: login.Ejected | login.Logout | None = None
        self.lobby = ServerListing(self.handle, listener, self.name_of)
        self.account_commands: list[str] = []  # Typed, and not yet confirmed. They hold passwords.
        self._write = write
        self._listener = listener
        self._pending = PendingRequests(self._send, timers, self._opened, self._ended)
        self._inquiry = Inquiry(self._send, timers)
        self._games = Games(
            self.handle, self._send, timers, self._pending, seating, listener, self._inquiry.listed
        )
        self._console = ConsoleFilter()
        self._lasker = False
        self._warned = False  # By the answer to the last typed command, that leaving may lose.
        self._seekinfo = False

    def start(self) -> None:
        for command in commands.setup(self.variants):
            self._send(command)
        self._ask_for_stored()

    def close(self, lost: bool) -> None:
        self.club.end()
        self._inquiry.close()
        words = _(
            "The connection was lost. The moves so far are stored, and Knights will show what "
            "became of the game once it has logged in again."
        )
        self._games.drop(Fault(words) if lost else None)
        self._pending.clear()

    @property
    def games(self) -> list[OnlineGame]:
        ours = self._games.ours
        return [ours.game] if ours and ours.game else []

    @property
    def opponent(self) -> str:
        """In the game that is on, even before its moves have come. Else empty."""
        return self._games.opponent

    @property
    def unfinished_with(self) -> set[str]:
        """In lower case: those with whom an earlier game of ours is adjourned, or goes on."""
        resumed = [self.opponent] if self._games.resumed else []
        return {name.lower() for name in self.lobby.stored + resumed}

    @property
    def challenges(self) -> list[OnlineChallenge]:
        return self._pending.challenges

    def name_of(self, handle: str) -> str:
        return self.club.name_of(handle)

    # Finding a game.

    def seek(self, wish: Wish) -> None:
        self._send(commands.seek(self._checked(wish), self._lasker))

    def unseek(self) -> None:
        self._send(commands.UNSEEK)

    def play(self, seek: OnlineSeek) -> None:
        if reason := self._obstacle(seek.terms):
            raise UsageError(reason)
        current = self.lobby.seeks.get(seek.id)
        if not current or (current.name, current.terms) != (seek.name, seek.terms):
            raise UsageError(_("that seek has gone"))  # Its number may be somebody else's by now.
        self._send(commands.play(int(seek.id)))

    def challenge(self, name: str, wish: Wish) -> None:
        self._send(commands.challenge(name, self._checked(wish), self._lasker))

    def resume(self, opponent: str) -> None:
        self._send(commands.challenge(opponent, None, self._lasker))

    def accept(self, challenge: OnlineChallenge) -> None:
        self._pending.answer_challenge(challenge, m.Reply.ACCEPT)

    def decline(self, challenge: OnlineChallenge) -> None:
        self._pending.answer_challenge(challenge, m.Reply.DECLINE)

    def withdraw(self, challenge: OnlineChallenge) -> None:
        self._pending.answer_challenge(challenge, m.Reply.WITHDRAW)

    def inquire(self, questions: Questions, on_silence: Callable[[], None]) -> None:
        """`lobby.stored` is complete by the first answer."""
        if not self.keeps_games:
            self._send(commands.STORED)
        self._inquiry.run(questions, on_silence)

    # Playing and watching.

    def give_time(self, game: OnlineGame, seconds: int) -> None:
        self._send(commands.more_time(seconds))

    def call_flag(self, game: OnlineGame) -> None:
        self._send(commands.FLAG)

    def list_games(self) -> None:
        if self.club.online:  # It keeps the list current.
            return
        self.lobby.games.clear()
        self._listener.on_lobby()
        self._send(commands.GAMES)

    def observe(self, game: Id) -> None:
        self._send(commands.observe(game))

    def unobserve(self, game: Id) -> None:
        self._games.unobserve(int(game))

    # Talking.

    def say(self, game: OnlineGame, text: str) -> str | None:
        if not game.opponent:
            self.chat(Voice.KIBITZ, game.id, text)
            return None
        if game.live:
            return self.chat(Voice.SAY, None, text)
        return self.chat(Voice.TELL, game.opponent.name, text)

    def chat(self, voice: Voice, to: str | int | None, text: str) -> str:
        if voice in (Voice.KIBITZ, Voice.WHISPER) and self._games.watched == [to]:
            to = None  # Capablanca cannot name the game, and with one game there is no need.
        self._send(commands.chat(voice, to, text))
        return commands.spoken(text)

    def listen(self, channel: int, on: bool = True) -> None:
        self._send(commands.channel(channel, on))

    def command(self, line: str) -> str:
        self._warned = bool(self.opponent) and commands.leaves(line) and not self._warned
        if self._warned:
            words = _("The server may count this game as lost. Send {command} again to leave it.")
            raise UsageError(words.format(command=commands.verb(line)))
        self._send(commands.typed(line))
        self._console.typed(line)
        if not commands.holds_password(line):
            return line
        self.account_commands.append(line)
        return f"{commands.verb(line)} …"

    # From the server.

    def receive(self, text: str, message: m.Message) -> None:
        if isinstance(message, Chat):
            said = message.voice, message.name, message.text
            self._listener.on_chat(ChatLine(*said, message.titles, message.channel, message.game))
            return
        if message == m.Error(commands.NO_REMATCH) and self.game:
            self._challenge_again(self.game)
            return
        if self._console.shows(text, message, self._inquiry.busy):
            self._listener.on_line(text, _kind_of(message))
        self.lobby.receive(message)
        self._pending.receive(message)
        self._games.receive(message)
        self._take_note(message)
        self._inquiry.receive(message)

    def _take_note(self, message: m.Message) -> None:
        match message:
            case extensions.ClubRecord(record):
                self._take_record(record)
            case commands.HAS_PENDINFO:
                self._pending.pendinfo = True
            case commands.HAS_SEEKINFO:
                self._seekinfo = True
            case commands.IS_LASKER if not self._lasker:
                self._lasker = True
                for command in commands.SEEKS_IN_WORDS:
                    self._send(command)
            case m.GameStart(white=white, black=black) if self.handle in (white, black):
                self._warned = False
                self.lobby.game_began(black if white == self.handle else white)
            case m.GameEnd(white=white, black=black) if self.handle in (white, black):
                if self._seekinfo:  # No seeks were sent during the game.
                    self._send(commands.FRESH_SEEKS)
                if message.result == "*":
                    self._ask_for_stored()
            case extensions.RejoinCode() if not self.keeps_games:
                self.keeps_games = True
                if not self._inquiry.busy:
                    self._ask_for_stored()
            case login.Registered(name) if name == self.handle:
                self.guest, self.keeps_games = False, True
            case Presence(name, "arrived") if name.lower() in map(str.lower, self.lobby.stored):
                self._listener.on_resumable(name)
            case login.Ejected() | login.Logout():
                self.farewell = message

    def _take_record(self, record: News) -> None:
        if isinstance(record, ClubNews) and not self.club.online:
            self.club.begin(self.handle, self._send)
            self.variants = self._playable
            for variant in VARIANTS:
                if variant not in self._playable:
                    self._send(commands.not_played(variant))
        self.club.receive(record)

    def _send(self, command: str) -> None:
        self._pending.plies_asked = commands.plies_asked(command) or self._pending.plies_asked
        self._console.sent(command)
        self._write(command)

    def _ask_for_stored(self) -> None:
        if self.keeps_games:
            self._send(commands.STORED)

    def _challenge_again(self, game: OnlineGame) -> None:
        terms = game.terms
        variant = game.manager.game.terms.variant
        wish = Wish(terms.minutes, terms.increment, terms.rated, not game.color, variant)
        try:
            self.challenge(game.manager.seats[not game.color].name, wish)
        except UsageError as error:
            self._listener.on_notice(_("No rematch: {reason}.").format(reason=error))

    def _obstacle(self, terms: OnlineTerms | Wish) -> str | None:
        if isinstance(terms, OnlineTerms) and not terms.variant:
            return _("Knights does not play {variant}").format(variant=terms.category)
        if terms.variant and terms.variant not in self._playable:
            return _("this engine does not play {variant}").format(variant=_(terms.variant.title))
        if isinstance(terms, Wish) and terms.variant not in self.variants:
            return _("this server does not have {variant}").format(variant=_(terms.variant.title))
        return _("this server has no correspondence games") if terms.days else None

    def _checked(self, wish: Wish) -> Wish:
        if reason := self._obstacle(wish):
            raise UsageError(reason)
        return wish

    def _opened(self, request: Request) -> None:
        challenge = request.challenge
        if challenge and challenge.incoming and (reason := self._obstacle(challenge.terms)):
            self.decline(challenge)
            self._pending.forget(request)
            with in_english():
                self.chat(Voice.TELL, request.name, f"Sorry, {self._obstacle(challenge.terms)}.")
            words = _("Declined a challenge from {name}: {reason}.")
            self._listener.on_notice(words.format(name=request.name, reason=reason))
            return
        self._games.request_opened(request)
        if challenge:
            if challenge.incoming and self.accept_all and not (self.game and self.game.live):
                self.accept(challenge)
            self._listener.on_challenge(challenge)

    def _ended(self, request: Request, state: State) -> None:
        self._games.request_ended(request, state)
        if request.challenge:
            self._listener.on_challenge_ended(request.challenge, state)


def _kind_of(message: m.Message) -> LineKind:
    if isinstance(message, m.Offered) and message.game is None:
        return LineKind.OFFER
    return LineKind.REFUSAL if isinstance(message, m.Error) else LineKind.PLAIN
