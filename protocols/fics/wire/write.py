"""Turns a message into the line that a server sends: the reverse of `read.read_line`."""

import json
from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import Any

import msgspec

from knights.game.timecontrol import SECONDS
from protocols.fics.wire import extensions, listing, login, talk
from protocols.fics.wire import messages as m
from protocols.fics.wire.write_board import board_line, duration
from protocols.online.chat import Voice

_COLOR_LETTERS = {None: "?", True: "W", False: "B"}
_COLOR_MARKS = {None: "", True: " [white]", False: " [black]"}
_LETTERS = {
    "blitz": "b", "lightning": "l", "standard": "s", "untimed": "u", "wild/fr": "w",
    "crazyhouse": "z", "atomic": "x",
}  # fmt: skip
_VERBS = {
    Voice.TELL: "tells you",
    Voice.SAY: "says",
    Voice.KIBITZ: "kibitzes",
    Voice.WHISPER: "whispers",
    Voice.SHOUT: "shouts",
}
_OFFERS_TO_PLAYER = {
    "draw": "offers you a draw.",
    "takeback": "would like to take back {plies} half move(s).",
    "abort": 'would like to abort the game; type "abort" to accept.',
    "adjourn": 'would like to adjourn the game; type "adjourn" to accept.',
}
_OFFERS_TO_OBSERVER = {
    "draw": "offers a draw.",
    "takeback": "requests to take back {plies} half move(s).",
}


def write_line(message: m.Message, milliseconds: bool = True) -> str:
    """Without its line end. `milliseconds` is the receiver's `ms` setting."""
    if isinstance(message, m.Style12):
        return board_line(message, milliseconds)
    if isinstance(message, listing.ListRow):
        return _list_row(message, milliseconds)
    return _WRITERS[type(message)](message)


def seeking_line(seek: m.SeekNotice) -> str:
    """A seek, for a client without `seekinfo`."""
    terms = seek.terms
    return (
        f"{_seeker(seek)} ({_rating(seek.rating)}) seeking {terms.minutes} {terms.increment}"
        f" {_rated(terms.rated)} {terms.category}{_COLOR_MARKS[seek.color]}"
        f'{" m" if seek.manual else ""} ("play {seek.index}" to respond)'
    )


def sought_row(seek: m.SeekNotice) -> str:
    terms = seek.terms
    return (
        f"{seek.index:3} {_rating(seek.rating)} {_seeker(seek):17} {terms.minutes:3}"
        f" {terms.increment:3} {_rated(terms.rated):7} {terms.category:9}"
        f"{_COLOR_MARKS[seek.color]:8} {seek.min_rating:5}-{seek.max_rating}"
        f"{' m' if seek.manual else ''}"
    )


def games_row(row: m.GamesRow, progress: str) -> str:
    """`progress` is the clocks, the material and the move."""
    players = row.pairing
    return (
        f"{row.game:3} {_rating(players.first_rating)} {players.first:11}"
        f" {_rating(players.second_rating)} {players.second:10} {_brackets(players.terms)}"
        f" {progress}"
    )


def stored_row(number: int, row: m.StoredRow, category: str, progress: str) -> str:
    """`progress` is the material, the move, the opening and the date."""
    terms = m.ServerTerms(False, category, row.minutes, row.increment)
    return (
        f"{number:2}: {_COLOR_LETTERS[row.color]} {row.opponent:15} {'Y' if row.online else 'N'}"
        f" {_brackets(terms, gap=' ')} {progress}"
    )


def history_row(
    number: int,
    sign: str,
    color: bool,
    opponent: str,
    terms: m.ServerTerms,
    rest: str,
    ratings: Sequence[int | None] = (None, None),
) -> str:
    """`sign` is +, - or =, `rest` the opening, the ending and the date. Ratings are by colour."""
    own, other = ratings[color] or 0, ratings[not color] or 0
    players = f"{own:4} {_COLOR_LETTERS[color]} {other:4} {opponent:13}"
    return f"{number:2}: {sign} {players} {_brackets(terms)} {rest}"


def _brackets(terms: m.ServerTerms, gap: str = "") -> str:
    kind = _LETTERS.get(terms.category, "n") + _rated(terms.rated)[0]
    return f"[ {kind}{gap}{terms.minutes:3} {terms.increment:3}]"


def _rated(rated: bool) -> str:
    return "rated" if rated else "unrated"


def _rating(rating: int | None) -> str:
    return "----" if rating is None else f"{rating:4}"


def _titles(titles: tuple[str, ...]) -> str:
    return "".join(f"({title})" for title in titles)


def _seeker(seek: m.SeekNotice) -> str:
    return seek.name + ("(C)" if m.TitleBits.COMPUTER in seek.titles else "")


def _players(pairing: m.Pairing) -> str:
    return (
        f"{pairing.first} ({_rating(pairing.first_rating)}){_COLOR_MARKS[pairing.first_color]}"
        f" {pairing.second} ({_rating(pairing.second_rating)}) {_rated(pairing.terms.rated)}"
    )


def _game_terms(pairing: m.Pairing) -> str:
    terms = pairing.terms
    return f"{_players(pairing)} {terms.category} {terms.minutes} {terms.increment}"


def _match_terms(pairing: m.Pairing) -> str:
    terms = pairing.terms
    kind, _, position = terms.category.partition("/")
    text = f"{_players(pairing)} {kind}"
    if kind != "untimed":
        text += f" {terms.minutes} {terms.increment}"
    if position:
        text += f" Loaded from {terms.category}"
    return text + (" (adjourned)" if pairing.adjourned else "")


def _seek(seek: m.SeekNotice) -> str:
    terms = seek.terms
    return (
        f"<{'sn' if seek.own else 's'}> {seek.index} w={seek.name} ti={seek.titles:02x}"
        f" rt={f'{seek.rating} ' if seek.rating else '0P'} t={terms.minutes} i={terms.increment}"
        f" r={_rated(terms.rated)[0]} tp={terms.category} c={_COLOR_LETTERS[seek.color]}"
        f" rr={seek.min_rating}-{seek.max_rating} a={'f' if seek.manual else 't'}"
        f" f={'t' if seek.formula else 'f'}"
    )


def _pending(offer: m.Pending) -> str:
    parameters = _match_terms(offer.pairing) if offer.pairing else offer.plies or "#"
    tag = "pf" if offer.incoming else "pt"
    return f"<{tag}> {offer.index} w={offer.name} t={offer.kind} p={parameters}"


def _in_game(game: int | None, text: str) -> str:
    return text if game is None else f"Game {game}: {text}"


def _offered(offer: m.Offered) -> str:
    forms = _OFFERS_TO_PLAYER if offer.game is None else _OFFERS_TO_OBSERVER
    form = forms.get(offer.kind, "requests to {kind} the game.")
    return _in_game(offer.game, f"{offer.name} {form.format(kind=offer.kind, plies=offer.plies)}")


def _request(kind: str) -> str:
    return "the match offer" if kind == "match" else f"the {kind} request"


def _you_answered(answer: m.YouAnswered) -> str:
    direction = "to" if answer.answer is m.Reply.WITHDRAW else "from"
    return f"You {answer.answer} {_request(answer.kind)} {direction} {answer.name}."


def _game_start(start: m.GameStart) -> str:
    verb = "Continuing" if start.resumed else "Creating"
    return _braced(start, f"{verb} {_rated(start.rated)} {start.category} match.")


def _braced(event: m.GameStart | m.GameEnd, text: str) -> str:
    return f"{{Game {event.game} ({event.white} vs. {event.black}) {text}}}"


def _chat(chat: talk.Chat) -> str:
    speaker = chat.name + _titles(chat.titles)
    if chat.voice in (Voice.KIBITZ, Voice.WHISPER):
        speaker += f"({_rating(chat.rating)})"
    if chat.game is not None:
        speaker += f"[{chat.game}]"
    return f"{speaker} {_VERBS[chat.voice]}: {chat.text}"


def _name_status(status: login.NameStatus) -> str:
    if status.registered:
        return f'"{status.name}" is a registered name.  If it is yours, type the password.'
    return (
        f'"{status.name}" is not a registered name.  You may use this name to play unrated games.'
    )


def _list_row(row: listing.ListRow, milliseconds: bool) -> str:
    halves = [
        f"{san:7} ({duration(seconds or 0.0, milliseconds)})"
        for san, seconds in ((row.white, row.white_time), (row.black, row.black_time))
        if san
    ]
    if not row.white:
        halves.insert(0, "...")
    return f"{row.number:3}.  " + " ".join(f"{half:23}" for half in halves).rstrip()


@lru_cache(maxsize=1024)  # A record goes to many, one after another.
def _club_record(message: extensions.ClubRecord) -> str:
    return "<kn> " + json.dumps(msgspec.to_builtins(message.record), separators=(",", ":"))


def _full_position(full: m.FullPosition) -> str:
    clocks = (control.notation(SECONDS) for control in full.odds)
    return "; ".join((f"<fen> {full.game} {full.fen}", *clocks))


_WRITERS: dict[type[m.Message], Callable[[Any], str]] = {
    m.Text: lambda it: it.text,
    m.Error: lambda it: it.text,
    m.MoveRefused: lambda it: it.text,
    m.SeekNotice: _seek,
    m.SeeksCleared: lambda it: "<sc>",
    m.SeeksRemoved: lambda it: "<sr> " + " ".join(map(str, it.indexes)),
    m.SeekPosted: lambda it: f"Your seek has been posted with index {it.index}.",
    m.OwnSeeksRemoved: lambda it: (
        f"Your seek {it.index} has been removed." if it.index else "Your seeks have been removed."
    ),
    m.SoughtEnd: lambda it: f"{it.count} ad{'' if it.count == 1 else 's'} displayed.",
    m.ChallengeNotice: lambda it: (
        f"{'Challenge' if it.incoming else 'Issuing'}: {_match_terms(it.pairing)}."
    ),
    m.ChallengeGone: lambda it: (
        f"Challenge from {it.name} removed."
        if it.incoming
        else f"Challenge to {it.name} withdrawn."
    ),
    m.Pending: _pending,
    m.PendingRemoved: lambda it: f"<pr> {it.index}",
    m.OfferSent: lambda it: f"{it.kind.capitalize()} request sent.",
    m.Offered: _offered,
    m.Answered: lambda it: _in_game(it.game, f"{it.name} {it.answer}s {_request(it.kind)}."),
    m.YouAnswered: _you_answered,
    m.Creating: lambda it: f"Creating: {_game_terms(it.pairing)}",
    m.GameStart: _game_start,
    m.FullPosition: _full_position,
    m.Holdings: lambda it: f"<b1> game {it.game} white [{it.white}] black [{it.black}]",
    extensions.ClubRecord: _club_record,
    extensions.RatingChange: lambda it: _in_game(
        it.game, f"The rating of {it.name} goes from {it.before} to {it.after}."
    ),
    m.GameEnd: lambda it: f"{_braced(it, it.reason)} {it.result}",
    m.ClockState: lambda it: _in_game(
        it.game, f"Game clock {'paused' if it.paused else 'resumed'}."
    ),
    m.TimeAdded: lambda it: (
        f"Your opponent has added {it.seconds} seconds to your clock."
        if it.mine
        else f"{it.seconds} seconds were added to your opponent's clock."
    ),
    m.Observing: lambda it: f"You are now observing game {it.game}.",
    m.GameHeader: lambda it: _in_game(it.game, _game_terms(it.pairing)),
    m.Unobserving: lambda it: f"Removing game {it.game} from observation list.",
    m.StoredStart: lambda it: f"Stored games for {it.name}:",
    m.NoStoredGames: lambda it: f"{it.name} has no adjourned games.",
    listing.ListStart: lambda it: f"Movelist for game {it.game}:",
    listing.ListPlayers: lambda it: (
        f"{it.white} ({it.white_rating or 'UNR'}) vs. {it.black} ({it.black_rating or 'UNR'})"
        f" --- {it.date}"
    ),
    listing.ListTerms: lambda it: (
        f"{_rated(it.terms.rated).capitalize()} {it.terms.category} match,"
        f" initial time: {it.terms.minutes} minutes, increment: {it.terms.increment} seconds."
    ),
    listing.ListEnd: lambda it: f"      {{{it.reason}}} {it.result}",
    login.LoginPrompt: lambda it: "login: ",
    login.PasswordPrompt: lambda it: "password: ",
    login.GuestName: lambda it: (
        f'Logging you in as "{it.name}"; you may use this name to play unrated games.'
    ),
    login.NameStatus: _name_status,
    login.PressReturn: lambda it: f'Press return to enter the server as "{it.name}":',
    login.LoginRefused: lambda it: it.text,
    login.SessionStart: lambda it: (
        f"**** Starting FICS session as {it.name}{_titles(it.titles)} ****"
    ),
    login.Ejected: lambda it: f"**** {it.name} has arrived - you can't both be logged in. ****",
    login.Logout: lambda it: it.text,
    extensions.RejoinCode: lambda it: (
        f"Your rejoin code is {it.code}. Type it as the password to come back as {it.name}."
    ),
    extensions.PlayerDropped: lambda it: _in_game(
        it.game, f"{it.name} has lost the connection, and has {it.seconds} seconds to come back."
    ),
    extensions.PlayerBack: lambda it: _in_game(it.game, f"{it.name} is back."),
    extensions.RoomNotice: lambda it: (
        f"Room {it.room}: {it.event.value.format(*it.names, room=it.room)}"
    ),
    talk.Chat: _chat,
    talk.Told: lambda it: f"(told {it.name})",
}
