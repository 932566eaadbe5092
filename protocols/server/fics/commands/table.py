"""The table of commands, and how a line finds its own."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TypeAlias
from urllib.parse import unquote

from knights.lobby.names import Refusal
from knights.lobby.server_game import ServerGame
from knights.lobby.talk_rules import NOT_IN_PLAY
from protocols.fics.wire.messages import Message
from protocols.fics.wire.write_frames import Code
from protocols.server.fics.person import Person

Reply: TypeAlias = Sequence[Message | str] | None
Serve: TypeAlias = Callable[[Person, str], Reply]

MOVE = re.compile(
    r"(?:[o0]-?[o0](?:-?[o0])?|(?:[kqrbnp]/?)?[a-h]?[1-8]?[-x@]?[a-h][1-8](?:=?[kqrbn])?)[+#]?",
    re.IGNORECASE,
)
_SHORT = {"t": "tell", "o": "observe", "ki": "kibitz", "exit": "quit", "?": "help"}
_SHORTEST_PREFIX = 3


class Misuse(Refusal):
    """A refusal that block mode gives a code of its own."""

    def __init__(self, text: str, code: Code = Code.BAD_PARAMETERS) -> None:
        super().__init__(text)
        self.code = code


@dataclass(frozen=True)
class Command:
    name: str
    usage: str
    code: int  # In block mode. Clients choose by it which replies to look for.
    serve: Serve

    @property
    def help(self) -> str:
        return " ".join((self.serve.__doc__ or "").split())


COMMANDS: dict[str, Command] = {}


def command(usage: str, code: int = Code.NONE) -> Callable[[Serve], Serve]:
    """The first word of `usage` is the command's name, and the docstring is its help."""

    def add(serve: Serve) -> Serve:
        name = usage.split()[0]
        COMMANDS[name] = Command(name, usage, code, serve)
        return serve

    return add


def find(text: str) -> tuple[Command, str]:
    """The command that a line asks for, and its arguments."""
    if MOVE.fullmatch(text):
        return COMMANDS["move"], text
    text = text.replace("\t", " ")
    if not (text.isascii() and text.isprintable()):
        raise Misuse("Your message contains some unprintable character(s).", Code.BAD_COMMAND)
    word, _, arguments = text.partition(" ")
    return named(word) if word else Command("", "", Code.NONE, lambda *_: None), arguments.strip()


def named(word: str) -> Command:
    name = _SHORT.get(word.lower(), word.lower())
    if name in COMMANDS:
        return COMMANDS[name]
    fitting = [each for each in COMMANDS if len(name) >= _SHORTEST_PREFIX and each.startswith(name)]
    if len(fitting) > 1:
        raise Misuse(f"Ambiguous command. Matches: {' '.join(sorted(fitting))}", Code.AMBIGUOUS)
    if not fitting:
        raise Misuse(f"{echo(word)}: Command not found.", Code.BAD_COMMAND)
    return COMMANDS[fitting[0]]


def echo(text: str) -> str:
    """A client's own words, in a form that it will not take for the server's."""
    return re.sub(r"[^\w+=-]", "?", text[:40])


def usage(name: str) -> Misuse:
    return Misuse(f"Usage: {COMMANDS[name].usage}")


def number(text: str) -> int | None:
    return int(text) if text.isdigit() and len(text) < 10 else None


def own_game(person: Person) -> ServerGame:
    if person.server_game is None:
        person.session.take_seat()
    if person.server_game is None:
        raise Misuse("You are not playing a game.", Code.NOT_PLAYING)
    return person.server_game


def any_game(person: Person, text: str) -> ServerGame:
    """The game with this number or player; without either, the person's own or observed one."""
    server_game = _game_called(person, text)
    if not person.lobby.talk.may_watch(person, server_game):
        raise Refusal(NOT_IN_PLAY)
    return server_game


def _game_called(person: Person, text: str) -> ServerGame:
    if not text:
        return (
            person.server_game or max(person.watching, key=_start, default=None) or own_game(person)
        )
    if (wanted := number(text)) is not None:
        if wanted not in person.lobby.games.by_number:
            raise Refusal("There is no such game.")
        return person.lobby.games.by_number[wanted]
    player = person.lobby.roster.find(echo(text))
    if player.server_game is None:
        raise Refusal(f"{player.handle} is not playing a game.")
    return player.server_game


def _start(server_game: ServerGame) -> float:
    return server_game.started.timestamp()


def unescaped(text: str) -> str:
    """A line is ASCII, so other letters come as in a URL: `Zo%C3%AB`."""
    return unquote(text)
