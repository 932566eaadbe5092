"""Seeks, challenges and chat in plain English."""

from protocols.fics.wire.messages import Pairing, ServerTerms
from protocols.fics.wire.talk import Chat, Voice
from protocols.fics.wire.variants import is_chess960

_FORMS = {
    Voice.TELL: "{who} tells you: {text}",
    Voice.SAY: "{who} says: {text}",
    Voice.CHANNEL: "{who} in channel {channel}: {text}",
    Voice.KIBITZ: "{who} kibitzes: {text}",
    Voice.WHISPER: "{who} whispers: {text}",
    Voice.SHOUT: "{who} shouts: {text}",
    Voice.CSHOUT: "{who} shouts: {text}",
    Voice.EMOTE: "--> {who} {text}",
    Voice.QTELL: ":{text}",
    Voice.ANNOUNCEMENT: "Announcement from {who}: {text}",
}


def chat_in_words(chat: Chat) -> str:
    who = chat.name + "".join(f"({title})" for title in chat.titles)
    return _FORMS[chat.voice].format(who=who, channel=chat.channel, text=chat.text)


def player_in_words(name: str, rating: int | None) -> str:
    return f"{name} ({rating})" if rating else name


def time_in_words(terms: ServerTerms) -> str:
    return f"{terms.minutes}+{terms.increment}" if terms.minutes or terms.increment else "no clock"


def kind_in_words(terms: ServerTerms) -> str:
    return "Chess960" if is_chess960(terms.category) else terms.category


def terms_in_words(terms: ServerTerms) -> str:
    rated = "rated" if terms.rated else "unrated"
    return f"{rated} {kind_in_words(terms)}, {time_in_words(terms)}"


def challenge_in_words(pairing: Pairing, incoming: bool) -> str:
    if incoming:
        words = f"{player_in_words(pairing.first, pairing.first_rating)} challenges you"
    else:
        words = f"You challenge {player_in_words(pairing.second, pairing.second_rating)}"
    if pairing.adjourned:
        return f"{words} to go on with the adjourned game"
    words += f": {terms_in_words(pairing.terms)}"
    if pairing.first_color is not None:
        words += f", you have {'White' if pairing.first_color != incoming else 'Black'}"
    return words
