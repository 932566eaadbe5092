"""The key that each Knights server had, so that no secret goes to another in its place."""

import hashlib
import logging
from pathlib import Path

from knights.files.folders import data_folder
from knights.files.replace import replacing
from knights.text.language import _
from protocols.online.errors import Refused

NO_KEY = "none"
_VERSION = "1"
_UNREADABLE = "?"  # It matches no key, so the user is asked.

log = logging.getLogger(__name__)


class KeyChanged(Refused):
    """The server has another key than the one remembered, or none."""

    def __init__(self, server: str, key: str) -> None:
        if key:
            words = _(
                "{server} has a new key, {key}. Its host may have reinstalled Knights, or somebody "
                "may be listening in, so nothing was sent. Ask the host whether that is their key"
            )
        else:
            words = _(
                "{server} no longer offers encryption. It may be another server now, or somebody "
                "may be listening in, so nothing was sent. Ask the host"
            )
        super().__init__(words.format(server=server, key=key))
        self.server, self.key = server, key


def known_key(server: str) -> str:
    """Empty if none is remembered."""
    return _read(server)[0]


def filed_under(server: str) -> str:
    """The name under which secrets for this address are kept.

    It changes with the key, so that accepting a new key hands over nothing that the old one got.
    """
    key, first = _read(server)
    return server if key == first else f"{server}#{key}"


def remember_key(server: str, key: str) -> None:
    """Without a key, any will do at the next visit."""
    path, (known, first) = _path(server), _read(server)
    if key == known:
        return
    try:
        path.parent.mkdir(0o700, parents=True, exist_ok=True)
        with replacing(path, private=True) as file:
            file.write(f"{_VERSION} {key or NO_KEY} {first or key} {server}\n".encode())
    except OSError as error:
        log.warning("Could not remember the key of %s: %s", server, error)


def check_key(server: str, key: str, invited: str) -> None:
    """Refuses a server that shows this key, or none, where another is expected.

    The key that it was `invited` with counts for more than a remembered one.
    """
    if invited and key != invited:
        words = _(
            "{server} does not have the key in the invitation, so nothing was sent. "
            "Check the invitation, or ask the host for a new one"
        )
        raise Refused(words.format(server=server))
    if not invited and known_key(server) not in ("", key):
        raise KeyChanged(server, key)
    remember_key(server, key)


def _read(server: str) -> tuple[str, str]:
    """The present key, and the first that this address had."""
    try:
        words = _path(server).read_text("latin-1").split()
    except (FileNotFoundError, NotADirectoryError):
        return "", ""
    except OSError:
        words = []
    if len(words) < 3 or words[0] != _VERSION:
        return _UNREADABLE, _UNREADABLE
    return "" if words[1] == NO_KEY else words[1], words[2]


def _path(server: str) -> Path:
    return data_folder() / "known-keys" / hashlib.sha256(server.encode()).hexdigest()[:32]
