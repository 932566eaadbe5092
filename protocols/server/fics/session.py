"""One connection to the FICS door: its lines in, and its replies and news out."""

import re
from collections.abc import Callable
from typing import TypeVar

from knights.lobby.keys import GUEST_KEY
from knights.lobby.names import Refusal
from knights.manager.timers import Alarm
from knights.text.errors import KnightsError
from protocols.fics import timeseal
from protocols.fics.wire import write_frames as frames
from protocols.fics.wire.extensions import RejoinCode
from protocols.fics.wire.login import Logout, SessionStart
from protocols.fics.wire.messages import Message
from protocols.fics.wire.write import write_line
from protocols.server.connection import Link
from protocols.server.context import ServerContext
from protocols.server.fics import views
from protocols.server.fics.commands import Misuse, Reply, find
from protocols.server.fics.commands.shield import check_lookup
from protocols.server.fics.login import ServerLogin
from protocols.server.fics.person import Person

T = TypeVar("T")

# A client sends its settings as soon as it is in; a game that began first would be misread.
SETTLING_SECONDS = 1.0

_TELNET = re.compile(rb"\xff[\xfb-\xfe].", re.DOTALL)
_NUMBERED = re.compile(r"(\d{1,10})(?: +|$)(.*)", re.ASCII | re.DOTALL)


class ServerSession:
    """A command's reply is sent first, and then whatever the command set off."""

    def __init__(self, context: ServerContext, link: Link) -> None:
        self.context = context
        self.lobby = context.lobby
        self.link = link
        self.settings = {"seek", "shout"}  # The variables and ivariables that are on.
        self.timeseal = 0  # Its version.
        self.stamp: int | None = None  # Of the line being served.
        self.person: Person | None = None
        self._login = ServerLogin(self)
        self._alarm = Alarm(self.lobby.timers, self._ring)
        self._news: list[str] = []
        self._pings = 0
        self._flush_due = False
        self._number: int | None = None  # In block mode, of the command being served.
        self._code = 0
        self._waiting = False
        self._over = False

    # From the connection.

    def begin(self) -> None:
        self._alarm.set_in(self.context.limits.login_seconds)
        self._login.begin()

    def receive(self, line: bytes) -> None:
        sealed = timeseal.unseal(line)
        self.stamp = sealed.milliseconds if sealed else None
        if sealed and sealed.text == timeseal.PONG:
            if self.person:
                self.person.ping_answered(sealed.milliseconds)
            return
        if sealed and not self.person and self._greets(sealed.text):
            return
        text = (sealed.text if sealed else _TELNET.sub(b"", line)).decode("latin-1").strip(" \t\r")
        if self.person:
            self._command(self.person, text)
        else:
            self._login.receive(text)

    def dismiss(self, reason: str) -> None:
        self.hang_up(Logout(f"**** {reason} ****"))

    def lost(self) -> None:
        self._over = True
        self._alarm.discard()
        if self.person:
            self.lobby.drop(self.person)
        # With no cycle left, it is freed without a full garbage collection.
        self.person = None
        vars(self._login).clear()

    # For the login, the commands and the player.

    def admit(self, handle: str, key: str, *news: Message) -> None:
        person = Person(self, handle, key)
        self.lobby.enter(person)
        self.person = person
        self.lobby.seeks.followers.add(person)
        self._alarm.set_in(SETTLING_SECONDS)
        self.link.write(frames.ECHO_ON)
        self.send(SessionStart(handle, views.titles(person)), "", *news)
        self.send('Type "help" for the commands.')
        if any(person.color_in(each) is not None for each in self.lobby.records.adjourned(handle)):
            self.send('You have an adjourned game. "stored" lists it, and "resume" asks for it.')
        self._flush()

    def admit_guest(self, handle: str, code: str) -> None:
        self.admit(handle, GUEST_KEY, RejoinCode(handle, code))

    def take_seat(self) -> None:
        """One who is back after a drop, and already speaks of the game, needs no time to settle."""
        if self.person and self.person.handle.lower() in self.lobby.roster.away:
            self.settle()

    def settle(self) -> None:
        if self.person and not self.person.ready and not self._over:
            self.lobby.welcome(self.person)

    def send(self, *messages: Message | str) -> None:
        if messages:
            self._news += self._lines(messages)
            self._flush_soon()

    def send_line(self, line: str) -> None:
        self._news.append(line)
        self._flush_soon()

    def ping(self) -> None:
        self._pings += 1
        self._flush_soon()

    def ask(self, *messages: Message | str) -> None:
        """Lines of the login dialogue."""
        self.link.write(frames.unprompted(self._lines(messages)))

    def wait_for(self, work: Callable[[], T], then: Callable[[T], Reply]) -> None:
        """Serve no more lines until slow `work` is done and `then` has had its result."""

        def finish(outcome: Callable[[], T]) -> None:
            self._waiting = False
            if self._over:
                return
            if self.person:
                self._answer(lambda: then(outcome()))
            else:
                then(outcome())
            self.link.release()

        self._waiting = True
        self.link.hold()
        self.context.offload(work, finish)

    def delay(self, seconds: float, then: Callable[[], None]) -> None:
        """Serve no more lines until `then` has been called, that much later."""

        def finish() -> None:
            if not self._over:
                then()
                self.link.release()

        self.link.hold()
        self.lobby.timers.call_later(seconds, finish)

    def hang_up(self, farewell: Message) -> None:
        self._flush()
        self.ask(farewell, "")
        self._over = True
        self.link.close()

    def _greets(self, text: bytes) -> bool:
        for version, greeting in timeseal.GREETINGS.items():
            if text.startswith(greeting):
                self.timeseal = version
                return True
        return False

    def _ring(self) -> None:
        if self.person:
            self.settle()
        else:
            self.dismiss("You took too long to log in.")

    def _command(self, person: Person, text: str) -> None:
        self._number = None
        if "block" in self.settings:
            numbered = _NUMBERED.fullmatch(text)
            if not numbered:
                complaint = "In block mode a command starts with a number."
                self.link.write(frames.block(0, frames.Code.NO_NUMBER, [complaint]))
                return
            self._number, text = int(numbered[1]), numbered[2]
        self._answer(lambda: self._run(person, text.lstrip("$ ")))

    def _run(self, person: Person, text: str) -> Reply:
        command, arguments = find(text)
        self._code = command.code
        check_lookup(person, command, arguments)
        return command.serve(person, arguments)

    def _answer(self, serve: Callable[[], Reply]) -> None:
        if self._flush_due:  # Older news comes before the reply, which may speak of a later state.
            self._flush()
        try:
            reply = serve() or ()
        except Misuse as misuse:
            self._code, reply = misuse.code, [str(misuse)]
        except Refusal as refusal:
            reply = [str(refusal)]
        except KnightsError as error:
            self.lobby.report(str(error))
            reply = ["Sorry, the server cannot use its disk just now. Nothing was changed."]
        if self._waiting or self._over:
            return
        lines = self._lines(reply) if reply else []
        if self._number is not None:
            self.link.write(frames.block(self._number, self._code, lines))
        elif self._news:
            self._news[:0] = lines
        else:
            self.link.write(frames.plain(lines))

    def _lines(self, messages: Reply) -> list[str]:
        milliseconds = "ms" in self.settings
        return [
            message if isinstance(message, str) else write_line(message, milliseconds)
            for message in messages or ()
        ]

    def _flush_soon(self) -> None:
        if not self._flush_due:
            self._flush_due = True
            self.context.soon(self._flush)

    def _flush(self) -> None:
        self._flush_due = False
        data = frames.plain(self._news) if self._news else b""
        if self._pings:
            # The ping goes first, so that it is answered before any move that the board prompts.
            data = timeseal.PINGS[self.timeseal] * self._pings + data
        self._news.clear()
        self._pings = 0
        if data:
            self.link.write(data)
