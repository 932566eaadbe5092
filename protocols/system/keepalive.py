"""Noticing a peer that has vanished without closing its connection."""

import socket
import struct
import sys
from contextlib import suppress

_PROBES = 3
# Python has no names for these.
_MACOS_RETRANSMIT_SECONDS = 0x80  # TCP_RXT_CONNDROPTIME
_WINDOWS_RETRANSMIT_SECONDS = 5  # TCP_MAXRT
_LINUX_LAST_ACK = struct.Struct("56xI")  # tcpi_last_ack_recv in struct tcp_info


def keep_alive(connection: socket.socket, seconds: int) -> None:
    """The system asks after an idle peer, and hangs up after about that long without an answer."""
    idle = max(1, seconds // 2)
    probes = min(idle, _PROBES)
    options = {socket.TCP_KEEPINTVL: idle // probes, socket.TCP_KEEPCNT: probes}
    # It sends no probes while data is unacknowledged, so that needs a limit of its own.
    if sys.platform == "darwin":
        options |= {socket.TCP_KEEPALIVE: idle, _MACOS_RETRANSMIT_SECONDS: seconds}
    elif sys.platform == "win32":
        options |= {socket.TCP_KEEPIDLE: idle, _WINDOWS_RETRANSMIT_SECONDS: seconds}
    elif sys.platform == "linux":
        options |= {socket.TCP_KEEPIDLE: idle, socket.TCP_USER_TIMEOUT: seconds * 1000}
    with suppress(OSError):  # It has just been closed.
        connection.setsockopt(socket.SOL_SOCKET, socket.SO_KEEPALIVE, 1)
        for option, value in options.items():
            connection.setsockopt(socket.IPPROTO_TCP, option, value)


def seconds_since_ack(connection: socket.socket) -> float | None:
    """Since the peer's machine last answered anything, even a probe. Only Linux tells."""
    if sys.platform == "linux":
        with suppress(OSError):
            info = connection.getsockopt(socket.IPPROTO_TCP, socket.TCP_INFO, _LINUX_LAST_ACK.size)
            return float(_LINUX_LAST_ACK.unpack(info)[0] / 1000)
    return None
