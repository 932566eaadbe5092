"""Seeks, challenges, chat and dropped lines, in the user's language."""

import chess

from knights.game.variant import STANDARD
from knights.text.language import N_, _, ngettext, pgettext
from protocols.online.chat import ChatLine, Voice
from protocols.online.lobby import OnlineChallenge, OnlineTerms

_VOICES = {
    Voice.TELL: N_("{who} tells you: {text}"),
    Voice.SAY: N_("{who} says: {text}"),
    Voice.CHANNEL: N_("{who} in channel {channel}: {text}"),
    Voice.KIBITZ: N_("{who} kibitzes: {text}"),
    Voice.WHISPER: N_("{who} whispers: {text}"),
    Voice.SHOUT: N_("{who} shouts: {text}"),
    Voice.CSHOUT: N_("{who} shouts: {text}"),
    Voice.EMOTE: N_("--> {who} {text}"),
    Voice.QTELL: N_(":{text}"),
    Voice.ANNOUNCEMENT: N_("Announcement from {who}: {text}"),
}
_SPEEDS = {
    "untimed": N_("untimed"),
    "lightning": N_("lightning"),
    "blitz": N_("blitz"),
    "standard": N_("standard"),
}
_TO_US = {  # By our colour.
    None: N_("{player} challenges you: {terms}"),
    chess.WHITE: N_("{player} challenges you: {terms}, you have White"),
    chess.BLACK: N_("{player} challenges you: {terms}, you have Black"),
}
_FROM_US = {
    None: N_("You challenge {player}: {terms}"),
    chess.WHITE: N_("You challenge {player}: {terms}, you have White"),
    chess.BLACK: N_("You challenge {player}: {terms}, you have Black"),
}


def chat_in_words(chat: ChatLine) -> str:
    who = chat.name + "".join(f"({title})" for title in chat.titles)
    return _(_VOICES[chat.voice]).format(who=who, channel=chat.channel, text=chat.text)


def player_in_words(name: str, rating: int | None) -> str:
    return f"{name} ({rating})" if rating else name


def time_in_words(terms: OnlineTerms) -> str:
    if terms.days:
        words = ngettext("{count} day a move", "{count} days a move", terms.days)
        return words.format(count=terms.days)
    if terms.minutes or terms.increment:
        return f"{terms.minutes}+{terms.increment}"
    return pgettext("time control", "no clock")


def kind_in_words(terms: OnlineTerms) -> str:
    if terms.variant and terms.variant is not STANDARD:
        return _(terms.variant.title)
    return _(_SPEEDS[terms.category]) if terms.category in _SPEEDS else terms.category


def terms_in_words(terms: OnlineTerms) -> str:
    words = _("rated {kind}, {time}") if terms.rated else _("unrated {kind}, {time}")
    return words.format(kind=kind_in_words(terms), time=time_in_words(terms))


def challenge_in_words(challenge: OnlineChallenge) -> str:
    if challenge.adjourned and challenge.incoming:
        words = _("{player} challenges you to go on with the adjourned game")
    elif challenge.adjourned:
        words = _("You challenge {player} to go on with the adjourned game")
    else:
        words = _((_TO_US if challenge.incoming else _FROM_US)[challenge.color])
    player = player_in_words(challenge.name, challenge.rating)
    return words.format(player=player, terms=terms_in_words(challenge.terms))


def absence_in_words(name: str, seconds: int | None) -> str:
    if seconds is None:
        return _("{name} is back.").format(name=name)
    return ngettext(
        "{name} has lost the connection, and has {count} second to come back.",
        "{name} has lost the connection, and has {count} seconds to come back.",
        seconds,
    ).format(name=name, count=seconds)


def no_result_in_words() -> str:
    return _(
        "The game is no longer on the server, which tells no result. "
        "Its moves are in the library, and you can start another."
    )
