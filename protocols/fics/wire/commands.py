"""What a client says.

Our own commands start with `$`, so that a player's aliases cannot change their meaning.
"""

import re
import unicodedata
from collections.abc import Sequence
from urllib.parse import quote

import chess

from knights.game.variant import STANDARD, Variant
from knights.text.errors import UsageError
from knights.text.language import _
from knights.text.printable import printable
from protocols.fics.wire.messages import Reply, Text
from protocols.fics.wire.patterns import NAME
from protocols.online.chat import Voice
from protocols.online.lobby import MOST_TIME, Wish

LONGEST_CHAT = 400
LONGEST_COMMAND = 800  # Capablanca cuts a line at 1,024 bytes and runs the rest as a command.
MOST_EXTRA_TIME = 600

HANDLE = re.compile(r"[A-Za-z]{3,17}")
GUEST = "guest"

_IVARIABLES = (
    "defprompt", "ms", "nowrap", "startpos", "movecase", "pendinfo", "showownseek", "seekremove",
    "knights",
)  # fmt: skip
FRESH_SEEKS = "$iset seekinfo 1"
SEEKS_IN_WORDS = ("$set seek 1", "$sought")
DATE = KEEP_ALIVE = "$date"
STORED = "$stored"
GAMES = "$games"
UNSEEK = "$unseek"
UNEXAMINE = "$unexamine"
FLAG = "$flag"
QUIT = "$quit"

# The replies that tell what kind of server this is.
HAS_PENDINFO = Text("pendinfo set.")
HAS_SEEKINFO = Text("seekinfo set.")
IS_LASKER = Text('No such ivariable "seekinfo".')
NO_REMATCH = "rematch: Command not found."

_LEAVING = ("quit", "exit", "logout", "bye", "leave")  # The middle three are aliases on FICS.
_WITH_PASSWORD = ("password", "register")
_ABOUT_OFFERS = re.compile("moves in your game|clock|paused|You are not playing")
_TAKEBACK = re.compile(r"\$?take\w*(?: +(\d{1,4}))? *")


def setup(variants: Sequence[Variant]) -> list[str]:
    """`set` outlives the login on an account, so only what is needed.

    No `iset lock`: a fresh list of seeks after each game takes another `iset`. A computer account
    gets a variant only after an `iset` of its own.
    """
    switches = (*_IVARIABLES, *(_short_name(variant) for variant in variants if variant.fics))
    turned_on = (f"$iset {name} 1" for name in switches)
    return ["$set style 12", "$set interface Knights", *turned_on, FRESH_SEEKS]


def seek(wish: Wish, lasker: bool) -> str:
    return f"$seek {_terms(wish, lasker)}"


def not_played(variant: Variant) -> str:
    """To a Knights server, which takes it that a Knights client plays them all."""
    return f"$iset {variant.name} 0"


def shown_name(shown: str) -> str:
    return f"$name {quote(shown)}"


def tournament(action: str, title: str, *words: str) -> str:
    """Escaped as in a URL, so that the title may hold spaces, and a word any letter."""
    escaped = [quote(title), *(quote(word, safe="/ ") for word in words)]
    return typed(f"$tournament {action} {' '.join(escaped)}")


def room(title: str, wish: Wish, odds: tuple[int, int] | None, fen: str) -> str:
    """`odds` are the other player's minutes and increment."""
    color = "either" if wish.color is None else chess.COLOR_NAMES[wish.color]
    words = [wish.minutes, wish.increment, *(odds or ()), color, wish.variant.name]
    return typed(f"room {title}: {' '.join(map(str, words))}{f' fen {fen}' if fen else ''}")


def play(index: int) -> str:
    return f"$play {index}"


def challenge(name: str, wish: Wish | None, lasker: bool) -> str:
    """Without a wish, it resumes the stored game with that player."""
    return f"$match {_handle(name)}" + (f" {_terms(wish, lasker)}" if wish else "")


def offer(kind: str, plies: int = 0) -> str:
    return f"${kind} {plies}" if plies else f"${kind}"


def answer_by_number(answer: Reply, index: int) -> str:
    return f"${answer} {index}"


def answer_in_words(answer: Reply, kind: str, name: str, pendinfo: bool) -> str:
    """Never the offer's own command: that would make a new offer if this one had just gone."""
    if kind == "match":
        return f"${answer} {name}"
    return f"${answer} t {kind}" if pendinfo else f"${answer} {kind}"


def may_refuse(kind: str, error: str) -> bool:
    """Replies are not numbered, so only its words tie an error to our offer of this kind."""
    if error.endswith(": Command not found."):
        return error.startswith(f"{kind}:")
    return kind == "rematch" or kind in error or bool(_ABOUT_OFFERS.search(error))


def plies_asked(command: str) -> int | None:
    """The count, if `command` asks for a takeback. Capablanca's reply does not repeat it."""
    found = _TAKEBACK.fullmatch(command)
    return int(found[1] or 1) if found else None


def move(board: chess.Board, played: chess.Move) -> str:
    if board.is_castling(played):
        return "o-o" if board.is_kingside_castling(played) else "o-o-o"
    text = played.uci()
    return f"{text[:4]}={text[4]}" if played.promotion else text


def more_time(seconds: int) -> str:
    if not 0 < seconds <= MOST_EXTRA_TIME:
        words = _("extra time must be between 1 and {most} seconds")
        raise UsageError(words.format(most=MOST_EXTRA_TIME))
    return f"$moretime {seconds}"


def moves(game: int) -> str:
    return f"$moves {game}"


def history(name: str) -> str:
    return f"$history {_handle(name)}"


def past_moves(name: str, number: int) -> str:
    """Of that game in the player's history."""
    return f"$smoves {_handle(name)} {number}"


def refresh(game: int) -> str:
    return f"$refresh {game}"


def observe(game: int | str) -> str:
    """By its number, or by one of its players."""
    return f"$observe {game if isinstance(game, int) else _handle(game)}"


def unobserve(game: int) -> str:
    return f"$unobserve {game}"


def channel(number: int, listen: bool) -> str:
    return f"{'+' if listen else '-'}channel {number}"


def chat(voice: Voice, to: str | int | None, text: str) -> str:
    """`to` is a handle for a tell, a number for a channel or one of several games, or None."""
    said = spoken(text)
    if len(said) > LONGEST_CHAT:
        words = _("a message may have {most} characters; this has {count}")
        raise UsageError(words.format(most=LONGEST_CHAT, count=len(said)))
    if to is None:
        return f"${voice} {said}"
    if isinstance(to, str):
        return f"$tell {_handle(to)} {said}"
    return f"$tell {to} {said}" if voice is Voice.CHANNEL else f"$x{voice} {to} {said}"


def spoken(text: str) -> str:
    """As others will read it. A semicolon starts a second command, even inside a tell."""
    return _ascii(text).replace(";", ",")


def typed(line: str) -> str:
    """A line from the console. It may well be chat, so it too stays one command."""
    if holds_password(line):
        if not is_sendable(line):
            raise UsageError(_("a password on this kind of server must be printable ASCII"))
        command = "$" + line.strip().lstrip("$")
    else:
        command = _ascii(line) if line.startswith("alias ") else spoken(line)
    if len(command) > LONGEST_COMMAND:
        raise UsageError(_("a command may have {most} characters").format(most=LONGEST_COMMAND))
    return command


def verb(line: str) -> str:
    return line.strip().lstrip("$").partition(" ")[0].lower()


def leaves(line: str) -> bool:
    word = verb(line)
    return len(word) >= 3 and any(command.startswith(word) for command in _LEAVING)


def holds_password(line: str) -> bool:
    word = verb(line)
    return len(word) >= 4 and any(command.startswith(word) for command in _WITH_PASSWORD)


def new_password(lines: Sequence[str], handle: str, old: str) -> str:
    """From the last of these `register` and `password` lines that can have set that player's."""
    for line in reversed(lines):
        *before, password = line.split()[1:] or [""]
        if "register".startswith(verb(line)):
            fits = [name.lower() for name in before] in ([], [handle.lower()])
        else:
            fits = before == [old]
        if fits and password:
            return password
    return ""


def is_sendable(text: str) -> bool:
    return text.isascii() and text.isprintable() and len(text) <= LONGEST_COMMAND


def _terms(wish: Wish, lasker: bool) -> str:
    if not (0 <= wish.minutes <= MOST_TIME and 0 <= wish.increment <= MOST_TIME):
        limit = _("minutes and increment must be between 0 and {most}")
        raise UsageError(limit.format(most=MOST_TIME))
    words = [str(wish.minutes), str(wish.increment), "rated" if wish.rated else "unrated"]
    if wish.color is not None:
        words.append(chess.COLOR_NAMES[wish.color])
    if category := wish.variant.fics:  # Capablanca's `wild fr` is not shuffled, but its `fr` is.
        words.append(_short_name(wish.variant) if lasker else category.replace("/", " "))
    elif wish.variant is not STANDARD:
        words.append(wish.variant.name)
    return " ".join(words)


def _short_name(variant: Variant) -> str:
    return variant.fics.rpartition("/")[2]


def _handle(name: str) -> str:
    if not re.fullmatch(NAME, name, re.ASCII):  # Whoever can talk to us can be answered.
        raise UsageError(_("{name} is not a player's name").format(name=repr(name)))
    return name


def _ascii(text: str) -> str:
    """One line of printable ASCII, which is all that servers take. Letters lose their accents."""
    plain = printable(text).translate(str.maketrans("‘’“”–—", "''\"\"--"))
    letters = (c for c in unicodedata.normalize("NFKD", plain) if not unicodedata.combining(c))
    return "".join(letters).encode("ascii", "replace").decode().strip()
