"""Secrets in the system's keyring. Each call blocks while a keyring is being unlocked."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress

from knights.text.errors import KnightsError
from knights.text.language import _

KeyringEntry = tuple[str, str]
"""A service and a user."""


def read_secret(entry: KeyringEntry) -> str:
    """Empty if there is none, or no working keyring."""
    import keyring  # Slow to import, and guests never need it.

    with suppress(Exception):
        return keyring.get_password(*entry) or ""
    return ""


def save_secret(entry: KeyringEntry, secret: str, failure: str) -> None:
    """`failure` is the message to raise, with a place for `{error}`."""
    import keyring
    from keyring.backends.chainer import ChainerBackend
    from keyring.core import recommended

    with _failing(failure):
        chosen = keyring.get_keyring()
        # Left to itself, keyring falls back on any backend, even keyrings.alt's plain-text file.
        backends = chosen.backends if isinstance(chosen, ChainerBackend) else [chosen]
        for backend in filter(recommended, backends):
            with suppress(NotImplementedError):  # It can only be read.
                backend.set_password(*entry, secret)
                return
        raise KnightsError(_("the keyring is switched off, or is not secure"))


def forget_secret(entry: KeyringEntry, failure: str) -> None:
    import keyring

    with _failing(failure):
        if keyring.get_password(*entry) is not None:
            keyring.delete_password(*entry)


@contextmanager
def _failing(message: str) -> Iterator[None]:
    try:
        yield
    except Exception as error:  # Backends let D-Bus and Windows errors through as they are.
        raise KnightsError(message.format(error=error)) from error
