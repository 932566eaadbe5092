"""The dialogue that admits a guest or the holder of an account."""

import random
import string
from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from knights.lobby.names import Refusal, check_handle
from knights.lobby.passwords import password_matches
from knights.lobby.player import ACCOUNT_KEY
from knights.lobby.records import StoredAccount
from knights.text.errors import KnightsError
from protocols.fics.wire import login
from protocols.fics.wire.write import write_line
from protocols.fics.wire.write_frames import ECHO_OFF, ECHO_ON

if TYPE_CHECKING:
    from protocols.server.fics.session import ServerSession

MOST_FAILURES = 5
_BANNER = (
    "Welcome to Knights, a chess server that speaks the FICS dialect.",
    'Log in with your handle, with any free name, or as "guest".',
    "",
)


class ServerLogin:
    def __init__(self, session: "ServerSession") -> None:
        self._session = session
        self._lobby = session.lobby
        self._failures = 0
        self._step: Callable[[str], None] = self._take_handle

    def begin(self) -> None:
        self._session.ask(*_BANNER, login.LoginPrompt())

    def receive(self, text: str) -> None:
        self._guarded(partial(self._step, text))

    def _guarded(self, step: Callable[[], None]) -> None:
        try:
            step()
        except Refusal as refusal:
            self._refuse(f"{refusal}  Try again.")
        except KnightsError as error:
            self._lobby.report(str(error))
            self._session.dismiss("The server cannot read its accounts.")

    def _refuse(self, text: str) -> None:
        self._failures += 1
        self._step = self._take_handle
        if self._failures < MOST_FAILURES:
            self._session.ask(login.LoginRefused(text), "", login.LoginPrompt())
        else:
            self._session.ask(login.LoginRefused(text))
            self._session.dismiss("Too many failed logins.")

    def _take_handle(self, handle: str) -> None:
        if not handle or handle.startswith("%b"):  # Ivariables by position, which are optional.
            self._session.ask(login.LoginPrompt())
        elif handle.lower() in ("g", "guest"):
            handle = self._guest_handle()
            self._offer_guest(handle, login.GuestName(handle))
        else:
            check_handle(handle)
            if account := self._lobby.records.account(handle):
                self._ask_password(account)
            else:
                self._check_unclaimed(handle)
                self._offer_guest(handle, login.NameStatus(handle, registered=False))

    def _guest_handle(self) -> str:
        while True:
            handle = "Guest" + "".join(random.choices(string.ascii_uppercase, k=4))
            if not self._lobby.is_taken(handle) and not self._lobby.records.adjourned(handle):
                return handle

    def _offer_guest(self, handle: str, explanation: login.GuestName | login.NameStatus) -> None:
        self._session.ask(explanation, "", login.PressReturn(handle), "")
        self._step = lambda _: self._admit_guest(handle)

    def _admit_guest(self, handle: str) -> None:
        self._check_unclaimed(handle)
        self._session.admit(handle, None)

    def _check_unclaimed(self, handle: str) -> None:
        if self._lobby.named(handle):
            raise Refusal(f"Sorry, {handle} is already logged in.")
        entrant = self._lobby.tournaments.entrant(handle)
        if (entrant and entrant.computer) or self._lobby.records.account(handle):
            raise Refusal(f"Sorry, the name {handle} is taken.")

    def _ask_password(self, account: StoredAccount) -> None:
        status = login.NameStatus(account.handle, registered=True)
        self._session.ask(status, "", login.PasswordPrompt())
        self._session.link.write(ECHO_OFF)
        self._step = partial(self._take_password, account)

    def _take_password(self, account: StoredAccount, password: str) -> None:
        session = self._session
        session.link.write(ECHO_ON)
        session.hall.attempts.begin(session.link.address, account.handle)
        session.wait_for(
            lambda: password_matches(password, account.password_hash),
            lambda matches: self._guarded(partial(self._admit_holder, account, matches)),
        )

    def _admit_holder(self, account: StoredAccount, matches: bool) -> None:
        session, handle = self._session, account.handle
        if not matches or self._lobby.records.account(handle) != account:
            self._refuse("**** Invalid password! ****")
            return
        session.hall.attempts.forgive(session.link.address, handle)
        if earlier := self._lobby.named(handle):
            session.ask(f"**** {handle} is already logged in - kicking them out. ****")
            self._lobby.eject(earlier, write_line(login.Ejected(handle)))
        session.admit(handle, ACCOUNT_KEY)
