"""Finding a game: seeks, challenges and rooms."""

import random
import re

from chess import COLORS, WHITE

from knights.lobby.conditions import Conditions
from knights.lobby.names import Refusal
from protocols.fics.wire import messages as m
from protocols.fics.wire.write import sought_row
from protocols.server.fics import views
from protocols.server.fics.commands.table import Misuse, Reply, command, echo, number, usage
from protocols.server.fics.commands.wishes import read_request
from protocols.server.fics.person import Person


@command("seek [MINUTES [INCREMENT]] [rated] [white|black] [VARIANT] [manual] [LOW-HIGH]", 155)
def _seek(person: Person, text: str) -> Reply:
    """Advertise for a game. 0 0 is a game without a clock."""
    wish, seeks = read_request(person, text), person.lobby.seeks
    if wish.conditions.odds or wish.conditions.fen:
        raise Misuse("You cannot seek time odds or a position; use a room.")
    person.lobby.games.check_free(person)
    found = (
        None if wish.manual else seeks.matching(person, wish.conditions, wish.color, wish.ratings)
    )
    if found:
        seeks.answer(person, found, wish.color)
        return [*wish.remarks, f"Your seek matches one already posted by {found.player.handle}."]
    posted = seeks.post(person, wish.conditions, wish.color, wish.manual, wish.ratings)
    return [*wish.remarks, m.SeekPosted(posted.number)]


@command("unseek [NUMBER]", 156)
def _unseek(person: Person, text: str) -> Reply:
    """Remove your seeks, or one of them."""
    index = number(text)
    if text and index is None:
        raise usage("unseek")
    if not person.lobby.seeks.withdraw(person, index):
        raise Refusal("That seek is not available." if text else "You have no active seeks.")
    return [m.OwnSeeksRemoved(index)]


@command("sought", 157)
def _sought(person: Person, text: str) -> Reply:
    """List the seeks."""
    rows = [sought_row(views.seek(seek)) for seek in person.lobby.seeks.posted.values()]
    return [*rows, m.SoughtEnd(len(rows))]


@command("play NUMBER | NAME", 158)
def _play(person: Person, text: str) -> None:
    """Answer a seek."""
    seeks = person.lobby.seeks
    for seek in seeks.posted.values():
        if text.lower() in (str(seek.number), seek.player.handle.lower()):
            seeks.answer(person, seek)
            return
    raise Refusal("That seek is not available.")


@command("match NAME [MINUTES [INCREMENT]] [rated] [white|black] [VARIANT]", 73)
def _match(person: Person, text: str) -> Reply:
    """Challenge a player. If you two have an adjourned game, this asks to resume it."""
    name, _, rest = text.partition(" ")
    if not name:
        raise usage("match")
    opponent, wish = person.lobby.roster.find(echo(name)), read_request(person, rest)
    if wish.conditions.odds or wish.conditions.fen:  # A challenge's line cannot show them.
        raise Misuse("You cannot challenge with time odds or a position; use a room.")
    if not opponent.registered:
        wish.make_casual()
    person.lobby.challenges.issue(person, opponent, wish.conditions, wish.color)
    return wish.remarks


@command("rematch", 102)
def _rematch(person: Person, text: str) -> None:
    """Challenge your last opponent on the same terms, or accept the same from them."""
    person.lobby.rematch(person)


@command("resume [NAME]", 104)
def _resume(person: Person, text: str) -> None:
    """Ask to go on with an adjourned game whose other player is here."""
    lobby = person.lobby
    if lobby.entries.keeping(person) or lobby.games.is_playing(person):
        person.session.settle()
        return
    for adjourned in lobby.records.adjourned(person.handle):
        color = person.color_in(adjourned)
        opponent = None if color is None else lobby.roster.named(adjourned.handles[not color])
        wanted = opponent and text.lower() in ("", opponent.handle.lower())
        if opponent and wanted and opponent.color_in(adjourned) is not None:
            lobby.challenges.issue(person, opponent, Conditions(), None)
            return
    raise Refusal("You cannot resume: no opponent of an adjourned game of yours is here.")


@command("room NAME [MINUTES INCREMENT] | NAME: TERMS")
def _room(person: Person, text: str) -> None:
    """Join a room. Two people in the same room get a game; the first sets the terms, which
    are: [MINUTES INCREMENT [THEIR_MINUTES THEIR_INCREMENT]] [white|black|either] [VARIANT]
    [fen FEN]. Its games are unrated.
    """
    if not text:
        raise usage("room")
    name, colon, terms = text.partition(":")
    if not colon and (timed := re.fullmatch(r"(.+) (\d{1,9}[ +]\d{1,9})", text)):
        name, terms = timed.groups()
    wish = read_request(person, terms)
    wish.make_casual()  # The newcomer is not asked.
    unchosen = random.choice(COLORS) if "either" in terms.lower() else WHITE
    person.session.take_seat()
    person.lobby.rooms.join(
        person, name, wish.conditions, unchosen if wish.color is None else wish.color
    )


@command("watch ROOM")
def _watch(person: Person, text: str) -> None:
    """Observe every game that is played in a room."""
    if not text:
        raise usage("watch")
    person.lobby.rooms.watch(person, text)


@command("leave")
def _leave(person: Person, text: str) -> None:
    """Leave your room. A guest loses a game by leaving, and an account a rated one."""
    person.session.take_seat()
    if not person.lobby.rooms.room_of(person):
        raise Refusal("You are not in a room.")
    person.lobby.rooms.leave(person)
