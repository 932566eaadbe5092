"""The dialogue that admits a guest or the holder of an account."""

import random
import string
from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from knights.lobby.claims import is_code
from knights.lobby.keys import ACCOUNT_KEY
from knights.lobby.names import Refusal, check_handle
from knights.lobby.passwords import password_matches
from knights.store.server import StoredAccount
from knights.text.errors import KnightsError
from protocols.fics import tls
from protocols.fics.wire import login
from protocols.fics.wire.messages import Message
from protocols.fics.wire.write import write_line
from protocols.fics.wire.write_frames import ECHO_OFF, ECHO_ON

if TYPE_CHECKING:
    from protocols.server.fics.session import ServerSession

MOST_FAILURES = 5
SLOW_ANSWER = 3.0  # Seconds, to an address that has guessed too often.
_INVALID = "**** Invalid password! ****"
_BANNER = (
    "Welcome to Knights, a chess server that speaks the FICS dialect.",
    'Log in with your handle, with any free name, or as "guest".',
)


class ServerLogin:
    def __init__(self, session: "ServerSession") -> None:
        self._session = session
        self._lobby = session.lobby
        self._failures = 0
        self._step: Callable[[str], None] = self._take_handle

    def begin(self) -> None:
        offer = [tls.OFFER] if self._session.link.can_encrypt else []
        self._session.ask(*_BANNER, *offer, "", login.LoginPrompt())

    def receive(self, text: str) -> None:
        self._guarded(partial(self._step, text))

    def _guarded(self, step: Callable[[], None]) -> None:
        try:
            step()
        except Refusal as refusal:
            self._refuse(f"{refusal}  Try again.")
        except KnightsError as error:
            self._lobby.report(str(error))
            self._session.dismiss("The server cannot use its disk just now.")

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
        elif handle == tls.START and self._session.link.can_encrypt:
            self._session.link.encrypt()
            self._session.ask(login.LoginPrompt())
        elif handle.lower() in ("g", "guest"):
            handle = self._guest_handle()
            self._offer_guest(handle, login.GuestName(handle))
        else:
            check_handle(handle)
            if account := self._lobby.records.account(handle):
                status = login.NameStatus(account.handle, registered=True)
                self._ask_password(status, partial(self._take_password, account))
            elif self._lobby.claims.by_guest(handle):
                # xboard takes its own handle from the first sentence.
                explanation = (
                    f'"{handle}" is not a registered name.'
                    "  A guest holds it; if that is you, type your rejoin code."
                )
                self._ask_password(explanation, partial(self._take_code, handle))
            else:
                self._check_unclaimed(handle)
                self._offer_guest(handle, login.NameStatus(handle, registered=False))

    def _guest_handle(self) -> str:
        while True:
            handle = "Guest" + "".join(random.choices(string.ascii_uppercase, k=4))
            if not self._lobby.claims.is_taken(handle):
                return handle

    def _offer_guest(self, handle: str, explanation: login.GuestName | login.NameStatus) -> None:
        self._session.ask(explanation, "", login.PressReturn(handle), "")
        self._step = partial(self._admit_guest, handle)

    def _admit_guest(self, handle: str, typed: str) -> None:
        self._check_unclaimed(handle)
        code = typed.removeprefix(login.KEEP_CODE)
        if code != typed and is_code(code):
            self._lobby.claims.keep_code(handle, code)
        else:
            code = self._lobby.claims.new_code(handle)
        self._session.admit_guest(handle, code)

    def _check_unclaimed(self, handle: str) -> None:
        claims = self._lobby.claims
        if self._lobby.roster.named(handle):
            raise Refusal(f"Sorry, {handle} is already logged in.")
        if claims.is_taken(handle):
            raise Refusal(f"Sorry, the name {handle} is taken.")

    def _ask_password(self, explanation: Message | str, then: Callable[[str], None]) -> None:
        self._session.ask(explanation, "", login.PasswordPrompt())
        self._session.link.write(ECHO_OFF)
        self._step = then

    def _take_code(self, handle: str, typed: str) -> None:
        """Too many guesses slow an address down. Refusing it would let a classmate behind the same
        router keep a guest out until their game was lost.
        """
        session, code = self._session, typed.lower()
        session.link.write(ECHO_ON)
        answer = partial(self._guarded, partial(self._readmit_guest, handle, code))
        try:
            if is_code(code):
                session.context.attempts.begin(session.link.address, handle)
        except Refusal:
            session.delay(SLOW_ANSWER, answer)
        else:
            answer()

    def _readmit_guest(self, handle: str, code: str) -> None:
        session, claims = self._session, self._lobby.claims
        if not (claims.by_guest(handle) and claims.code_matches(handle, code)):
            self._refuse(_INVALID)
            return
        handle = self._take_over(handle)
        claims.keep_code(handle, code)
        session.admit_guest(handle, code)

    def _take_over(self, handle: str) -> str:
        """The holder has come, perhaps before their last line was found dead. Returns the name as
        they spelt it then.
        """
        session, roster = self._session, self._lobby.roster
        session.context.attempts.forgive(session.link.address, handle)
        known = roster.named(handle) or roster.awaited(handle)
        if earlier := roster.named(handle):
            session.ask(f"**** {earlier.handle} is already logged in - kicking them out. ****")
            self._lobby.drop(earlier)
            earlier.dismiss(write_line(login.Ejected(earlier.handle)))
        return known.handle if known else handle

    def _take_password(self, account: StoredAccount, password: str) -> None:
        session = self._session
        session.link.write(ECHO_ON)
        session.context.attempts.begin(session.link.address, account.handle)
        session.wait_for(
            lambda: password_matches(password, account.password_hash),
            lambda matches: self._guarded(partial(self._admit_holder, account, matches)),
        )

    def _admit_holder(self, account: StoredAccount, matches: bool) -> None:
        session, handle = self._session, account.handle
        if not matches or self._lobby.records.account(handle) != account:
            self._refuse(_INVALID)
            return
        self._take_over(handle)
        session.admit(handle, ACCOUNT_KEY)
