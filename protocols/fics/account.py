"""Where to log in and as whom, and the saved password that belongs to exactly that."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path

from knights.text.errors import KnightsError, UsageError
from knights.text.language import N_, _
from protocols.fics.wire import commands

FREECHESS = "freechess.org"
USUAL_PORT = 5000


@dataclass(frozen=True)
class Account:
    host: str
    port: int = USUAL_PORT
    user: str = ""  # Empty for a guest whom the server names.
    password: str = field(default="", repr=False)
    timeseal: int = 1  # The version, or 0 for none.
    tls: bool = False
    certificate: Path | None = None  # Trusted in place of the system's authorities. Implies TLS.

    def __post_init__(self) -> None:
        if not self.host.strip() or not 0 < self.port < 65536:
            raise UsageError(_("a server needs a host name and a port between 1 and 65535"))
        if self.user and not commands.HANDLE.fullmatch(self.user):
            words = _("{name} cannot be a user name: those have 3 to 17 letters")
            raise UsageError(words.format(name=repr(self.user)))
        if not commands.is_sendable(self.password):
            raise UsageError(_("the password must be printable ASCII, which is all a server takes"))

    @property
    def server(self) -> str:
        """One spelling for one server."""
        return f"{self.host.lower().rstrip('.')}:{self.port}"

    @property
    def on_freechess(self) -> bool:
        return f".{self.host.lower().rstrip('.')}".endswith(f".{FREECHESS}")

    @property
    def anonymous(self) -> bool:
        return self.user.lower() in ("", commands.GUEST)


def saved_password(account: Account) -> str:
    """Empty if there is none. This and the next three block while a keyring is being unlocked."""
    if account.anonymous:
        return ""
    import keyring  # Slow to import, and guests never need it.

    # Without a working keyring the user is asked, as if nothing were saved.
    with suppress(Exception):
        return keyring.get_password(*_entry(account)) or ""
    return ""


def save_password(account: Account) -> None:
    import keyring
    from keyring.backends.chainer import ChainerBackend
    from keyring.core import recommended

    with _keyring_failing(N_("cannot save the password in the keyring: {error}")):
        chosen = keyring.get_keyring()
        # Left to itself, keyring falls back on any backend, even keyrings.alt's plain-text file.
        backends = chosen.backends if isinstance(chosen, ChainerBackend) else [chosen]
        for backend in filter(recommended, backends):
            with suppress(NotImplementedError):  # It can only be read.
                backend.set_password(*_entry(account), account.password)
                return
    raise KnightsError(_("cannot save the password: the keyring is switched off, or is not secure"))


def update_saved_password(account: Account) -> None:
    """Only where one is saved. If that fails, the next login is refused and says so."""
    if saved_password(account):
        with suppress(KnightsError):
            save_password(account)


def forget_password(account: Account) -> None:
    import keyring

    with _keyring_failing(N_("cannot forget the password in the keyring: {error}")):
        if keyring.get_password(*_entry(account)) is not None:
            keyring.delete_password(*_entry(account))


def _entry(account: Account) -> tuple[str, str]:
    return f"knights-fics:{account.server}", account.user.lower()


@contextmanager
def _keyring_failing(message: str) -> Iterator[None]:
    try:
        yield
    except KnightsError:
        raise
    except Exception as error:  # Backends let D-Bus and Windows errors through as they are.
        raise KnightsError(_(message).format(error=error)) from error
