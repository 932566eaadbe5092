"""Whether a typed line is for the lobby, the board or the service."""

from knights.text.language import _
from protocols.online.client import AnyClient
from protocols.online.session import Capability, OnlineSession
from ui.text.console import say
from ui.text.online_boards import OnlineBoards
from ui.text.online_words import lobby_help, obey
from ui.text.words import english_word, help_text
from ui.wording import online as wording


def handle_line(line: str, client: AnyClient, boards: OnlineBoards) -> None:
    if not line:
        return
    first, *others = line.lower().split()
    word = english_word(first)
    rest, has_console = " ".join(others), Capability.CONSOLE in client.capabilities
    if word == "help" and not rest:
        say(help_text())
        say(_server_help() if has_console else lobby_help())
    elif word in ("fen", "board"):
        boards.show(word, rest)
    elif _in_lobby(word, rest, client, boards.takes_answers) or boards.handle(line):
        return
    elif has_console:
        client.session.command(line)
    else:
        obey(line, client.session, boards.game, boards.turn_to)


def _in_lobby(word: str, rest: str, client: AnyClient, playing: bool) -> bool:
    session = client.session
    answers = {
        "accept": session.accept,
        "decline": session.decline,
        "withdraw": session.withdraw,
    }
    if word == "seeks" and not rest and Capability.SEEK_LIST in client.capabilities:
        _list_seeks(session)
    elif word == "play" and (
        seeks := [seek for seek in session.lobby.seeks.values() if str(seek.id) == rest]
    ):
        session.play(seeks[0])
    elif word == "resume" and not playing and (rest or session.lobby.stored):
        session.resume(rest or session.lobby.stored[0])
    elif word in answers and not rest and not playing:
        incoming = word != "withdraw"
        standing = [c for c in session.challenges if c.incoming == incoming and not c.answered]
        if not standing:
            return False
        answers[word](standing[-1])
    else:
        return False
    return True


def _list_seeks(session: OnlineSession) -> None:
    playable = [seek for seek in session.lobby.seeks.values() if seek.terms.variant]
    for seek in playable:
        who = wording.player_in_words(seek.name, seek.rating)
        say(f"{seek.id:>4}  {who:<25} {wording.terms_in_words(seek.terms)}")
    if playable:
        say(_("Type play and a number to answer one."))
    else:
        say(_("Nobody is seeking a game."))


def _server_help() -> str:
    return _(
        "On the server:\n"
        "  seeks, play N     list the seeks; answer one\n"
        "  seek 5 3, unseek  post a seek; withdraw it\n"
        "  match NAME 5 3    challenge a player; "
        "accept, decline and withdraw work on challenges too\n"
        "  resume [NAME]     go on with an adjourned game\n"
        "  games, observe N, unobserve N, board N   list, watch and show games\n"
        "  tell NAME TEXT, say TEXT, moretime 15, flag\n"
        "Any other line goes to the server too, as does `help TOPIC`."
    )
