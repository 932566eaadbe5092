"""Noticing a peer that has vanished without closing its connection."""

import socket
import sys
from contextlib import suppress

_PROBES = 3


def keep_alive(connection: socket.socket, seconds: int) -> None:
    """On Linux it is closed after about that long without an answer, elsewhere after hours."""
    with suppress(OSError):  # It has just been closed.
        connection.setsockopt(socket.SOL_SOCKET, socket.SO_KEEPALIVE, 1)
        if sys.platform == "linux":
            connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_KEEPIDLE, seconds // 2)
            connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_KEEPINTVL, seconds // 2 // _PROBES)
            connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_KEEPCNT, _PROBES)
            connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_USER_TIMEOUT, seconds * 1000)
