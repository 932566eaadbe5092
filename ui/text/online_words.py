"""The lobby's words, on a service that has no console to pass them to."""

import re
from collections.abc import Callable
from dataclasses import replace

import chess

from knights.game.variant import find_variant
from knights.text.errors import UsageError
from knights.text.language import _
from protocols.online.game import OnlineGame
from protocols.online.lobby import Id, Wish
from protocols.online.session import OnlineSession
from ui.text.console import say
from ui.wording.online import own_game_in_words, player_in_words, turn_of_own_game

_CLOCK = re.compile(r"(\d{1,4}(?:\.\d{1,2})?)(?:[+ ](\d{1,4}))?(?: |\Z)", re.ASCII)
_DAYS = re.compile(r"(\d{1,3}) ?d(?:ays?)?(?: |\Z)", re.ASCII)
_COLORS = {"white": chess.WHITE, "black": chess.BLACK}
USUAL_EXTRA_SECONDS = 15


def lobby_help() -> str:
    return _(
        "In the lobby:\n"
        "  seek 10 5, unseek   post a seek; withdraw it\n"
        "  match NAME 5 3      challenge a player; "
        "accept, decline and withdraw work on challenges too\n"
        "  ai LEVEL 5 3        play the site's computer\n"
        "    In place of the clock: 3 days. After it: rated, white, black, a variant.\n"
        "  games, open ID      list your games in progress; turn to one\n"
        "In a game:\n"
        "  say TEXT, moretime 15\n"
        "  claim, claim draw   against a player who has left"
    )


def read_wish(text: str, usual: Wish) -> Wish:
    wish, text = usual, " ".join(text.lower().split())
    if found := _DAYS.match(text):
        wish = replace(wish, days=int(found[1]))
    elif found := _CLOCK.match(text):
        wish = replace(wish, minutes=float(found[1]), increment=int(found[2] or 0))
    others = []
    for word in text[found.end() if found else 0 :].split():
        if word in _COLORS:
            wish = replace(wish, color=_COLORS[word])
        elif word in ("rated", "unrated", "casual"):
            wish = replace(wish, rated=word == "rated")
        else:
            others.append(word)
    variant = find_variant(" ".join(others)) if others else wish.variant
    if variant is None:
        words = _("{words} is no clock, colour or variant")
        raise UsageError(words.format(words=repr(" ".join(others)[:40])))
    return replace(wish, variant=variant)


def obey(
    line: str, session: OnlineSession, game: OnlineGame | None, turn_to: Callable[[Id], None]
) -> None:
    """`game` is the one that moves go to. Raises `UsageError`."""
    word, rest = _first_word(line)
    word = word.lower()
    whom, terms = _first_word(rest)
    if word == "seek":
        wish = read_wish(rest, session.usual_wish)
        session.seek(wish)
        if not wish.days:  # Only the website can remove that kind, as the session says.
            say(_("You are seeking a game. Type unseek to stop."))
    elif word == "unseek":
        session.unseek()
    elif word in ("match", "challenge") and whom:
        session.challenge(whom, read_wish(terms, session.usual_wish))
    elif word == "ai" and _is_number(whom):
        session.play_computer(int(whom), read_wish(terms, session.usual_wish))
    elif word == "games":
        list_own_games(session)
    elif word == "open" and whom:
        turn_to(whom)
    elif word in ("say", "moretime", "claim"):
        _in_game(word, rest, session, game)
    else:
        raise UsageError(_("Knights cannot do that now. Type help"))


def list_own_games(session: OnlineSession) -> None:
    for game in session.lobby.ours.values():
        who, turn = (
            player_in_words(game.opponent, game.rating),
            turn_of_own_game(game, session.games),
        )
        say(f"{game.id}  {who:<28} {own_game_in_words(game):<30} {turn}")
    if session.lobby.ours:
        say(_("Type open and an id to turn to a game."))
    else:
        say(_("You have no game in progress."))


def _in_game(word: str, rest: str, session: OnlineSession, game: OnlineGame | None) -> None:
    if game is None or not (game.live or word == "say"):
        raise UsageError(_("You have no game open"))
    if word == "say" and rest:
        if said := session.say(game, rest):
            say(f"{session.handle}: {said}")
    elif word == "moretime" and (not rest or _is_number(rest)):
        session.give_time(game, int(rest or USUAL_EXTRA_SECONDS))
    elif word == "claim" and rest.lower() in ("", "win", "victory", "draw"):
        session.claim(game, win=rest.lower() != "draw")
    else:
        raise UsageError(_("Knights cannot do that now. Type help"))


def _first_word(text: str) -> tuple[str, str]:
    first, *rest = text.split(maxsplit=1) or [""]
    return first, "".join(rest)


def _is_number(text: str) -> bool:
    return text.isdecimal() and len(text) < 5
