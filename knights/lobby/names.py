"""What people, bots, rooms and tournaments may be called.

Names are printed inside the server's own lines, so these rules are what keeps a name from
forging one.
"""

import itertools
import re
import string
import unicodedata
import zlib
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
_NAME_PUNCTUATION = frozenset(" .-'’")
_SPELT_OUT = str.maketrans(  # Unicode does not take these apart into a letter and an accent.
    {"Æ": "Ae", "æ": "ae", "Œ": "Oe", "œ": "oe", **dict(zip("ØøŁłĐđı", "OoLlDdi", strict=True))}
)
_LOOKALIKE_SCRIPTS = frozenset({"LATIN", "GREEK", "CYRILLIC"})
_INVISIBLE = re.compile(  # The letters and marks that Unicode has a screen leave out.
    "[\u034f\u115f\u1160\u17b4\u17b5\u180b-\u180f\u3164\ufe00-\ufe0f\uffa0\U000e0100-\U000e01ef]"
)
_LATIN_LOOK = {  # By script: letters, and the plain ones for which they can pass.
    "Latin": ("ɑɡɩǀ", "agil"),
    "Greek": ("ΑΒΕΖΗΙΚΜΝΟΡΤΥΧαικνορυ", "ABEZHIKMNOPTYXaikvopu"),
    "Cyrillic": ("АВЕЅІЈКМНОРСТХУԚԜӀаеѕіјорсухһԁԛԝӏ", "ABESIJKMHOPCTXYQWIaesijopcyxhdqwl"),
    "Armenian": ("ՕՍԼՏօսոհզց", "OULSounhqg"),
    "Cherokee": ("ᎪᏴᏟᎠᎬᏀᎻᎫᏦᏞᎷᏢᏒᏚᎢᏙᎳᏃ", "ABCDEGHJKLMPRSTVWZ"),
    "Lisu": ("ꓮꓐꓚꓓꓰꓝꓖꓧꓲꓙꓗꓡꓟꓠꓳꓑꓣꓢꓔꓴꓦꓪꓫꓬꓜ", "ABCDEFGHIJKLMNOPRSTUVWXYZ"),
}
_AS_IT_LOOKS = str.maketrans(*map("".join, zip(*_LATIN_LOOK.values(), strict=True)))
_BOT_PUNCTUATION = frozenset(" !?.-")


class Refusal(KnightsError):
    """A player asked for something that cannot be done. The message goes to that player."""


def check_handle(handle: str) -> None:
    if not (handle.isascii() and handle.isalpha()):
        raise Refusal("Sorry, names can only consist of the letters A to Z, without accents.")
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


def person_name(text: str) -> str:
    """A name such as "Zoë" or "Anna B", in its one spelling."""
    name = " ".join(filter(None, unicodedata.normalize("NFC", text).split(" ")))
    marks = all(unicodedata.category(c)[0] in "LMN" or c in _NAME_PUNCTUATION for c in name)
    if not (marks and name[:1].isalpha() and len(name) <= LONGEST_NAME):
        message = _(
            "A name starts with a letter, and has up to {most} letters, digits, spaces, "
            "full stops, hyphens and apostrophes."
        )
        raise Refusal(message.format(most=LONGEST_NAME))
    scripts = {unicodedata.name(c, "").partition(" ")[0] for c in name if c.isalpha()}
    if len(scripts & _LOOKALIKE_SCRIPTS) > 1:
        raise Refusal(_("A name cannot mix Latin, Greek and Cyrillic letters."))
    return name


def plain_handle(name: str) -> str:
    """The one handle of a person's name. As handles are unique, so are names.

    Where the letters A to Z do not say it all, four more stand for the rest. A name that only
    looks like a plain one gets that one's handle, so the two cannot meet.
    """
    seen = "".join(c for c in _INVISIBLE.sub("", name) if c not in _NAME_PUNCTUATION)
    spelt = "".join(filter(str.isalnum, _unaccented(seen.translate(_SPELT_OUT))))
    if (look := spelt.translate(_AS_IT_LOOKS)).isascii():
        spelt = look
    letters = re.sub("[^A-Za-z]", "", spelt)
    if letters == spelt and 3 <= len(letters) <= LONGEST_HANDLE:
        return letters
    digest = zlib.crc32(seen.casefold().encode()).to_bytes(4, "big")
    return (letters or "Player")[:13] + "".join(string.ascii_uppercase[it % 26] for it in digest)


def _unaccented(name: str) -> str:
    return unicodedata.normalize("NFKD", name.replace("ß", "ss"))


def handle_for(name: str, is_taken: Callable[[str], bool]) -> str:
    """A free handle made of the letters of a bot's or an engine's name."""
    letters = re.sub("[^A-Za-z]", "", _unaccented(name))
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
