"""Where to log in, and the token that belongs to exactly that address."""

import os
import re
from dataclasses import dataclass, field
from urllib.parse import urlencode, urlsplit

from knights.text.errors import UsageError
from knights.text.language import _
from protocols.online.address import is_loopback, site_url
from protocols.online.keychain import KeyringEntry, forget_secret, read_secret, save_secret

LICHESS = "https://lichess.org"
TOKEN_VARIABLE = "KNIGHTS_LICHESS_TOKEN"
_TOKEN = re.compile(r"[A-Za-z0-9_]{1,512}")


@dataclass(frozen=True)
class LichessAccount:
    url: str
    token: str = field(default="", repr=False)
    bot: bool = False  # A person and a bot each have a saved token of their own.

    def __post_init__(self) -> None:
        object.__setattr__(self, "url", site_url(self.url))
        object.__setattr__(self, "token", self.token.strip())
        if self.token and not _TOKEN.fullmatch(self.token):
            raise UsageError(_("that is not a Lichess token: those have letters, digits and _"))

    @property
    def server(self) -> str:
        return self.url.partition("://")[2]

    @property
    def scopes(self) -> list[str]:
        return ["bot:play"] if self.bot else ["board:play", "challenge:write"]  # To give time.

    @property
    def takes_environment_token(self) -> bool:
        """That one names no address, so it must not follow `--url` to another site."""
        return self.url == LICHESS or is_loopback(urlsplit(self.url).hostname or "")

    @property
    def token_page(self) -> str:
        """Where a personal token is made."""
        query = urlencode([("scopes[]", scope) for scope in self.scopes], safe="[]:")
        return f"{self.url}/account/oauth/token/create?{query}&description=Knights"


def take_token_from_environment(url: str) -> str:
    """Empty if it is not for this address. Afterwards no child process inherits it."""
    token = os.environ.pop(TOKEN_VARIABLE, "")
    return token if LichessAccount(url).takes_environment_token else ""


def saved_token(account: LichessAccount) -> str:
    """Empty if there is none. This and the next two block while a keyring is being unlocked."""
    return read_secret(_entry(account))


def save_token(account: LichessAccount) -> None:
    save_secret(_entry(account), account.token, _("cannot save the token in the keyring: {error}"))


def forget_token(account: LichessAccount) -> None:
    forget_secret(_entry(account), _("cannot forget the token in the keyring: {error}"))


def _entry(account: LichessAccount) -> KeyringEntry:
    return f"knights-lichess:{account.url}", "bot" if account.bot else "board"
