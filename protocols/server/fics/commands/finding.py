"""Finding a game: seeks, challenges and rooms."""

import re
from dataclasses import dataclass

from chess import BLACK, WHITE, Color

from knights.game.timecontrol import MINUTES, UNTIMED, TimeControl
from knights.game.variant import STANDARD, find_variant
from knights.lobby.conditions import USUAL_CLOCK, Conditions
from knights.lobby.names import Refusal
from protocols.fics.wire import messages as m
from protocols.fics.wire.write import sought_row
from protocols.server.fics import views
from protocols.server.fics.commands.table import Misuse, Reply, command, echo, number, usage
from protocols.server.fics.person import Person

LONGEST_CLOCK = 999
_COLORS = {"w": WHITE, "white": WHITE, "b": BLACK, "black": BLACK}
# Nobody has a rating here, so a formula or a range of ratings (matched below) excludes nobody.
_WITHOUT_EFFECT = frozenset({
    "u", "unrated", "r", "rated", "a", "auto", "f", "formula",
    "chess", "blitz", "standard", "lightning",
})  # fmt: skip


@dataclass
class GameRequest:
    conditions: Conditions
    color: Color | None
    manual: bool
    remarks: list[str]


def clock_of(minutes: int, increment: int) -> TimeControl:
    """As on FICS: `0 0` is no clock, and other games of no minutes start with ten seconds."""
    if max(minutes, increment) > LONGEST_CLOCK:
        raise Misuse(f"You cannot have more than {LONGEST_CLOCK} minutes or seconds.")
    if not minutes and not increment:
        return UNTIMED
    return TimeControl.of(minutes * MINUTES or 10.0, increment)


def _read_wish(text: str) -> GameRequest:
    words = re.sub(r"wild +fr|(\d)\+(?=\d)", lambda it: f"{it[1] or 'fr'} ", text.lower()).split()
    times = [value for word in words if (value := number(word)) is not None]
    known = _WITHOUT_EFFECT | _COLORS.keys() | {"m", "manual", "untimed"}
    variant = STANDARD
    for word in words:
        if word in known or re.fullmatch(r"\d{1,9}(-\d{1,9})?", word):
            continue
        named = find_variant(word)
        if named is None:
            raise Misuse(f'No such category here: {echo(word)}. There are chess and "wild fr".')
        variant = named
    if len(times) > 2:
        raise Misuse("You cannot give time odds here; give minutes and an increment.")
    clock = clock_of(*[*times, 0][:2]) if times else UNTIMED if "untimed" in words else USUAL_CLOCK
    return GameRequest(
        Conditions(clock, variant),
        next((_COLORS[word] for word in words if word in _COLORS), None),
        manual="m" in words or "manual" in words,
        remarks=["Games here are unrated."] if "r" in words or "rated" in words else [],
    )


@command("seek [MINUTES [INCREMENT]] [white|black] [wild fr] [manual]", 155)
def _seek(person: Person, text: str) -> Reply:
    """Advertise for a game. 0 0 is a game without a clock."""
    wish, seeks = _read_wish(text), person.lobby.seeks
    person.lobby.games.check_free(person)
    found = None if wish.manual else seeks.matching(person, wish.conditions, wish.color)
    if found:
        seeks.answer(person, found, wish.color)
        return [*wish.remarks, f"Your seek matches one already posted by {found.player.handle}."]
    posted = seeks.post(person, wish.conditions, wish.color, wish.manual)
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


@command("match NAME [MINUTES [INCREMENT]] [white|black] [wild fr]", 73)
def _match(person: Person, text: str) -> Reply:
    """Challenge a player. If you two have an adjourned game, this asks to resume it."""
    name, _, rest = text.partition(" ")
    if not name:
        raise usage("match")
    opponent, wish = person.lobby.roster.find(echo(name)), _read_wish(rest)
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


@command("room NAME [MINUTES INCREMENT]")
def _room(person: Person, text: str) -> None:
    """Join a room. Two people in the same room get a game; the first sets the clock."""
    if not text:
        raise usage("room")
    conditions = Conditions()
    if timed := re.fullmatch(r"(.+) (\d{1,9})[ +](\d{1,9})", text):
        text, conditions = timed[1], Conditions(clock_of(int(timed[2]), int(timed[3])))
    person.session.take_seat()
    person.lobby.rooms.join(person, text, conditions)


@command("watch ROOM")
def _watch(person: Person, text: str) -> None:
    """Observe every game that is played in a room."""
    if not text:
        raise usage("watch")
    person.lobby.rooms.watch(person, text)


@command("leave")
def _leave(person: Person, text: str) -> None:
    """Leave your room. In a game, an account adjourns by leaving and a guest loses."""
    person.session.take_seat()
    if not person.lobby.rooms.room_of(person):
        raise Refusal("You are not in a room.")
    person.lobby.rooms.leave(person)
