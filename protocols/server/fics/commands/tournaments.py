"""The `tournament` command."""

import re
from collections.abc import Callable

from knights.game.timecontrol import MINUTES
from knights.lobby.conditions import USUAL_CLOCK
from knights.lobby.names import Refusal, place_name
from knights.lobby.scoresheets import tournament_pgn
from knights.tournament.tournament import System, Tournament, TournamentConfig
from protocols.server.fics.commands.finding import clock_of
from protocols.server.fics.commands.table import Misuse, Reply, command, echo, usage
from protocols.server.fics.person import Person

MOST_LISTED = 30
MOST_GAMES_SENT = 100
_CREATE = (
    "tournament create NAME [roundrobin | swiss [rounds N]] [MINUTES INCREMENT] [players N] [bots]"
)
_OPTION = re.compile(
    r"\s*(?:(?P<system>round-? ?robin|rr|swiss)|rounds (?P<rounds>\d{1,3})"
    r"|players (?P<players>\d{1,3})"
    r"|(?P<minutes>\d{1,3})[ +](?P<increment>\d{1,3})|(?P<bots>bots))\b"
)


@command("tournament create|join|leave|start|cancel|standings|pgn|list [NAME]")
def _tournament(person: Person, text: str) -> Reply:
    """Round robins and Swiss tournaments. "tournament create" shows the options. The creator
    starts it, can enter a bot or a house engine with "tournament join NAME PLAYER", and can take
    an absent player out with "tournament leave NAME PLAYER".
    """
    action, *words = text.split() or ["list"]
    if action.lower() not in _ACTIONS:
        raise usage("tournament")
    return _ACTIONS[action.lower()](person, words)


def _create(person: Person, words: list[str]) -> Reply:
    options: dict[str, str] = {}
    rest = " ".join(words[1:]).lower()
    while found := _OPTION.match(rest):
        options |= {name: value for name, value in found.groupdict().items() if value}
        rest = rest[found.end() :]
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
    )
    tournament = person.lobby.tournaments.create(words[0], plan)
    return [tournament.summary(), f'To enter, type "tournament join {tournament.name}".']


def _named(person: Person, words: list[str]) -> Tournament:
    """Without a name: the person's own tournament, or the only one, or the latest."""
    entries = person.lobby.entries
    if words:
        return entries.find(place_name(words[0]))
    if own := entries.entered(person):
        return own
    candidates = entries.unfinished() or list(entries.all.values())[-1:]
    if len(candidates) != 1:
        raise Refusal('You must name a tournament. "tournament list" shows them.')
    return candidates[0]


def _join(person: Person, words: list[str]) -> None:
    tournament, tournaments = _named(person, words), person.lobby.tournaments
    player = person.lobby.roster.find(echo(words[1])) if len(words) > 1 else person
    if player is not person:
        tournaments.check_organiser(person, tournament)
        if not player.computer:
            raise Refusal("You cannot enter another person; people join for themselves.")
    tournaments.join(player, tournament)


def _leave(person: Person, words: list[str]) -> None:
    tournament = _named(person, words)
    handle = echo(words[1]) if len(words) > 1 else person.handle
    if handle.lower() == person.handle.lower():
        person.lobby.tournaments.withdraw(handle, tournament)
    else:
        person.lobby.tournaments.check_organiser(person, tournament)
        person.lobby.tournaments.expel(handle, tournament)


def _start(person: Person, words: list[str]) -> None:
    tournament = _named(person, words)
    person.lobby.tournaments.check_organiser(person, tournament)
    person.lobby.tournaments.start(tournament)


def _cancel(person: Person, words: list[str]) -> None:
    tournament = _named(person, words)
    person.lobby.tournaments.check_organiser(person, tournament)
    person.lobby.tournaments.cancel(tournament)


def _standings(person: Person, words: list[str]) -> Reply:
    return _named(person, words).table()


def _pgn(person: Person, words: list[str]) -> None:
    tournament = _named(person, words)
    if len(tournament.fixtures) > MOST_GAMES_SENT:
        raise Refusal("Sorry, that is too many games to send; the server's operator has the file.")
    games = tournament_pgn(person.lobby.records.store.path, list(tournament.fixtures))
    person.session.wait_for(
        lambda: "".join(games), lambda text: text.splitlines() or ["No game has finished yet."]
    )


def _list(person: Person, words: list[str]) -> Reply:
    tournaments = list(person.lobby.entries.all.values())[-MOST_LISTED:]
    return [each.summary() for each in tournaments] or ["There are no tournaments."]


_ACTIONS: dict[str, Callable[[Person, list[str]], Reply]] = {
    "create": _create,
    "join": _join,
    "leave": _leave,
    "start": _start,
    "cancel": _cancel,
    "standings": _standings,
    "pgn": _pgn,
    "list": _list,
}
