"""The socket to a server, plain or under TLS, as bytes in and out."""

import asyncio
import socket
import ssl
from contextlib import suppress

from knights.text.language import _
from protocols.fics.account import Account
from protocols.fics.tls import TlsLayer, any_key_context
from protocols.online.errors import Dropped, Refused
from protocols.system import cause_in_words

_SLICE = 4096  # Bytes handled in one turn of the loop, so that a flood cannot freeze a window.
_QUICK_DIALS = (3.0, 3.0, 3.0)  # The system's own attempts to connect come ever more seldom.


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


class Channel:
    def __init__(self, account: Account) -> None:
        self._account = account
        self._reader = _Reader()
        self._transport: asyncio.Transport | None = None
        self._tls: TlsLayer | None = None
        self._early = b""  # Text that came with the end of the handshake.
        self._finished = False

    @property
    def encrypted(self) -> bool:
        return self._tls is not None

    async def open(self, eager: bool) -> None:
        """If `eager`, a line that is down is taken as soon as it is back."""
        account, server = self._account, self._account.server
        context = _certificate_checker(account)
        try:
            for seconds in _QUICK_DIALS if eager else ():
                with suppress(TimeoutError):
                    async with asyncio.timeout(seconds):
                        await self._dial()
                    break
            else:
                await self._dial()
            if context:
                await self._shake_hands(context)
        except ssl.SSLCertVerificationError as error:
            words = _(
                "the certificate of {server} is not trusted: {reason}. "
                "If you have the server's certificate file, name it with --certificate."
            )
            reason = error.verify_message.rstrip(".")
            raise Refused(words.format(server=server, reason=reason)) from error
        except ssl.SSLError as error:
            words = _(
                "{server} does not seem to have a TLS certificate ({reason}). "
                "Without that option, Knights still encrypts where the server offers it."
            )
            raise Refused(words.format(server=server, reason=error.reason)) from error
        except ValueError as error:
            raise Refused(_("{host} is not a host name").format(host=repr(account.host))) from error
        except OSError as error:
            words = _("cannot connect to {server}: {reason}")
            raise Dropped(words.format(server=server, reason=cause_in_words(error))) from error

    async def encrypt(self) -> str:
        """Returns the server's key, which the caller has to check."""
        try:
            return (await self._shake_hands(any_key_context())).peer_key
        except ssl.SSLError as error:
            raise self._garbled(error) from error

    async def read(self) -> bytes:
        """Raises `Dropped` at the end."""
        text, self._early = self._early, b""
        try:
            while not text:
                data = await self._receive()
                text = self._tls.receive(data) if self._tls else data
        except ssl.SSLError as error:
            raise self._garbled(error) from error
        return text

    def write(self, text: bytes) -> None:
        if self._tls:
            self._tls.write(text)
        else:
            self._send(text)

    def finish(self) -> None:
        """Send no more. Unlike `close`, this lets the last commands arrive."""
        self._finished = True
        if self._transport:
            with suppress(OSError):  # It has gone already.
                self._transport.write_eof()

    def close(self) -> None:
        if self._transport:
            self._transport.abort()
        if self._reader.spare:
            self._reader.spare.close()

    async def _dial(self) -> None:
        reader = self._reader = _Reader()  # An attempt that is given up may end its reader.
        self._transport, _protocol = await asyncio.get_running_loop().create_connection(
            lambda: asyncio.StreamReaderProtocol(reader), self._account.host, self._account.port
        )
        if not self._transport.is_closing():
            reader.spare = self._transport.get_extra_info("socket").dup()
            reader.spare.setblocking(False)

    async def _shake_hands(self, context: ssl.SSLContext) -> TlsLayer:
        layer = self._tls = TlsLayer(context, self._send, self._account.host)
        while not layer.established:
            self._early = layer.receive(await self._receive())
        return layer

    async def _receive(self) -> bytes:
        if data := await self._reader.read(_SLICE):
            return data
        raise Dropped(_("{server} closed the connection").format(server=self._account.server))

    def _send(self, data: bytes) -> None:
        if self._transport and not (self._finished or self._transport.is_closing()):
            self._transport.write(data)

    def _garbled(self, error: ssl.SSLError) -> Dropped:
        words = _("the encryption with {server} failed: {reason}")
        return Dropped(words.format(server=self._account.server, reason=error.reason))


def _certificate_checker(account: Account) -> ssl.SSLContext | None:
    if not (account.tls or account.certificate):
        return None
    try:
        return ssl.create_default_context(cafile=account.certificate)
    except OSError as error:
        cause = _("it is not in PEM format") if isinstance(error, ssl.SSLError) else error.strerror
        words = _("cannot read the certificate {file}: {reason}")
        raise Refused(words.format(file=account.certificate, reason=cause)) from error
