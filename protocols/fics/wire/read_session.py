"""Patterns for logging in and out, for who comes and goes, and for refused commands."""

from protocols.fics.wire import login
from protocols.fics.wire import messages as m
from protocols.fics.wire.patterns import ANY_WORD, NAME, TITLES, Match, reads, titles
from protocols.fics.wire.talk import Chat, Presence, Told
from protocols.online.chat import Voice

_LOGIN_REFUSALS = (
    r"Try again\.$",
    "guest connections have been prevented",
    "nobody from your site may login",
    "Due to abusive behavior",
    r"is already logged in(?! - kicking)",
)
_MISSPELT = ("names can only consist", "name should be at least", "names may be at most")
_PLAYER = rf'(?:Player "{NAME}"|{NAME})'
_ERRORS = (
    rf"{_PLAYER} is not (?:logged in|playing a game|open to match requests)\.",
    rf"{_PLAYER} is (?:(?:playing|examining) a game|involved in another game|censoring you)\.",
    rf"You are on {NAME}'s noplay list\.",
    r"You can only have \d+ active seeks\.",
    r"(?:Match request does not fit formula|Ambiguous name|You are already offering) .*",
    r"\S+: Command not found\.",
    r"You (?:cannot|can't|must be).*",
    rf"Only {NAME}, who directs .*",
    r"(?:ERROR:|Sorry,|No user named|No player named|No such categ).*",
    r"There (?:is no such game|is no old game|is no player matching|are no moves|are only \d).*",
    r"There are no pending .*",
    r"That seek is not available\.",
    r"You (?:are not playing|are already playing|have no (?:pending )?offers).*",
    r"(?:All|Both) players must be registered to adjourn.*",
    r"The clock is not (?:ticking yet|paused)\.",
    r"Game is (?:not|already) paused.*",
    r"(?:Your o|O)pponent is not out of time.",
    r"Your message contains some unprintable .*",
    r"Moretime (?:requires|has a maximum) .*",
)


@reads("login:", "login:")
def _login_prompt(found: Match) -> login.LoginPrompt:
    return login.LoginPrompt()


@reads("password:", "password:")
def _password_prompt(found: Match) -> login.PasswordPrompt:
    return login.PasswordPrompt()


@reads("Logging", rf'Logging you in as "({NAME})".*')
def _guest_name(found: Match) -> login.GuestName:
    return login.GuestName(found[1])


@reads("Press", rf'Press return to enter the server as "({NAME})":')
def _press_return(found: Match) -> login.PressReturn:
    return login.PressReturn(found[1])


@reads(ANY_WORD, rf'"({NAME})" is (not )?a registered name\..*')
def _name_status(found: Match) -> login.NameStatus:
    return login.NameStatus(found[1], registered=found[2] is None)


@reads("****", rf"\*{{4}} Starting FICS session as ({NAME})({TITLES}) \*{{4}}")
def _session_start(found: Match) -> login.SessionStart:
    return login.SessionStart(found[1], titles(found[2]))


@reads("****", rf"\*{{4}} ({NAME}) has arrived - you can't both be logged in\. \*{{4}}")
def _ejected(found: Match) -> login.Ejected:
    return login.Ejected(found[1])


@reads("****", r"\*{4} Auto-logout .*")
@reads("Logging", r"Logging you out\.")
@reads("Thank", r"Thank you for using .* [sS]erver.*")
def _logout(found: Match) -> login.Logout:
    return login.Logout(found[0])


@reads("****", r"\*{4} Invalid password! \*{4}")
@reads(ANY_WORD, rf"(?=[A-Z]).*(?:{'|'.join(_LOGIN_REFUSALS)}).*")
def _login_refused(found: Match) -> login.LoginRefused:
    misspelt = any(words in found[0] for words in _MISSPELT)
    return login.LoginRefused(found[0], misspelt, in_use="is already logged in" in found[0])


@reads(ANY_WORD, rf"({NAME}) is now registered\.")
def _registered(found: Match) -> login.Registered:
    return login.Registered(found[1])


@reads("Password", r"Password changed\b.*")
def _password_changed(found: Match) -> login.PasswordChanged:
    return login.PasswordChanged()


@reads(ANY_WORD, "|".join(_ERRORS))
def _error(found: Match) -> m.Error:
    return m.Error(found[0])


@reads("(told", rf"\(told ({NAME})[,)].*")
def _told(found: Match) -> Told:
    return Told(found[1])


@reads(ANY_WORD, rf"\[({NAME}) has (connected|disconnected)\.\]")
@reads("Notification:", rf"Notification: ({NAME})(?:, who .*,)? has (arrived|departed).*")
def _presence(found: Match) -> Presence:
    return Presence(found[1], found[2])


@reads("-->", rf"--> ({NAME})({TITLES}) ?(.*)")
def _emote(found: Match) -> Chat:
    return Chat(Voice.EMOTE, found[1], found[3], titles(found[2]))


@reads("**ANNOUNCEMENT**", rf"\*\*ANNOUNCEMENT\*\* from ({NAME}): (.*)")
def _announcement(found: Match) -> Chat:
    return Chat(Voice.ANNOUNCEMENT, found[1], found[2])
