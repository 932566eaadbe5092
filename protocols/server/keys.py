"""What a server encrypts with: a key that it makes for itself, or its operator's certificate."""

import re
import ssl
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

from knights.files.replace import replacing
from knights.text.errors import KnightsError
from knights.text.language import _
from protocols.fics.tls import fingerprint

KEY_FILE = "server-key.pem"
_HEADING = "Knights server key, version 1"  # PEM lets any text stand before its first block.
_CERTIFICATE = re.compile(f"{ssl.PEM_HEADER}.*?{ssl.PEM_FOOTER}", re.DOTALL)


@dataclass(frozen=True)
class ServerKey:
    context: ssl.SSLContext
    fingerprint: str


def own_key(folder: Path) -> ServerKey:
    """The one in this folder, which is made if there is none."""
    path = folder / KEY_FILE
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.minimum_version = ssl.TLSVersion.TLSv1_3
    context.num_tickets = 0  # No client resumes a session.
    try:
        if not path.exists():
            folder.mkdir(0o700, parents=True, exist_ok=True)
            with replacing(path, private=True) as file:
                file.write(_new_key())
        path.chmod(0o600)  # A copy from a backup may have lost its mode.
        text = path.read_text("latin-1")
        certificate = _CERTIFICATE.search(text)
        if text.splitlines()[:1] != [_HEADING] or not certificate:
            raise ValueError
        context.load_cert_chain(path)
        return ServerKey(context, fingerprint(ssl.PEM_cert_to_DER_cert(certificate[0])))
    except (ValueError, ssl.SSLError):
        message = _(
            "{path} is damaged, or from a newer Knights. Restore it, or delete it: the server "
            "then makes a new key, which its players have to confirm"
        )
        raise KnightsError(message.format(path=path)) from None
    except OSError as error:
        message = _("cannot keep the server's key in {path}: {cause}")
        raise KnightsError(message.format(path=path, cause=error.strerror)) from error


def certified(certificate: Path, key: Path | None) -> ssl.SSLContext:
    context = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    try:
        context.load_cert_chain(certificate, key)
    except OSError as error:
        files = ", ".join(str(file) for file in (certificate, key) if file)
        cause = error.strerror
        if isinstance(error, ssl.SSLError):
            cause = _("expected a certificate and its key in PEM format")
        message = _("cannot serve TLS with {files}: {cause}")
        raise KnightsError(message.format(files=files, cause=cause)) from error
    return context


def _new_key() -> bytes:
    """Clients go by its fingerprint, so the certificate names no host and does not expire."""
    from cryptography import x509  # Slow to import, and needed once in a server's life.
    from cryptography.hazmat.primitives.asymmetric import ec
    from cryptography.hazmat.primitives.hashes import SHA256
    from cryptography.hazmat.primitives.serialization import Encoding, NoEncryption, PrivateFormat

    key, name = ec.generate_private_key(ec.SECP256R1()), x509.Name.from_rfc4514_string("CN=Knights")
    certificate = (
        x509.CertificateBuilder()
        .subject_name(name)
        .issuer_name(name)
        .public_key(key.public_key())
        .serial_number(x509.random_serial_number())
        .not_valid_before(datetime(2000, 1, 1))
        .not_valid_after(datetime(9999, 12, 31))
        .sign(key, SHA256())
    )
    return (
        f"{_HEADING}\n".encode()
        + key.private_bytes(Encoding.PEM, PrivateFormat.PKCS8, NoEncryption())
        + certificate.public_bytes(Encoding.PEM)
    )
