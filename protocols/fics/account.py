"""Where to log in and as whom, and the saved password that belongs to exactly that."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path

from knights.text.errors import KnightsError, UsageError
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
            raise UsageError("a server needs a host name and a port between 1 and 65535")
        if self.user and not commands.HANDLE.fullmatch(self.user):
            raise UsageError(f"{self.user!r} cannot be a user name: those have 3 to 17 letters")
        if not commands.is_sendable(self.password):
            raise UsageError("the password must be printable ASCII, which is all a server takes")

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
    """Empty if there is none. This and the next two block while a keyring is being unlocked."""
    if account.anonymous:
        return ""
    import keyring  # Slow to import, and guests never need it.

    # Without a working keyring the user is asked, as if nothing were saved.
    with suppress(KnightsError), _keyring_failing("read"):
        return keyring.get_password(*_entry(account)) or ""
    return ""


def save_password(account: Account) -> None:
    import keyring
    from keyring.backends.chainer import ChainerBackend
    from keyring.core import recommended

    with _keyring_failing("save"):
        chosen = keyring.get_keyring()
        # Left to itself, keyring falls back on any backend, even keyrings.alt's plain-text file.
        backends = chosen.backends if isinstance(chosen, ChainerBackend) else [chosen]
        for backend in filter(recommended, backends):
            with suppress(NotImplementedError):  # It can only be read.
                backend.set_password(*_entry(account), account.password)
                return
    raise KnightsError("cannot save the password: the keyring is switched off, or is not secure")


def forget_password(account: Account) -> None:
    import keyring

    with _keyring_failing("forget"):
        if keyring.get_password(*_entry(account)) is not None:
            keyring.delete_password(*_entry(account))


def _entry(account: Account) -> tuple[str, str]:
    return f"knights-fics:{account.server}", account.user.lower()


@contextmanager
def _keyring_failing(verb: str) -> Iterator[None]:
    try:
        yield
    except KnightsError:
        raise
    except Exception as error:  # Backends let D-Bus and Windows errors through as they are.
        raise KnightsError(f"cannot {verb} the password in the keyring: {error}") from error
