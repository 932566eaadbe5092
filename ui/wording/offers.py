"""What an offer asks, and what became of it."""

from collections.abc import Mapping

from knights.offers import Action, Offer, State
from knights.offers.reasons import Cause
from knights.text.language import N_, _, ngettext
from ui.wording.game import player_name, reason_in_words

_REQUESTS = {
    Action.DRAW: N_("{name} offers a draw"),
    Action.PAUSE: N_("{name} asks to pause"),
    Action.RESUME: N_("{name} asks to resume"),
    Action.ADJOURN: N_("{name} asks to adjourn"),
    Action.ABORT: N_("{name} asks to abort the game"),
    Action.RESIGN: N_("{name} resigns"),
    Action.REMATCH: N_("{name} offers a rematch"),
}
_STATES = {
    Action.UNDO: {
        State.PENDING: N_("Undo pending: waiting for an answer"),
        State.ACCEPTED: N_("Undo accepted"),
        State.DECLINED: N_("Undo declined"),
        State.WITHDRAWN: N_("Undo withdrawn"),
        State.LAPSED: N_("Undo lapsed"),
    },
    Action.REDO: {
        State.PENDING: N_("Redo pending: waiting for an answer"),
        State.ACCEPTED: N_("Redo accepted"),
        State.DECLINED: N_("Redo declined"),
        State.WITHDRAWN: N_("Redo withdrawn"),
        State.LAPSED: N_("Redo lapsed"),
    },
    Action.DRAW: {
        State.PENDING: N_("Draw pending: waiting for an answer"),
        State.ACCEPTED: N_("Draw accepted"),
        State.DECLINED: N_("Draw declined"),
        State.WITHDRAWN: N_("Draw withdrawn"),
        State.LAPSED: N_("Draw lapsed"),
    },
    Action.PAUSE: {
        State.PENDING: N_("Pause pending: waiting for an answer"),
        State.ACCEPTED: N_("Pause accepted"),
        State.DECLINED: N_("Pause declined"),
        State.WITHDRAWN: N_("Pause withdrawn"),
        State.LAPSED: N_("Pause lapsed"),
    },
    Action.RESUME: {
        State.PENDING: N_("Resume pending: waiting for an answer"),
        State.ACCEPTED: N_("Resume accepted"),
        State.DECLINED: N_("Resume declined"),
        State.WITHDRAWN: N_("Resume withdrawn"),
        State.LAPSED: N_("Resume lapsed"),
    },
    Action.ADJOURN: {
        State.PENDING: N_("Adjourn pending: waiting for an answer"),
        State.ACCEPTED: N_("Adjourn accepted"),
        State.DECLINED: N_("Adjourn declined"),
        State.WITHDRAWN: N_("Adjourn withdrawn"),
        State.LAPSED: N_("Adjourn lapsed"),
    },
    Action.ABORT: {
        State.PENDING: N_("Abort pending: waiting for an answer"),
        State.ACCEPTED: N_("Abort accepted"),
        State.DECLINED: N_("Abort declined"),
        State.WITHDRAWN: N_("Abort withdrawn"),
        State.LAPSED: N_("Abort lapsed"),
    },
    Action.RESIGN: {
        State.PENDING: N_("Resign pending: waiting for an answer"),
        State.ACCEPTED: N_("Resign accepted"),
        State.DECLINED: N_("Resign declined"),
        State.WITHDRAWN: N_("Resign withdrawn"),
        State.LAPSED: N_("Resign lapsed"),
    },
    Action.REMATCH: {
        State.PENDING: N_("Rematch pending: waiting for an answer"),
        State.ACCEPTED: N_("Rematch accepted"),
        State.DECLINED: N_("Rematch declined"),
        State.WITHDRAWN: N_("Rematch withdrawn"),
        State.LAPSED: N_("Rematch lapsed"),
    },
}
_WAITING = {
    Action.UNDO: N_("You asked for a takeback"),
    Action.REDO: N_("You asked to redo"),
    Action.DRAW: N_("You offered a draw"),
    Action.PAUSE: N_("You asked to pause"),
    Action.RESUME: N_("You asked to resume"),
    Action.ADJOURN: N_("You asked to adjourn"),
    Action.ABORT: N_("You asked to abort the game"),
    Action.RESIGN: N_("You are resigning"),
    Action.REMATCH: N_("You offered a rematch"),
}
_REFUSED = {
    Action.UNDO: N_("Your takeback was declined"),
    Action.DRAW: N_("Your draw offer was declined"),
    Action.REMATCH: N_("Your opponent does not want a rematch"),
}
_SELF_EVIDENT = (Cause.MOVE_PLAYED, Cause.ENGINE_PLAYS_ON)
_OVERTAKEN = (
    Cause.HAPPENED, Cause.GAME_ENDED, Cause.GAME_CLOSED, Cause.REPLACED, Cause.COUNTERED
)  # fmt: skip


def waiting_in_words(offer: Offer) -> str:
    """For whoever made it. An engine hears of a draw offer with the next move."""
    if offer.action is Action.DRAW and offer.sender and not offer.answered:
        asks_engine = any(not (seat.local or seat.networked) for seat in offer.waiting_for)
        if asks_engine and offer.sender.color == offer.sender.manager.game.board.turn:
            return _("You offered a draw. Make your move")
    return _(_WAITING[offer.action])


def news_in_words(offer: Offer) -> str:
    """How it ended; "" where the game shows that, or the person has just done it themselves."""
    if offer.state is State.ACCEPTED:
        taken_back = ngettext("Move taken back", "Moves taken back", offer.plies)
        return taken_back if offer.action is Action.UNDO else ""
    if offer.reason in _OVERTAKEN:
        return ""
    if not offer.from_application:
        return _("The offer was withdrawn") if offer.state is State.WITHDRAWN else ""
    if offer.state is State.WITHDRAWN:
        return ""
    if offer.state is State.LAPSED and offer.reason is Cause.MOVE_PLAYED:
        return _("Your request no longer stands, for the game has moved on")
    if offer.state is State.LAPSED:
        return offer_in_words(offer)
    words = _(_REFUSED.get(offer.action, N_("Your request was declined")))
    if offer.reason and offer.reason not in _SELF_EVIDENT:
        return f"{words}: {reason_in_words(offer.reason)}"
    return words


def offer_in_words(offer: Offer, names: Mapping[str, str] = {}) -> str:
    """What is asked while it is pending, and afterwards how it ended. `names` are by handle."""
    if offer.state is State.PENDING:
        name = player_name(offer.sender) if offer.sender else _("A spectator")
        return _request(offer).format(name=names.get(name, name), count=offer.plies)
    outcome = state_in_words(offer)
    return f"{outcome}: {reason_in_words(offer.reason)}" if offer.reason else outcome


def state_in_words(offer: Offer) -> str:
    return _(_STATES[offer.action][offer.state])


def _request(offer: Offer) -> str:
    if offer.action is Action.UNDO:
        return ngettext(
            "{name} asks to take back {count} half-move",
            "{name} asks to take back {count} half-moves",
            offer.plies,
        )
    if offer.action is Action.REDO:
        return ngettext(
            "{name} asks to redo {count} half-move",
            "{name} asks to redo {count} half-moves",
            offer.plies,
        )
    return _(_REQUESTS[offer.action])
