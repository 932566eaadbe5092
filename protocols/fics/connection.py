"""The socket to a server: TLS, timeseal, logging in, and noticing that the line has died."""

import asyncio
import os
import socket
import ssl
import time
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from typing import NoReturn

from knights.text.language import _
from protocols.fics import timeseal
from protocols.fics.account import Account
from protocols.fics.login import ClientLogin
from protocols.fics.wire import commands
from protocols.fics.wire.messages import Message
from protocols.fics.wire.stream import Line, Stream
from protocols.online.client import Timeouts
from protocols.online.errors import Dropped, Refused

_SLICE = 4096  # Bytes handled in one turn of the loop, so that a flood cannot freeze a window.
_WRAP_WAIT = 0.1  # For the rest of a wrapped line.


class _Reader(asyncio.StreamReader):
    """Takes a reset for an end like any other.

    asyncio would drop what came before it, which may be the result, or the news that we were
    ejected. After a failed write it also closes the socket unread, so `spare` keeps that open.
    """

    spare: socket.socket | None = None

    def set_exception(self, exc: Exception) -> None:
        with suppress(OSError):
            while self.spare and (data := self.spare.recv(_SLICE)):
                self.feed_data(data)
        self.feed_eof()


class Connection:
    def __init__(self, account: Account, rejoin_code: str, patience: Timeouts) -> None:
        self.login = ClientLogin(account, rejoin_code)
        self._account = account
        self._patience = patience
        self._stream = Stream()
        self._lines: deque[Line] = deque()
        self._reader = _Reader()
        self._transport: asyncio.Transport | None = None
        self._finished = False
        self._born = self._last_sent = time.monotonic()

    async def open(self) -> None:
        """Connect and log in. On failure, the connection is closed again."""
        server = self._account.server
        try:
            async with asyncio.timeout(self._patience.login):
                await self._connect()
                await self._log_in()
        except TimeoutError:
            waited = _("no login on {server} within {seconds} s")
            seconds = f"{self._patience.login:g}"
            raise self._dropped(waited.format(server=server, seconds=seconds)) from None
        finally:
            if not self.login.started:
                self.close()

    async def deliver(self, receive: Callable[[str, Message], None]) -> NoReturn:
        """Pass on each line until the connection ends, which raises `Dropped`."""
        while True:
            while self._lines:
                receive(*self._lines.popleft())
            if time.monotonic() - self._last_sent > self._patience.idle:
                self.send(commands.KEEP_ALIVE)
            if not await self._read(self._patience.silence):
                self.send(commands.KEEP_ALIVE)
                if not await self._read(self._patience.silence):
                    words = _("{server} has stopped answering")
                    raise Dropped(words.format(server=self._account.server))

    def send(self, command: str) -> None:
        self._last_sent = time.monotonic()
        self._write(command.encode("ascii"))

    def finish(self) -> None:
        """Send no more. Unlike `close`, this lets the last commands arrive."""
        self._finished = True
        if self._transport and self._transport.can_write_eof():
            with suppress(OSError):  # It has gone already.
                self._transport.write_eof()
        elif self._transport:
            self._transport.close()

    def close(self) -> None:
        if self._transport:
            self._transport.abort()
        if self._reader.spare:
            self._reader.spare.close()

    async def _connect(self) -> None:
        account, server = self._account, self._account.server
        context = _tls_context(account)
        try:
            self._transport, _protocol = await asyncio.get_running_loop().create_connection(
                lambda: asyncio.StreamReaderProtocol(self._reader),
                account.host,
                account.port,
                ssl=context,
            )
        except ssl.SSLCertVerificationError as error:
            words = _(
                "the certificate of {server} is not trusted: {reason}. "
                "If you have the server's certificate file, name it with --certificate."
            )
            raise Refused(words.format(server=server, reason=error.verify_message)) from error
        except ssl.SSLError as error:
            words = _("{server} does not seem to speak TLS: {reason}")
            raise Refused(words.format(server=server, reason=error.reason)) from error
        except UnicodeError as error:
            raise Refused(_("{host} is not a host name").format(host=repr(account.host))) from error
        except OSError as error:
            words = _("cannot connect to {server}: {reason}")
            raise Dropped(words.format(server=server, reason=_cause(error))) from error
        if not context and not self._transport.is_closing():  # Under TLS it would read ciphertext.
            self._reader.spare = self._transport.get_extra_info("socket").dup()
            self._reader.spare.setblocking(False)
        if account.timeseal:
            self._write(timeseal.greeting(account.timeseal))

    async def _log_in(self) -> None:
        while not self.login.started:
            if self._lines:
                if (answer := self.login.receive(*self._lines.popleft())) is not None:
                    self.send(answer)
                continue
            try:
                await self._read(None)
            except Dropped as error:
                raise self._dropped(str(error)) from None

    def _dropped(self, reason: str) -> Dropped:
        words = _("{reason}. It last said: {words}")
        return Dropped(words.format(reason=reason, words=self.login.last_words))

    async def _read(self, wait: float | None) -> bool:
        """False if nothing came in time."""
        await asyncio.sleep(0)  # With bytes waiting, `read` alone would never let others run.
        holding = self._stream.holding
        try:
            async with asyncio.timeout(_WRAP_WAIT if holding else wait):
                data = await self._reader.read(_SLICE)
        except TimeoutError:
            self._lines += self._stream.flush()
            return holding
        if not data and not holding:
            raise Dropped(_("{server} closed the connection").format(server=self._account.server))
        self._lines += self._stream.feed(data) if data else self._stream.flush()
        for _ping in range(self._stream.take_pings() if self.login.sealing else 0):
            self._write(timeseal.PONG)
        return True

    def _write(self, text: bytes) -> None:
        if self._transport and not (self._finished or self._transport.is_closing()):
            # Capablanca takes a stamp of zero for plain text, and a stamp that wraps around for
            # time running backwards; counting from the login puts that off for 2 h 46 min.
            stamp = int((time.monotonic() - self._born) * 1000) % timeseal.STAMP_MODULUS or 1
            self._transport.write(
                timeseal.seal(text, stamp) if self.login.sealing else text + b"\n"
            )


def _tls_context(account: Account) -> ssl.SSLContext | None:
    if not (account.tls or account.certificate):
        return None
    try:
        return ssl.create_default_context(cafile=account.certificate)
    except OSError as error:
        cause = _("it is not in PEM format") if isinstance(error, ssl.SSLError) else error.strerror
        words = _("cannot read the certificate {file}: {reason}")
        raise Refused(words.format(file=account.certificate, reason=cause)) from error


def _cause(error: OSError) -> str:
    """asyncio words a refused connection as "Connect call failed", which says little."""
    return os.strerror(error.errno) if error.errno and error.errno > 0 else str(error)
