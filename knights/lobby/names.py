"""What people, bots, rooms and tournaments may be called.

Names are printed inside the server's own lines, so these rules are what keeps a name from
forging one.
"""

import itertools
import re
import string
import unicodedata
from collections.abc import Callable

from knights.text.errors import KnightsError
from knights.text.language import _

LONGEST_HANDLE = 17
LONGEST_NAME = 40

# Words that open the server's own lines, or that would pass for its staff.
_RESERVED = frozenset({
    "admin", "challenge", "creating", "fics", "game", "guest", "illegal", "issuing", "login",
    "movelist", "password", "room", "server", "tournament", "you", "your",
})  # fmt: skip
_BOT_PUNCTUATION = frozenset(" !?.-")


class Refusal(KnightsError):
    """A player asked for something that cannot be done. The message goes to that player."""


def check_handle(handle: str) -> None:
    if not (handle.isascii() and handle.isalpha()):
        raise Refusal("Sorry, names can only consist of lower and upper case letters.")
    if len(handle) < 3:
        raise Refusal("A name should be at least three characters long!")
    if len(handle) > LONGEST_HANDLE:
        raise Refusal(f"Sorry, names may be at most {LONGEST_HANDLE} characters long.")
    if handle.lower() in _RESERVED:
        raise Refusal("Sorry, that name is reserved.")


def bot_name(text: str) -> str:
    """A bot's name in its one spelling, whichever way its accents were composed."""
    name = unicodedata.normalize("NFC", text).strip(" ")
    allowed = all(letter.isalnum() or letter in _BOT_PUNCTUATION for letter in name)
    if not allowed or not 0 < len(name) <= LONGEST_NAME:
        raise Refusal(f"A name has 1 to {LONGEST_NAME} letters, digits, spaces and !?.-")
    return name


def handle_for(name: str, is_taken: Callable[[str], bool]) -> str:
    """A free handle made of the letters of a bot's or an engine's name."""
    letters = re.sub("[^A-Za-z]", "", unicodedata.normalize("NFKD", name.replace("ß", "ss")))
    if len(letters) < 3 or letters.lower() in _RESERVED:
        letters += "Bot"
    suffixes = (
        "".join(suffix)
        for length in itertools.count()
        for suffix in itertools.product(string.ascii_uppercase, repeat=length)
    )
    handles = (letters[: LONGEST_HANDLE - len(suffix)] + suffix for suffix in suffixes)
    return next(handle for handle in handles if not is_taken(handle))


def place_name(text: str) -> str:
    """The name of a room or a tournament."""
    name = " ".join(text.split())
    if not re.fullmatch(rf"[A-Za-z0-9][A-Za-z0-9 _-]{{0,{LONGEST_NAME - 1}}}", name):
        message = _("A name has 1 to {most} plain letters, digits, spaces, - and _.")
        raise Refusal(message.format(most=LONGEST_NAME))
    return name
