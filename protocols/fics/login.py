"""The dialogue that ends with a session, or with the server's reason for refusing one."""

from collections import deque

from knights.text.errors import KnightsError
from protocols.fics.account import FREECHESS, Account
from protocols.fics.wire import commands
from protocols.fics.wire import login as lines
from protocols.fics.wire.messages import Message


class Refused(KnightsError):
    """Trying again in the same way will not help."""


class PasswordNeeded(Refused):
    """The name is registered, and no password was given."""


class ClientLogin:
    def __init__(self, account: Account) -> None:
        self.sealing = account.timeseal != 0
        self.started: lines.SessionStart | None = None
        self.on_freechess = account.on_freechess  # Its banner also gives it away, at any address.
        self._account = account
        self._heard: deque[str] = deque(maxlen=3)
        self._named = False
        self._password_sent = False
        self._garbled = 0
        self._expect_prompt = True

    @property
    def last_words(self) -> str:
        return " ".join(self._heard) or "nothing"

    def receive(self, text: str, message: Message) -> str | None:
        """The line to answer with, if any."""
        account = self._account
        if self._password_sent:
            text = text.replace(account.password, "…")  # In case it is echoed.
        match message:
            case lines.SessionStart():
                self.started = message
            case lines.LoginPrompt():
                return self._name()
            case lines.PasswordPrompt():
                return self._password()
            case lines.PressReturn() if account.password and not account.anonymous:
                raise Refused(
                    f"{account.server} has no account named {account.user}. "
                    "Check the name, or leave the password out to play as a guest."
                )
            case lines.PressReturn():
                return ""
            case lines.LoginRefused(misspelt=True) if self.sealing:
                self._misread()
            case lines.LoginRefused():
                raise self._refusal(text.strip())
            case _:
                self.on_freechess |= FREECHESS in text.lower()
                self._heard.append(text.strip())
        return None

    def _name(self) -> str | None:
        if not self._expect_prompt:
            raise self._refusal(self.last_words)
        self._expect_prompt = False
        if self._named:
            return None
        self._named = True
        self._heard.clear()
        return self._account.user or commands.GUEST

    def _password(self) -> str:
        if self._password_sent:
            raise self._refusal(self.last_words)
        if not self._account.password or self._account.anonymous:
            raise PasswordNeeded(f"{self._account.user} is registered there and needs a password")
        self._password_sent = True
        self._heard.clear()
        return self._account.password

    def _misread(self) -> None:
        """Our name is well formed, so the server took sealed bytes for a name.

        Once, that was the greeting: Capablanca does so with version 2 and then carries on sealed.
        Twice, the server has no timeseal.
        """
        self._garbled += 1
        self._expect_prompt = True
        if self._garbled == 2:
            self.sealing = False
            self._named = False

    def _refusal(self, words: str) -> Refused:
        return Refused(f"{self._account.server} refused the login: {words}")
