"""A connection to a server: timeseal, logging in, and noticing that the line has died."""

import asyncio
import time
from collections import deque
from collections.abc import Callable
from typing import NoReturn

from knights.text.language import _
from protocols.fics import timeseal, tls
from protocols.fics.account import Account
from protocols.fics.channel import Channel
from protocols.fics.known_keys import check_key, known_key
from protocols.fics.login import ClientLogin
from protocols.fics.rejoin import RejoinCodes, kept_code
from protocols.fics.wire import commands, login
from protocols.fics.wire.extensions import ClubRecord
from protocols.fics.wire.messages import GameEnd, Message, Relation, Style12
from protocols.fics.wire.stream import Line, Stream
from protocols.online.client import Timeouts
from protocols.online.errors import Dropped

_WRAP_WAIT = 0.1  # For the rest of a wrapped line.
_OWN_BOARD = (Relation.MY_MOVE, Relation.OPPONENT_TO_MOVE)
_LOGIN_STEPS = (login.LoginPrompt, login.PasswordPrompt, login.PressReturn, login.SessionStart)
SILENCE_IN_PLAY = 4.0  # On a Knights server, which keeps the seat of one who dials again.


class Connection:
    def __init__(self, account: Account, codes: RejoinCodes, patience: Timeouts) -> None:
        self.login = ClientLogin(account)
        self.key = ""  # That of a Knights server, once it has been checked.
        self._codes = codes
        self._account = account
        self._patience = patience
        self._stream = Stream()
        self._lines: deque[Line] = deque()
        self._channel = Channel(account)
        self._on_knights = False
        self._own_game: int | None = None
        self._born = self._last_sent = time.perf_counter()

    async def open(self) -> None:
        """Connect and log in. On failure, the connection is closed again."""
        server = self._account.server
        try:
            async with asyncio.timeout(self._patience.login):
                # A server with a key is a Knights server, where a game may be waiting for us.
                await self._channel.open(eager=bool(known_key(server)))
                if self._account.timeseal:
                    self._write(timeseal.greeting(self._account.timeseal))
                await self._log_in()
        except TimeoutError:
            waited = _("no login on {server} within {seconds} s")
            seconds = f"{self._patience.login:g}"
            raise self._dropped(waited.format(server=server, seconds=seconds)) from None
        finally:
            if not self.login.started:
                self.close()

    async def deliver(
        self, receive: Callable[[str, Message], None], game_is_due: Callable[[], bool]
    ) -> NoReturn:
        """Pass on each line until the connection ends, which raises `Dropped`."""
        while True:
            while self._lines:
                text, message = self._lines.popleft()
                self._note_play(message)
                receive(text, message)
            if time.perf_counter() - self._last_sent > self._patience.idle:
                self.send(commands.KEEP_ALIVE)
            silence, probe = self._patience.silence, commands.KEEP_ALIVE
            if self._on_knights and (self._own_game is not None or game_is_due()):
                silence, probe = min(silence, SILENCE_IN_PLAY), ""  # A prompt answers that.
            if not await self._read(silence):
                self.send(probe)
                if not await self._read(silence):
                    words = _("{server} has stopped answering")
                    raise Dropped(words.format(server=self._account.server))

    def send(self, command: str) -> None:
        self._last_sent = time.perf_counter()
        self._write(command.encode("ascii"))

    def finish(self) -> None:
        """Send no more. Unlike `close`, this lets the last commands arrive."""
        self._channel.finish()

    def close(self) -> None:
        self._channel.close()

    async def _log_in(self) -> None:
        offered = checked = False
        greeted = self._channel.encrypted
        while not self.login.started:
            if not self._lines:
                try:
                    await self._read(None)
                except Dropped as error:
                    raise (self._dropped(str(error)) if greeted else self._shut_out()) from None
                continue
            text, message = self._lines.popleft()
            greeted = True
            if text == tls.OFFER:
                offered = True
                continue
            if isinstance(message, _LOGIN_STEPS) and not checked:
                await self._check_server(offered and not self.login.on_freechess)
                checked = True
                if self.key:  # It asks again.
                    continue
            if (answer := self.login.receive(text, message)) is not None:
                self.send(answer)

    async def _check_server(self, can_encrypt: bool) -> None:
        """Only then is it known whose rejoin code may be sent."""
        account, codes = self._account, self._codes
        if not self._channel.encrypted:  # Else its certificate has been checked.
            key = await self._upgrade() if can_encrypt else ""
            check_key(account.server, key, account.key)
            self.key = key
        codes.turn_to(account, self.key)
        if codes.name:
            self.login.rejoin(codes.name, codes.code)
        if self.key and (code := codes.code or kept_code(self.key, account.user)):
            self.login.propose(code)

    async def _upgrade(self) -> str:
        self.send(tls.START)
        # Whatever came early must not pass for something that was said under encryption.
        self._stream, self._lines = Stream(), deque()
        return await self._channel.encrypt()

    def _note_play(self, message: Message) -> None:
        if isinstance(message, Style12) and message.relation in _OWN_BOARD:
            self._own_game = message.game
        elif isinstance(message, GameEnd) and message.game == self._own_game:
            self._own_game = None
        elif isinstance(message, ClubRecord):
            self._on_knights = True

    def _dropped(self, reason: str) -> Dropped:
        words = _("{reason}. It last said: {words}")
        return Dropped(words.format(reason=reason, words=self.login.last_words))

    def _shut_out(self) -> Dropped:
        """That is all that a server which speaks nothing but TLS does with plain text."""
        words = _(
            "{server} closed the connection without a word. If it has a TLS certificate, "
            "connect with --tls or --certificate FILE, or say so on the Online page."
        )
        return Dropped(words.format(server=self._account.server))

    async def _read(self, wait: float | None) -> bool:
        """False if nothing came in time."""
        await asyncio.sleep(0)  # With bytes waiting, `read` alone would never let others run.
        holding = self._stream.holding
        try:
            async with asyncio.timeout(_WRAP_WAIT if holding else wait):
                self._lines += self._stream.feed(await self._channel.read())
        except TimeoutError:
            self._lines += self._stream.flush()
            return holding
        except Dropped:
            if not holding:
                raise
            self._lines += self._stream.flush()  # The next read finds the end again.
        for _ping in range(self._stream.take_pings() if self.login.sealing else 0):
            self._write(timeseal.PONG)
        return True

    def _write(self, text: bytes) -> None:
        # Capablanca takes a stamp of zero for plain text, and a stamp that wraps around for time
        # running backwards; counting from the login puts that off for 2 h 46 min.
        stamp = int((time.perf_counter() - self._born) * 1000) % timeseal.STAMP_MODULUS or 1
        line = timeseal.seal(text, stamp) if self.login.sealing else text + b"\n"
        self._channel.write(line)
