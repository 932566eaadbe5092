"""What an offer asks, and what became of it."""

from knights.offers import Action, Offer, State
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


def offer_in_words(offer: Offer) -> str:
    """What is asked while it is pending, and afterwards how it ended."""
    if offer.state is State.PENDING:
        name = player_name(offer.sender) if offer.sender else _("A spectator")
        return _request(offer).format(name=name, count=offer.plies)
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
