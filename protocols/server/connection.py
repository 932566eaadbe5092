"""One client's socket, as lines in and bytes out, with the limits that keep it harmless."""

import asyncio
import ipaddress
import logging
import ssl
import time
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from typing import Protocol, cast

from protocols.fics.tls import TlsLayer
from protocols.loop import LoopTimers
from protocols.server.line_watch import LineWatch

log = logging.getLogger(__name__)

# A line that takes longer than this to serve counts as several, so that cheap and dear commands
# get the same share of the processor.
_SECONDS_PER_LINE = 0.001
_LINES_PER_TURN = 8
_CLOSING_SECONDS = 2.0


@dataclass(frozen=True)
class ConnectionLimits:
    line_bytes: int = 1024
    lines_per_second: float = 100.0
    bot_lines_per_second: float = 2000.0  # A bot only answers, and waiting would cost it time.
    line_burst: float = 200.0
    unread_bytes: int = 512 * 1024
    connections: int = 12_288  # Two for each of 5,000 games, and some who watch.
    connections_per_address: int = 128  # Other than this machine's own.
    login_seconds: float = 120.0
    silent_seconds: int = 60
    silent_seconds_in_play: int = 8  # In a casual game, whose clock stops once the drop is seen.


class Conversation(Protocol):
    """A door's side of a connection."""

    def begin(self) -> None: ...

    def receive(self, line: bytes) -> None: ...

    def dismiss(self, reason: str) -> None:
        """Tell the client why, and hang up."""

    def lost(self) -> None:
        """The client has gone. This can come twice."""


class Link(Protocol):
    """What a door may do with a connection."""

    address: str
    line: LineWatch

    @property
    def can_encrypt(self) -> bool: ...

    def encrypt(self) -> None:
        """All that follows the line being served is TLS, both ways."""

    def write(self, data: bytes) -> None: ...

    def close(self) -> None: ...

    def hold(self) -> None:
        """Deliver no more lines until `release`."""

    def release(self) -> None: ...


Door = Callable[[Link], Conversation]


class Switchboard:
    """The open connections of both doors."""

    def __init__(self, limits: ConnectionLimits) -> None:
        self.limits = limits
        self.upgrade: ssl.SSLContext | None = None  # For a client that asks for encryption.
        self.open: set[ClientConnection] = set()
        self._idle = asyncio.Event()
        self._closing: str | None = None
        self._by_address: Counter[str] = Counter()

    def add(self, connection: "ClientConnection") -> str | None:
        """Returns why the connection cannot stay, if it cannot."""
        self.open.add(connection)
        self._idle.clear()
        self._by_address[connection.address] += 1
        if len(self.open) > self.limits.connections:
            return "The server is full. Try later."
        crowded = self._by_address[connection.address] > self.limits.connections_per_address
        if crowded and not ipaddress.ip_address(connection.address).is_loopback:
            return "Too many connections from your address."
        return self._closing

    def remove(self, connection: "ClientConnection") -> None:
        self.open.remove(connection)
        self._by_address[connection.address] -= 1
        if not self._by_address[connection.address]:
            del self._by_address[connection.address]
        if not self.open:
            self._idle.set()

    async def close(self, reason: str) -> None:
        """Tell every client why, and wait until all have gone."""
        self._closing = reason
        for connection in list(self.open):
            connection.conversation.dismiss(reason)
        if self.open:
            await self._idle.wait()


class ClientConnection(asyncio.Protocol):
    """A client that sends too fast is read more slowly; one that does not read is dropped."""

    def __init__(self, switchboard: Switchboard, door: Door, lines_per_second: float) -> None:
        self._rate = lines_per_second
        self._switchboard = switchboard
        self._limits = switchboard.limits
        self._loop = asyncio.get_running_loop()
        self._door = door
        self._unserved = bytearray()
        self._allowance = self._limits.line_burst
        self._allowance_time = self._loop.time()
        self._held = False
        self._reading = True
        self._wake: asyncio.Handle | None = None
        self._tls: TlsLayer | None = None
        self.address = ""

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self._transport = cast(asyncio.Transport, transport)
        # A client that has already hung up has no address.
        self.address = (transport.get_extra_info("peername") or ("0.0.0.0",))[0]
        silences = self._limits.silent_seconds, self._limits.silent_seconds_in_play
        socket = transport.get_extra_info("socket")
        self.line = LineWatch(socket, LoopTimers(self._loop), silences, self._transport.abort)
        self.conversation = self._door(self)
        if refusal := self._switchboard.add(self):
            self.conversation.dismiss(refusal)
            return
        self.conversation.begin()

    def data_received(self, data: bytes) -> None:
        self.line.heard()
        self._take(data)
        if self._wake is None:
            self._serve()

    def eof_received(self) -> None:
        self.line.heard()

    def connection_lost(self, error: Exception | None) -> None:
        if self._wake:
            self._wake.cancel()
        self._switchboard.remove(self)
        self.conversation.lost()
        self.line.close()
        del self.conversation  # No cycle is left for the garbage collector.

    @property
    def can_encrypt(self) -> bool:
        return bool(self._switchboard.upgrade and not self._tls)

    def encrypt(self) -> None:
        assert self._switchboard.upgrade
        self._tls = TlsLayer(self._switchboard.upgrade, self._send)
        # Whatever came early must not pass for something that was said under encryption.
        early, self._unserved = bytes(self._unserved), bytearray()
        self._take(early)

    def write(self, data: bytes) -> None:
        if self._tls:
            self._tls.write(data)
        else:
            self._send(data)

    def close(self) -> None:
        if self._transport.is_closing():
            return
        self.line.game_ended()
        if self._tls:
            self._tls.close()
        self._transport.close()
        if self._wake:
            self._wake.cancel()
        # Closing waits for the client to read its last lines, which it may never do.
        self._loop.call_soon(self.conversation.lost)
        self._wake = self._loop.call_later(_CLOSING_SECONDS, self._transport.abort)

    def hold(self) -> None:
        self._held = True

    def release(self) -> None:
        self._held = False
        if self._wake is None:
            self._wake = self._loop.call_soon(self._serve)

    def _take(self, data: bytes) -> None:
        try:
            self._unserved += self._tls.receive(data) if self._tls else data
        except ssl.SSLError as error:
            log.info("TLS with %s failed: %s", self.address, error.reason)
            self._transport.abort()

    def _send(self, data: bytes) -> None:
        if self._transport.is_closing():
            return
        self._transport.write(data)
        if self._transport.get_write_buffer_size() > self._limits.unread_bytes:
            log.warning("Dropped a client at %s that does not read", self.address)
            self._transport.abort()

    def _serve(self) -> None:
        self._wake = None
        self._earn_allowance()
        enough = max(self._allowance - _LINES_PER_TURN, 1)
        while not self._held and self._allowance >= enough and self._serve_line():
            pass
        if self._transport.is_closing():
            return
        backlog = b"\n" in self._unserved or len(self._unserved) > self._limits.line_bytes
        if backlog and not self._held:
            wait = max(0.0, 1 - self._allowance) / self._rate
            self._wake = self._loop.call_later(wait, self._serve)
        self._keep_reading(not backlog)
        if self._tls and self._tls.ended and not backlog:
            self.close()

    def _serve_line(self) -> bool:
        if self._transport.is_closing():
            return False
        end = self._unserved.find(b"\n", 0, self._limits.line_bytes + 1)
        if end < 0:
            if len(self._unserved) > self._limits.line_bytes:
                self.conversation.dismiss(f"A line may have {self._limits.line_bytes} bytes.")
            return False
        line = bytes(self._unserved[:end]).strip(b"\r")
        del self._unserved[: end + 1]
        started = time.thread_time()
        try:
            self.conversation.receive(line)
        except Exception:
            # The line stays out of the log: it may be a password.
            log.exception("A line from %s could not be served", self.address)
            self.conversation.dismiss("The server met a fault of its own; it is in the log.")
        self._allowance -= max(1.0, (time.thread_time() - started) / _SECONDS_PER_LINE)
        return True

    def _earn_allowance(self) -> None:
        now = self._loop.time()
        earned = (now - self._allowance_time) * self._rate
        self._allowance = min(self._limits.line_burst, self._allowance + earned)
        self._allowance_time = now

    def _keep_reading(self, wanted: bool) -> None:
        if wanted and not self._reading:
            self._transport.resume_reading()
        elif self._reading and not wanted:
            self._transport.pause_reading()
        self._reading = wanted
