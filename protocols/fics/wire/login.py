"""The lines of logging in and out."""

from dataclasses import dataclass

from protocols.fics.wire.messages import Message

KEEP_CODE = "/code "
"""With a rejoin code, in answer to `PressReturn`: a Knights server then makes no new one."""


@dataclass(frozen=True, slots=True)
class LoginPrompt(Message):
    """`login: `"""


@dataclass(frozen=True, slots=True)
class PasswordPrompt(Message):
    """`password: `"""


@dataclass(frozen=True, slots=True)
class GuestName(Message):
    """`Logging you in as "NAME"; ...`"""

    name: str


@dataclass(frozen=True, slots=True)
class NameStatus(Message):
    """`"NAME" is a registered name.` or `"NAME" is not a registered name.`"""

    name: str
    registered: bool


@dataclass(frozen=True, slots=True)
class PressReturn(Message):
    """`Press return to enter the server as "NAME":`"""

    name: str


@dataclass(frozen=True, slots=True)
class LoginRefused(Message):
    """A wrong password, a bad handle or a ban, in the server's words."""

    text: str
    misspelt: bool = False  # What it got was not 3 to 17 letters.
    in_use: bool = False  # Somebody is logged in under the name.


@dataclass(frozen=True, slots=True)
class SessionStart(Message):
    """`**** Starting FICS session as NAME(U) ****`"""

    name: str
    titles: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class Ejected(Message):
    """`**** NAME has arrived - you can't both be logged in. ****`"""

    name: str


@dataclass(frozen=True, slots=True)
class Logout(Message):
    """`Logging you out.`, or the notice to an idle player."""

    text: str = "Logging you out."


@dataclass(frozen=True, slots=True)
class Registered(Message):
    """`NAME is now registered.`"""

    name: str


@dataclass(frozen=True, slots=True)
class PasswordChanged(Message):
    """`Password changed.`"""
