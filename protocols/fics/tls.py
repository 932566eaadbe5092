"""TLS on a connection that is already open, and the short name by which a server's key is known."""

import base64
import hashlib
import re
import ssl
from collections.abc import Callable
from contextlib import suppress

START = "/starttls"
"""Typed for a name at the login prompt. The client's handshake follows at once."""
OFFER = f"Encryption: {START} (Knights uses it by itself)."
"""The line of the banner without which no client may send that."""

FINGERPRINT = re.compile("[a-z2-7]{20}")
_SLICE = 2048  # OpenSSL's buffers stay as large as the most that they ever held.


def fingerprint(certificate: bytes) -> str:
    """The first 100 bits of the SHA-256 of a certificate in DER form."""
    return base64.b32encode(hashlib.sha256(certificate).digest())[:20].decode().lower()


def any_key_context() -> ssl.SSLContext:
    """For a client. No authority vouches for a server's own key: check `TlsLayer.peer_key`."""
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    context.check_hostname, context.verify_mode = False, ssl.CERT_NONE
    return context


class TlsLayer:
    """Stands between a socket's bytes and the text. A client names the `host` that it called.

    asyncio's `start_tls` would do the same, but takes 288 kB for a connection where this takes 22,
    and loses a server's last words when a reset follows them.
    """

    def __init__(
        self, context: ssl.SSLContext, send: Callable[[bytes], None], host: str | None = None
    ) -> None:
        self.established = False
        self.ended = False  # By the other side, in good order.
        self._send = send
        self._incoming, self._outgoing = ssl.MemoryBIO(), ssl.MemoryBIO()
        self._tls = context.wrap_bio(self._incoming, self._outgoing, host is None, host)
        self._early = b""  # Written before the handshake was over.
        self._decrypt()

    @property
    def peer_key(self) -> str:
        return fingerprint(self._tls.getpeercert(binary_form=True) or b"")

    def receive(self, data: bytes) -> bytes:
        """The text that these bytes complete. Raises `ssl.SSLError`."""
        text = b""
        for start in range(0, len(data), _SLICE):
            self._incoming.write(data[start : start + _SLICE])
            text += self._decrypt()
        return text

    def write(self, text: bytes) -> None:
        if not self.established:
            self._early += text
            return
        records = []
        with suppress(ssl.SSLError):  # It has ended or failed, which `receive` has reported.
            for start in range(0, len(text), _SLICE):
                self._tls.write(text[start : start + _SLICE])
                records.append(self._outgoing.read())
        self._send(b"".join(records))

    def close(self) -> None:
        """Tell the other side that nothing was cut off. Its answer is not waited for."""
        with suppress(ssl.SSLError):
            self._tls.unwrap()
        self._send(self._outgoing.read())

    def _decrypt(self) -> bytes:
        text = b""
        try:
            if not self.established:
                self._tls.do_handshake()
                self.established = True
                early, self._early = self._early, b""
                self._send(self._outgoing.read())
                self.write(early)
            while (self._incoming.pending or self._tls.pending()) and not self.ended:
                piece = self._tls.read(_SLICE)
                self.ended = not piece
                text += piece
        except ssl.SSLWantReadError:
            pass
        except ssl.SSLZeroReturnError:
            self.ended = True
        finally:
            if self._outgoing.pending:
                self._send(self._outgoing.read())
        return text
