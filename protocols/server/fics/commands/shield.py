"""What cannot be looked up during a tournament or rated game: a handle can spell out a move."""

from knights.lobby.names import Refusal
from knights.lobby.talk_rules import NOT_IN_PLAY
from protocols.server.fics.commands.table import Command
from protocols.server.fics.person import Person

_ABOUT_EVERYBODY = frozenset({"allobservers", "games", "sought", "who"})
_ABOUT_SOMEBODY = frozenset({"finger", "history", "oldmoves", "smoves"})


def check_lookup(person: Person, command: Command, arguments: str) -> None:
    name = command.name
    if name not in _ABOUT_EVERYBODY and not (name in _ABOUT_SOMEBODY and arguments):
        return
    if game := person.lobby.talk.confining(person):
        subject = arguments.partition(" ")[0].lower()
        if name in _ABOUT_EVERYBODY or subject not in map(str.lower, game.handles):
            raise Refusal(NOT_IN_PLAY)
