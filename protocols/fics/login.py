"""The dialogue that ends with a session, or with the server's reason for refusing one."""

from collections import deque
from dataclasses import replace

from knights.text.language import _
from protocols.fics.account import FREECHESS, Account
from protocols.fics.wire import commands
from protocols.fics.wire import login as lines
from protocols.fics.wire.messages import Message
from protocols.online.errors import NameInUse, PasswordNeeded, Refused


class ClientLogin:
    def __init__(self, account: Account) -> None:
        self.sealing = account.timeseal != 0
        self.started: lines.SessionStart | None = None
        self.on_freechess = account.on_freechess  # Its banner also gives it away, at any address.
        self._account = account
        self._secret = "" if account.anonymous else account.password
        self._on_entering = ""
        self._registered = True
        self._heard: deque[str] = deque(maxlen=3)
        self._named = False
        self._password_sent = False
        self._garbled = 0
        self._expect_prompt = True

    @property
    def last_words(self) -> str:
        return " ".join(self._heard) or _("nothing")

    def rejoin(self, name: str, code: str) -> None:
        self._account = replace(self._account, user=name, password="")
        self._secret = code

    def propose(self, code: str) -> None:
        """Should the name be free, the server is to take this code in place of a new one."""
        self._on_entering = lines.KEEP_CODE + code

    def receive(self, text: str, message: Message) -> str | None:
        """The line to answer with, if any."""
        account = self._account
        if self._password_sent:
            text = text.replace(self._secret, "…")  # In case it is echoed.
        match message:
            case lines.SessionStart():
                self.started = message
            case lines.LoginPrompt():
                return self._name()
            case lines.PasswordPrompt():
                return self._password()
            case lines.PressReturn() if account.password and not account.anonymous:
                words = _(
                    "{server} has no account named {name}. "
                    "Check the name, or leave the password out to play as a guest."
                )
                raise Refused(words.format(server=account.server, name=account.user))
            case lines.PressReturn():
                return self._on_entering
            case lines.LoginRefused(misspelt=True) if self.sealing:
                self._misread()
            case lines.LoginRefused(in_use=in_use):
                raise self._refusal(text.strip(), NameInUse if in_use else Refused)
            case lines.NameStatus(registered=registered):
                self._registered = registered
                if registered and not account.password:  # A code would count as a wrong guess.
                    self._secret = ""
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
        if not self._secret:
            raise self._password_needed()
        self._password_sent = True
        self._heard.clear()
        return self._secret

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

    def _password_needed(self) -> PasswordNeeded:
        if self._registered:
            words = _("{name} is registered there and needs a password")
        else:
            words = _(
                "another guest is already logged in as {name}, or has a game or a tournament "
                "waiting. "
                "Choose another name, or give that guest's rejoin code as the password"
            )
        return PasswordNeeded(words.format(name=self._account.user))

    def _refusal(self, said: str, kind: type[Refused] = Refused) -> Refused:
        if self._password_sent and not self._account.password:  # Our rejoin code is out of date.
            return self._password_needed()
        words = _("{server} refused the login: {reason}")
        return kind(words.format(server=self._account.server, reason=said))
