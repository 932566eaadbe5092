"""A player's own affairs: settings, the account, and leaving."""

from knights.game.variant import VARIANTS, find_variant
from knights.lobby.keys import ACCOUNT_KEY
from knights.lobby.names import Refusal, check_handle
from knights.lobby.passwords import check_password, hash_password, password_matches
from knights.store.server import StoredAccount
from protocols.fics.wire.login import Logout
from protocols.server.fics.commands.table import Reply, command, echo, unescaped, usage
from protocols.server.fics.person import Person

_SWITCHES = {"1": True, "on": True, "true": True, "0": False, "off": False, "false": False}
_VARIABLES = frozenset({"seek", "shout"})
_IVARIABLES = frozenset(
    {"block", "lock", "ms", "pendinfo", "seekinfo", "seekremove", "showownseek"}
    | {"knights", "anyposition"}
    | {"defprompt", "movecase", "nowrap", "startpos"}  # This server is always like that.
)


def _switch(person: Person, name: str, value: str) -> bool:
    """Returns the new value. Without one, the old is turned over."""
    on = _SWITCHES.get(value.lower(), name not in person.settings)
    if on:
        person.settings.add(name)
    else:
        person.settings.discard(name)
    return on


@command("set VARIABLE VALUE", 109)
def _set(person: Person, text: str) -> Reply:
    """Turn "seek" (advertisements) or "shout" on or off. Other variables change nothing."""
    name, _, value = text.lower().partition(" ")
    if not name:
        raise usage("set")
    if name == "style":
        return _style(person, value)
    if name not in _VARIABLES:
        return []
    return [f"{name} {'set' if _switch(person, name, value.strip()) else 'unset'}."]


@command("iset IVARIABLE 0|1", 56)
def _iset(person: Person, text: str) -> Reply:
    """For programs: block, lock, ms, pendinfo, seekinfo, seekremove, showownseek and knights. A
    variant's name says that yours plays it, and anyposition that it can start from any.
    """
    name, _, value = text.lower().partition(" ")
    if variant := find_variant(name):  # It is the user's to say, so no lock holds it.
        plays = _SWITCHES.get(value.strip(), True)
        person.variants = person.variants | {variant} if plays else person.variants - {variant}
        return [f"{echo(name)} {'set' if plays else 'unset'}."]
    if name not in _IVARIABLES:
        raise Refusal(f'No such ivariable "{echo(name)}".')
    exempt = name == "anyposition" or (name == "seekinfo" and name in person.settings)
    if "lock" in person.settings and not exempt:
        raise Refusal("Cannot alter: Interface setting locked.")
    if not _switch(person, name, "1" if "lock" in person.settings else value.strip()):
        return [f"{name} unset."]
    if name == "knights":
        person.variants = frozenset(VARIANTS)
        person.lobby.reporter.subscribe(person)
    if name == "seekinfo":
        person.list_seeks()
    return [f"{name} set."]


@command("style 12", 128)
def _style(person: Person, text: str) -> Reply:
    """Boards are always sent in style 12."""
    return ["Style 12 set." if text.strip() == "12" else "Only style 12 is available."]


@command("alias", 159)
def _alias(person: Person, text: str) -> None:
    """Does nothing. It is here because xboard sends it."""


@command("name NAME")
def _name(person: Person, text: str) -> None:
    """Say how Knights is to write your handle: "name Anna B", or "name Zo%C3%AB"."""
    person.lobby.rename(person, unescaped(text) or person.handle)


@command("register [NAME] PASSWORD")
def _register(person: Person, text: str) -> None:
    """Make an account, for the name that you are using or for another."""
    *named, password = text.split() or [""]
    if len(named) > 1 or not password:
        raise usage("register")
    is_own = not named or named[0].lower() == person.handle.lower()
    handle = person.handle if is_own else named[0]

    def check_free() -> None:
        taken = person.registered if is_own else person.lobby.claims.is_taken(handle)
        if taken:
            raise Refusal(f"Sorry, the name {handle} is taken.")
        person.lobby.claims.check_distinct(handle, handle)

    def finish(password_hash: str) -> Reply:
        check_free()
        person.lobby.records.save_account(StoredAccount(handle, password_hash))
        person.lobby.claims.note_spelling(handle, handle)
        if not is_own:
            return [f"{handle} is now registered. Log in with that name to use it."]
        person.key = ACCOUNT_KEY
        person.lobby.reporter.player_here(person)
        return [f"{handle} is now registered."]

    check_handle(handle)
    if handle.lower().startswith("guest"):
        raise Refusal('Sorry, an account needs a name of its own: "register NAME PASSWORD".')
    check_password(password)
    check_free()
    person.session.context.attempts.begin(person.session.link.address, f"new {handle}")
    person.session.wait_for(lambda: hash_password(password), finish)


@command("password OLD NEW", 85)
def _password(person: Person, text: str) -> None:
    """Change your password."""
    account = person.lobby.records.account(person.handle)
    if account is None:
        raise Refusal('Sorry, a guest has no password. "register" makes an account.')
    if len(text.split()) != 2:
        raise usage("password")
    old, new = text.split()

    def finish(password_hash: str | None) -> Reply:
        if password_hash is None:
            raise Refusal("Sorry, that is not your password.")
        person.lobby.records.save_account(StoredAccount(account.handle, password_hash))
        return ["Password changed."]

    check_password(new)
    person.session.context.attempts.begin(person.session.link.address, person.handle)
    person.session.wait_for(
        lambda: hash_password(new) if password_matches(old, account.password_hash) else None, finish
    )


@command("quit", 97)
def _quit(person: Person, text: str) -> None:
    """Log out. A guest loses a game by leaving, and an account a rated one."""
    person.session.take_seat()
    person.lobby.leave(person)
    person.session.hang_up(Logout())
