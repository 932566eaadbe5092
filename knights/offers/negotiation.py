"""A game's pending offers: matching, routing, answers and lifetime."""

import typing
from collections.abc import Callable
from itertools import count

from knights.offers.effects import GameInPlay, usual_plies
from knights.offers.offer import COUNTED, Action, Offer, Replies, State
from knights.offers.policy import Answer, answer_of, recipients
from knights.offers.reasons import Cause

if typing.TYPE_CHECKING:
    from knights.protocol import Protocol


class OfferRulings(typing.Protocol):
    """What the arbiter decides about offers."""

    def acting_seat(self) -> "Protocol | None":
        """The seat in whose name the application offers. None makes it a spectator."""

    def obstacle(self, action: Action, sender: "Protocol | None", plies: int) -> str | None:
        """Why this cannot be offered now."""

    def needs_consent(self, offer: Offer) -> bool:
        """Whether its recipients are asked."""

    def agreed(self, offer: Offer) -> None:
        """All whose consent is needed have given it."""

    def countered(self, offer: Offer) -> None:
        """Its recipient has asked for another number of plies."""

    def withdrawn(self, offer: Offer) -> None:
        """Its sender takes it back."""


class OfferNews(typing.Protocol):
    """What offers need of the Manager's `Audience`."""

    def offer_made(self, offer: Offer) -> None: ...

    def offer_ended(self, offer: Offer) -> None: ...

    def call(self, listener: Callable[[Offer], None], offer: Offer, /) -> bool: ...


class Negotiation:
    """All of it runs inside the Manager's events."""

    def __init__(
        self, play: GameInPlay, arbiter: OfferRulings, news: OfferNews, replies: Replies
    ) -> None:
        self.pending: list[Offer] = []
        self._play = play
        self._arbiter = arbiter
        self._news = news
        self._replies = replies
        self._ids = count(1)

    def find(self, action: Action, sender: "Protocol | None") -> Offer | None:
        for offer in self.pending:
            if offer.action is action and offer.sender is sender:
                return offer
        return None

    def propose(self, action: Action, sender: "Protocol | None", plies: int | None) -> Offer:
        if action not in COUNTED:
            plies = 0
        elif plies is None:
            plies = usual_plies(self._play, action, sender)
        own = self.find(action, sender)
        crossing = self.find(action, self._play.seats[not sender.color]) if sender else None
        if own and own.plies == plies:
            return own
        if crossing and crossing.plies == plies:
            self._arbiter.agreed(crossing)
            return crossing

        ours = sender is None or sender.local or sender is self._arbiter.acting_seat()
        offer = Offer(next(self._ids), action, sender, plies, ours, self._replies)
        self.pending.append(offer)
        if reason := self._arbiter.obstacle(action, sender, plies):
            self._news.offer_made(offer)
            self.settle(offer, State.DECLINED, reason)
            return offer
        if own:
            self.close(own, State.WITHDRAWN, Cause.REPLACED)
        if crossing:
            self._arbiter.countered(crossing)
        self._route(offer)
        return offer

    def answer(self, offer: Offer, accepted: bool, seat: "Protocol | None", reason: str) -> None:
        """Only a seat that was asked can answer, and the application only for a local one."""
        seat = seat or next((asked for asked in offer.waiting_for if asked.local), None)
        if seat is None or seat not in offer.waiting_for:
            return
        if not accepted:
            self.settle(offer, State.DECLINED, reason)
            return
        offer.waiting_for.remove(seat)
        if not offer.waiting_for:
            self._arbiter.agreed(offer)

    def withdraw(self, offer: Offer) -> None:
        if offer.can_be_withdrawn:
            self._arbiter.withdrawn(offer)

    def ended_by_move(self, mover: "Protocol") -> list[tuple[Offer, State]]:
        """What a move does to the offers. Ask before announcing it, which delivers held ones."""
        endings = []
        for offer in self.pending:
            if mover in offer.waiting_for and not offer.held:
                endings.append((offer, State.DECLINED))
            elif offer.action in COUNTED:
                endings.append((offer, State.LAPSED))
        return endings

    def settle(self, offer: Offer, state: State, reason: str = "") -> None:
        """End an offer, and tell its sender of an acceptance or a refusal."""
        if self._strike(offer, state, reason):
            if offer.sender and state is State.ACCEPTED:
                self._news.call(offer.sender.accept_offer, offer)
            elif offer.sender and state is State.DECLINED:
                self._news.call(offer.sender.decline_offer, offer)
            self._news.offer_ended(offer)

    def close(self, offer: Offer, state: State, reason: str = "") -> None:
        """End an offer with the ordinary notice alone."""
        if self._strike(offer, state, reason):
            self._news.offer_ended(offer)

    def lapse(self, cause: Cause, *actions: Action) -> None:
        """End the pending offers of these actions, or all of them."""
        for offer in self.pending.copy():
            if not actions or offer.action in actions:
                self.close(offer, State.LAPSED, cause)

    def _route(self, offer: Offer) -> None:
        consulted = self._play.seats if self._arbiter.needs_consent(offer) else ()
        answers = {seat: answer_of(seat, offer) for seat in recipients(offer.sender, consulted)}
        if Answer.DECLINE in answers.values():
            self._news.offer_made(offer)
            self.settle(offer, State.DECLINED)
            return
        asked = [seat for seat, answer in answers.items() if answer is not Answer.ACCEPT]
        offer.waiting_for = asked.copy()
        self._news.offer_made(offer)
        if not asked:
            self._arbiter.agreed(offer)
        for seat in asked:
            if not seat.local and not self._news.call(seat.make_offer, offer):
                self.settle(offer, State.DECLINED, Cause.UNANSWERABLE)
                return

    def _strike(self, offer: Offer, state: State, reason: str) -> bool:
        if offer.state is not State.PENDING:
            return False
        self.pending.remove(offer)
        offer.state, offer.reason, offer.waiting_for = state, reason, []
        return True
