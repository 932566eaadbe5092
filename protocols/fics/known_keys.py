"""The key that each Knights server had, so that no secret goes to another in its place."""

import hashlib
import logging
from pathlib import Path

from knights.files.folders import data_folder
from knights.files.replace import replacing
from knights.text.language import _
from protocols.fics.account import Account
from protocols.online.errors import Refused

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
    try:
        words = _path(server).read_text("latin-1").split()
    except (FileNotFoundError, NotADirectoryError):
        return ""
    except OSError:
        return _UNREADABLE
    return words[1] if len(words) > 1 and words[0] == _VERSION else _UNREADABLE


def remember_key(server: str, key: str) -> None:
    """Without a key, the server is met as for the first time."""
    path = _path(server)
    try:
        if not key:
            path.unlink(missing_ok=True)
        elif key != known_key(server):
            path.parent.mkdir(0o700, parents=True, exist_ok=True)
            with replacing(path, private=True) as file:
                file.write(f"{_VERSION} {key} {server}\n".encode())
    except OSError as error:
        log.warning("Could not remember the key of %s: %s", server, error)


def check_key(account: Account, key: str) -> None:
    """Refuses a server that shows this key, or none, where another is expected.

    An invitation's key counts for more than a remembered one, and the first that is seen is kept.
    """
    known = known_key(account.server)
    if account.key and key != account.key:
        words = _(
            "{server} does not have the key in the invitation, so nothing was sent. "
            "Check the invitation, or ask the host for a new one"
        )
        raise Refused(words.format(server=account.server))
    if known and key != known and not account.key:
        raise KeyChanged(account.server, key)
    if key and not known:
        remember_key(account.server, key)


def _path(server: str) -> Path:
    return data_folder() / "known-keys" / hashlib.sha256(server.encode()).hexdigest()[:32]
