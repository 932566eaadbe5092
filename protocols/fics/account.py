"""Where to log in and as whom, and the saved password that belongs to exactly that."""

from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from knights.lobby.names import Refusal, person_name, plain_handle
from knights.text.errors import KnightsError, UsageError
from knights.text.language import _
from protocols.fics.known_keys import filed_under
from protocols.fics.wire import commands
from protocols.online.keychain import forget_secret, read_secret, save_secret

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
    name: str = ""  # Such as "Zoë", for a Knights server. Given as `user`, it moves here.
    key: str = ""  # The fingerprint that the server's key must have, from an invitation.

    def __post_init__(self) -> None:
        if not self.host.strip() or not 0 < self.port < 65536:
            raise UsageError(_("a server needs a host name and a port between 1 and 65535"))
        if self.user and not commands.HANDLE.fullmatch(self.user):
            self._take_name()
        if not commands.is_sendable(self.password):
            raise UsageError(_("the password must be printable ASCII, which is all a server takes"))

    def _take_name(self) -> None:
        if self.on_freechess:
            words = _("{name} cannot be a user name there: those are 3 to 17 letters from A to Z")
            raise UsageError(words.format(name=repr(self.user)))
        try:
            name = person_name(self.user)
        except Refusal as refusal:
            words = _("{name} cannot be a user name. {rule}")
            raise UsageError(words.format(name=repr(self.user[:60]), rule=refusal)) from None
        object.__setattr__(self, "name", name)
        object.__setattr__(self, "user", plain_handle(name))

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
    return "" if account.anonymous else read_secret(_entry(account))


def save_password(account: Account) -> None:
    failure = _("cannot save the password in the keyring: {error}")
    save_secret(_entry(account), account.password, failure)


def update_saved_password(account: Account) -> None:
    """Only where one is saved. If that fails, the next login is refused and says so."""
    if saved_password(account):
        with suppress(KnightsError):
            save_password(account)


def forget_password(account: Account) -> None:
    """Also the one that was saved before the server's key changed."""
    for entry in {_entry(account), _entry(account, account.server)}:
        forget_secret(entry, _("cannot forget the password in the keyring: {error}"))


def _entry(account: Account, server: str = "") -> tuple[str, str]:
    return f"knights-fics:{server or filed_under(account.server)}", account.user.lower()
