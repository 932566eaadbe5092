"""Talking."""

from collections.abc import Iterable

from knights.lobby.names import Refusal
from knights.lobby.participant import Participant
from protocols.fics.wire.talk import Chat, Told
from protocols.online.chat import Voice
from protocols.server.fics import views
from protocols.server.fics.commands.table import Reply, any_game, command, echo, usage
from protocols.server.fics.person import Person

LONGEST_MESSAGE = 400


def _speak(
    person: Person,
    voice: Voice,
    text: str,
    listeners: Iterable[Participant],
    game: int | None = None,
) -> None:
    if not text:
        raise usage(voice.value)
    if len(text) > LONGEST_MESSAGE:
        raise Refusal(f"You cannot send more than {LONGEST_MESSAGE} characters.")
    talk = person.lobby.talk
    muting = talk.muting(person)
    people = [listener for listener in listeners if isinstance(listener, Person)]
    open_to = [it for it in people if not any(talk.silences(by, person, it) for by in muting)]
    if muting and not set(open_to) - {person}:
        raise Refusal("You cannot talk there: the director has muted you.")
    chat = Chat(voice, person.handle, views.harmless(text), views.titles(person), game=game)
    for listener in open_to:
        if not talk.shields(listener, person):
            listener.send(chat)


def _tell_one(
    person: Person, voice: Voice, text: str, listener: Participant, game: int | None
) -> Reply:
    if listener.computer:
        raise Refusal(f"You cannot talk to {listener.handle}, which is a program.")
    if person.lobby.talk.shields(listener, person):
        raise Refusal(f"You cannot talk to {listener.handle} during a tournament or rated game.")
    _speak(person, voice, text, [listener], game)
    return [Told(listener.handle)]


@command("tell NAME TEXT", 132)
def _tell(person: Person, text: str) -> Reply:
    """Say something to one person."""
    name, _, words = text.partition(" ")
    if not words:
        raise usage("tell")
    return _tell_one(person, Voice.TELL, words.strip(), person.lobby.roster.find(echo(name)), None)


@command("say TEXT", 107)
def _say(person: Person, text: str) -> Reply:
    """Say something to your opponent, or to your last one."""
    if server_game := person.server_game:
        return _tell_one(
            person, Voice.SAY, text, server_game.opponent_of(person), server_game.number
        )
    if not person.last_game:
        raise Refusal("You cannot say anything: you have had no opponent.")
    return _tell_one(
        person, Voice.SAY, text, person.lobby.roster.find(person.last_game.opponent), None
    )


@command("kibitz TEXT", 62)
def _kibitz(person: Person, text: str) -> Reply:
    """Say something to the players and observers of your game, or of the one you observe."""
    return _comment(person, Voice.KIBITZ, "", text)


@command("xkibitz GAME TEXT", 149)
def _xkibitz(person: Person, text: str) -> Reply:
    """Kibitz in one of the games that you observe."""
    game, _, words = text.partition(" ")
    return _comment(person, Voice.KIBITZ, game, words.strip())


@command("whisper TEXT", 145)
def _whisper(person: Person, text: str) -> Reply:
    """Say something to a game's observers, but not to its players."""
    return _comment(person, Voice.WHISPER, "", text)


def _comment(person: Person, voice: Voice, game: str, text: str) -> Reply:
    server_game = any_game(person, game)
    if person not in server_game.audience:
        raise Refusal("You cannot talk in a game that you neither play nor observe.")
    listeners = server_game.audience if voice is Voice.KIBITZ else {person, *server_game.spectators}
    _speak(person, voice, text, listeners, server_game.number)
    if voice is Voice.KIBITZ and person.lobby.talk.shields(server_game.players[0], person):
        return ["Only spectators hear you during a tournament or rated game."]
    return None


@command("shout TEXT", 110)
def _shout(person: Person, text: str) -> None:
    """Say something to everybody who has not turned shouts off with "set shout 0"."""
    people = (each for each in person.lobby.roster.players.values() if isinstance(each, Person))
    _speak(person, Voice.SHOUT, text, (each for each in people if "shout" in each.settings))
