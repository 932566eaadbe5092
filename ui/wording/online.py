"""Seeks, challenges, chat and dropped lines, in the user's language."""

from collections.abc import Collection, Iterable
from typing import TYPE_CHECKING

import chess

from knights.game.variant import STANDARD, Variant
from knights.text.language import N_, _, ngettext, pgettext
from protocols.online.chat import ChatLine, Voice
from protocols.online.game import OnlineGame
from protocols.online.lobby import OnlineChallenge, OnlineTerms, OwnGame

if TYPE_CHECKING:
    from protocols.lichess.bot import ChallengeFilter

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
    "ultraBullet": N_("ultrabullet"),
    "bullet": N_("bullet"),
    "rapid": N_("rapid"),
    "classical": N_("classical"),
    "correspondence": N_("correspondence"),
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


def days_in_words(days: int) -> str:
    return ngettext("{count} day a move", "{count} days a move", days).format(count=days)


def time_in_words(terms: OnlineTerms) -> str:
    if terms.days:
        return days_in_words(terms.days)
    if terms.minutes or terms.increment:
        return f"{terms.minutes:g}+{terms.increment}"
    return pgettext("time control", "no clock")


def kind_in_words(terms: OnlineTerms) -> str:
    if terms.from_position:
        return _("game from a set position")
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
    if not seconds:
        return _("{name} has left, and you can claim the win or a draw.").format(name=name)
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


def own_game_in_words(game: OwnGame) -> str:
    variant = _(game.variant.title) if game.variant else _("Another variant")
    words = _("{variant}, correspondence") if game.correspondence else _("{variant}, with a clock")
    return words.format(variant=variant)


def turn_of_own_game(game: OwnGame, open_games: Iterable[OnlineGame]) -> str:
    shown = next((each for each in open_games if each.id == game.id), None)
    ours = shown.manager.game.board.turn == shown.color if shown else game.our_turn
    return _("Your move") if ours else _("Waiting")


def filter_in_words(wanted: "ChallengeFilter", playable: Collection[Variant]) -> str:
    kinds = {None: _("rated and unrated"), True: _("rated"), False: _("unrated")}
    opponents = {None: _("people and bots"), True: _("bots"), False: _("people")}
    words = _(
        "The engine accepts these challenges. Speeds: {speeds}. Variants: {variants}. "
        "Games: {kinds}. Opponents: {opponents}. Games at once: {count}."
    )
    return words.format(
        speeds=", ".join(_(_SPEEDS[speed]) for speed in wanted.speeds),
        variants=", ".join(_(each.title) for each in wanted.variants if each in playable) or "–",
        kinds=kinds[wanted.rated],
        opponents=opponents[wanted.bots],
        count=wanted.games,
    )


def challenge_ending_in_words(challenge: OnlineChallenge) -> str:
    """For one of ours that was declined."""
    if challenge.reason:
        words = _("{name} declined your challenge: {reason}")
    else:
        words = _("{name} declined your challenge")
    return words.format(name=challenge.name, reason=challenge.reason)
