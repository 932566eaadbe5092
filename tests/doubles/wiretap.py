"""A loopback relay that keeps all that passes, and can let its lines die without a word."""

import asyncio
from contextlib import suppress

from protocols.fics import timeseal


class Wiretap:
    def __init__(self, target):
        self.target = target
        self.sent, self.received = bytearray(), bytearray()  # By its clients.
        self.hidden = b""  # Taken out of what the server says.
        self._writers = []
        self._dead = set()

    async def __aenter__(self):
        self._server = await asyncio.start_server(self._called, "127.0.0.1", 0)
        self.port = self._server.sockets[0].getsockname()[1]
        return self

    async def __aexit__(self, *_):
        self._server.close()
        self.cut()

    def cut(self):
        for writer in self._writers:
            writer.transport.abort()

    def saw(self, text):
        """Whether somebody who listens in, and knows timeseal, could have read it."""
        opened = [line.text for line in map(timeseal.unseal, bytes(self.sent).split(b"\n")) if line]
        return any(text.encode() in each for each in (self.sent, self.received, *opened))

    def die(self):
        """Nothing more passes on the present lines, not even that one end has hung up."""
        self._dead.update(self._writers)

    async def _called(self, reader, writer):
        with suppress(OSError):
            far_reader, far_writer = await asyncio.open_connection("127.0.0.1", self.target)
            self._writers += [writer, far_writer]
            await asyncio.gather(
                self._pass(reader, far_writer, self.sent),
                self._pass(far_reader, writer, self.received),
            )

    async def _pass(self, reader, writer, record):
        while data := await reader.read(1 << 16):
            record += data
            if not (writer in self._dead or writer.is_closing()):
                writer.write(data.replace(self.hidden, b""))
        if writer not in self._dead:
            writer.close()
