"""The `tournament` command."""

import re
from collections.abc import Callable

from knights.game.timecontrol import MINUTES
from knights.game.variant import STANDARD
from knights.lobby.conditions import USUAL_CLOCK
from knights.lobby.direction import Direction
from knights.lobby.names import Refusal, place_name
from knights.lobby.scoresheets import tournament_pgn
from knights.lobby.talk_rules import NOT_IN_PLAY
from knights.tournament.tournament import System, Tournament, TournamentConfig
from protocols.server.fics import views
from protocols.server.fics.commands.table import (
    Misuse,
    Reply,
    command,
    echo,
    number,
    unescaped,
    usage,
)
from protocols.server.fics.commands.wishes import clock_of, variant_called
from protocols.server.fics.person import Person

MOST_LISTED = 30
MOST_GAMES_SENT = 100
MOST_ACTS_SENT = 200
_CREATE = (
    "tournament create NAME [roundrobin | swiss [rounds N]] [MINUTES INCREMENT] [players N]"
    " [VARIANT] [rated] [bots]"
)
_OPTION = re.compile(
    r"\s*(?:(?P<system>round-? ?robin|rr|swiss)|rounds (?P<rounds>\d{1,3})"
    r"|players (?P<players>\d{1,3})"
    r"|(?P<minutes>\d{1,3})[ +](?P<increment>\d{1,3})|(?P<bots>bots)|(?P<rated>rated)|unrated"
    r"|(?P<variant>wild fr|(?!rounds|players)\w*[a-z][\w/-]*))(?!\S)"
)


@command("tournament ACTION [NAME]")
def _tournament(person: Person, text: str) -> Reply:
    """Round robins and Swiss tournaments. For anybody: list, create (which shows its options),
    join, leave, standings, pgn, log. For the director, each after the tournament's name:
    join PLAYER, leave PLAYER, start, cancel, hold [off], next, pause, unpause,
    result ROUND PLAYER SCORE, end, mute PLAYER, unmute PLAYER, announce [TEXT].
    """
    action, *words = text.split() or ["list"]
    if action.lower() in _ORDERS:
        tournament = _named(person, words)
        _ORDERS[action.lower()](person.lobby.direct(person, tournament), words[1:])
        return None
    if action.lower() not in _ACTIONS:
        raise usage("tournament")
    return _ACTIONS[action.lower()](person, words)


def _create(person: Person, words: list[str]) -> None:
    options: dict[str, str] = {}
    variant, rest = STANDARD, " ".join(words[1:]).lower()
    while found := _OPTION.match(rest):
        options |= {name: value for name, value in found.groupdict().items() if value}
        rest = rest[found.end() :]
        if found["variant"]:
            variant = variant_called(found["variant"].removeprefix("wild "))
    if rest or not words:
        raise Misuse(f"Usage: {_CREATE}")
    clock = USUAL_CLOCK
    if "minutes" in options:
        clock = clock_of(int(options["minutes"]), int(options["increment"]))
    is_swiss = options.get("system", "swiss" if "rounds" in options else "") == "swiss"
    plan = TournamentConfig(
        person.handle,
        System.SWISS if is_swiss else System.ROUND_ROBIN,
        clock.notation(MINUTES),
        int(options.get("rounds", 0)),
        int(options.get("players", 0)),
        bots="bots" in options,
        variant=variant.name,
        rated="rated" in options,
    )
    try:
        address = person.session.link.address
        tournament = person.lobby.tournaments.create(unescaped(words[0]), plan, address)
    except Refusal as refusal:  # Clients know a refusal by its first words.
        raise Refusal(f"You cannot create it. {refusal}") from None
    person.variants |= {variant}
    person.lobby.reporter.follow(person, tournament)


def _named(person: Person, words: list[str]) -> Tournament:
    """Without a name: the person's own tournament, or the only one, or the latest."""
    entries = person.lobby.entries
    if words:
        return entries.find(place_name(unescaped(words[0])))
    if own := entries.entered(person):
        return own
    candidates = entries.unfinished() or list(entries.all.values())[-1:]
    if len(candidates) != 1:
        raise Refusal('You must name a tournament. "tournament list" shows them.')
    return candidates[0]


def _readable(person: Person, words: list[str]) -> Tournament:
    tournament = _named(person, words)
    if not person.lobby.talk.hears_of(person, tournament):
        raise Refusal(NOT_IN_PLAY)
    return tournament


def _other(person: Person, words: list[str]) -> str:
    """The player who is named after the tournament, unless that is the person."""
    handle = echo(words[1]) if len(words) > 1 else person.handle
    return "" if handle.lower() == person.handle.lower() else handle


def _join(person: Person, words: list[str]) -> None:
    tournament = _named(person, words)
    if other := _other(person, words):
        person.lobby.direct(person, tournament).enter(other)
    else:
        person.lobby.tournaments.join(person, tournament)


def _leave(person: Person, words: list[str]) -> None:
    tournament = _named(person, words)
    if other := _other(person, words):
        person.lobby.direct(person, tournament).remove(other)
    else:
        person.lobby.tournaments.withdraw(person.handle, tournament)


def _follow(person: Person, words: list[str]) -> None:
    person.lobby.reporter.follow(person, _named(person, words))


def _log(person: Person, words: list[str]) -> Reply:
    acts = person.lobby.records.acts(_readable(person, words), MOST_ACTS_SENT)
    lines = [views.harmless(f"{time} UTC  {act.director} {act.deed}") for time, act in acts]
    return lines or ["The director has done nothing yet."]


def _player(words: list[str]) -> str:
    if len(words) != 1:
        raise Misuse("Usage: tournament mute|unmute NAME PLAYER")
    return echo(words[0])


def _result(direction: Direction, words: list[str]) -> None:
    round = number(words[0]) if len(words) == 3 else None
    if round is None:
        raise Misuse("Usage: tournament result NAME ROUND PLAYER 1-0|0-1|1/2-1/2|0-0")
    direction.correct(round, echo(words[1]), words[2])


def _standings(person: Person, words: list[str]) -> Reply:
    return _readable(person, words).table()


def _pgn(person: Person, words: list[str]) -> None:
    tournament = _readable(person, words)
    if len(tournament.fixtures) > MOST_GAMES_SENT:
        raise Refusal("Sorry, that is too many games to send; the server's operator has the file.")
    games = tournament_pgn(person.lobby.records.store.path, list(tournament.fixtures))
    person.session.wait_for(
        lambda: "".join(games), lambda text: text.splitlines() or ["No game has finished yet."]
    )


def _list(person: Person, words: list[str]) -> Reply:
    tournaments = list(person.lobby.entries.all.values())[-MOST_LISTED:]
    if not all(person.lobby.talk.hears_of(person, each) for each in tournaments):
        raise Refusal(NOT_IN_PLAY)
    return [each.summary() for each in tournaments] or ["There are no tournaments."]


_ACTIONS: dict[str, Callable[[Person, list[str]], Reply]] = {
    "create": _create,
    "join": _join,
    "leave": _leave,
    "follow": _follow,
    "log": _log,
    "standings": _standings,
    "pgn": _pgn,
    "list": _list,
}
_ORDERS: dict[str, Callable[[Direction, list[str]], None]] = {
    "start": lambda it, words: it.start(),
    "cancel": lambda it, words: it.cancel(),
    "hold": lambda it, words: it.hold("off" not in map(str.lower, words)),
    "next": lambda it, words: it.start_round(),
    "pause": lambda it, words: it.pause(True),
    "unpause": lambda it, words: it.pause(False),
    "result": _result,
    "end": lambda it, words: it.end(),
    "mute": lambda it, words: it.mute(_player(words), True),
    "unmute": lambda it, words: it.mute(_player(words), False),
    "announce": lambda it, words: it.announce(unescaped(" ".join(words))),
}
