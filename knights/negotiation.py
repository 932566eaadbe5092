"""A Manager's pending offers: matching, routing, answers and lifetime."""

from itertools import count
from typing import TYPE_CHECKING

from knights.actions import EFFECTS, obstacle, usual_plies
from knights.offers import COUNTED, Action, Answer, Offer, State, answer_of, recipients
from knights.protocol import Protocol

if TYPE_CHECKING:
    from knights.manager import Manager


class Negotiation:
    """Anyone may read `pending` and `find`. The rest runs inside the Manager's events."""

    def __init__(self, manager: "Manager") -> None:
        self.pending: dict[int, Offer] = {}
        self._manager = manager
        self._ids = count(1)

    def find(self, action: Action, sender: Protocol | None) -> Offer | None:
        for offer in self.pending.values():
            if offer.action is action and offer.sender is sender:
                return offer
        return None

    def propose(self, action: Action, sender: Protocol | None, plies: int | None) -> Offer:
        manager = self._manager
        if action not in COUNTED:
            plies = 0
        elif plies is None:
            plies = usual_plies(manager, action, sender)
        own = self.find(action, sender)
        crossing = self.find(action, manager.seats[not sender.color]) if sender else None
        if own and own.plies == plies:
            return own
        if crossing and crossing.plies == plies:
            self._accept(crossing)
            return crossing

        offer = Offer(next(self._ids), action, sender, plies, manager)
        self.pending[offer.id] = offer
        if reason := obstacle(manager, action, sender, plies):
            self._announce(offer)
            self._decline(offer, reason)
            return offer
        if own:
            self.close(own, State.WITHDRAWN, "replaced by another number of moves")
        if crossing and manager.arbiter:  # The counter-offer itself tells the server.
            self.close(crossing, State.DECLINED, "answered with another number of moves")
        elif crossing:
            self._decline(crossing, "answered with another number of moves")
        self._route(offer)
        return offer

    def answer(self, offer_id: int, accepted: bool, seat: Protocol | None, reason: str) -> None:
        offer = self.pending.get(offer_id)
        if not offer or not offer.waiting_for or (seat and seat not in offer.waiting_for):
            return
        if not accepted:
            self._decline(offer, reason)
            return
        offer.waiting_for.remove(seat or offer.waiting_for[0])
        if not offer.waiting_for:
            self._accept(offer)

    def withdraw(self, offer_id: int) -> None:
        offer = self.pending.get(offer_id)
        if not offer or offer.answered or offer.action in (Action.DRAW, Action.RESIGN):
            return
        arbiter = self._manager.arbiter
        if not arbiter:
            self.close(offer, State.WITHDRAWN)
        elif offer.sender is not arbiter:
            offer.answered = True  # The opponent's acceptance may already be on its way.
            arbiter.withdraw_offer(offer)

    def claim_after_move(self, mover: Protocol) -> Offer | None:
        """The mover's draw offer, if the move just played has made it a claim."""
        offer = self.find(Action.DRAW, mover)
        return offer if offer and self._manager.game.claim() else None

    def ended_by_move(self, mover: Protocol) -> list[tuple[Offer, State]]:
        """What a move does to the offers. Ask before announcing it, which delivers held ones."""
        endings = []
        for offer in self.pending.values():
            if mover in offer.waiting_for and not offer.held:
                endings.append((offer, State.DECLINED))
            elif offer.action in COUNTED:
                endings.append((offer, State.LAPSED))
        return endings

    def settle(self, offer: Offer, state: State, reason: str = "") -> None:
        """End an offer, and tell its sender of an acceptance or a refusal."""
        if self._strike(offer, state, reason):
            if offer.sender and state is State.ACCEPTED:
                offer.sender.accept_offer(offer)
            elif offer.sender and state is State.DECLINED:
                offer.sender.decline_offer(offer)
            self._announce_end(offer)

    def close(self, offer: Offer, state: State, reason: str = "") -> None:
        """End an offer with the ordinary notice alone."""
        if self._strike(offer, state, reason):
            self._announce_end(offer)

    def lapse(self, reason: str, *actions: Action) -> None:
        """End the pending offers of these actions, or all of them."""
        for offer in list(self.pending.values()):
            if not actions or offer.action in actions:
                self.close(offer, State.LAPSED, reason)

    def _route(self, offer: Offer) -> None:
        manager = self._manager
        is_claim = offer.action is Action.DRAW and manager.game.claim()
        if not manager.arbiter and (is_claim or offer.action is Action.RESIGN):
            answers = {}
        else:
            answers = {
                seat: answer_of(seat, offer) for seat in recipients(offer.sender, manager.seats)
            }
        if Answer.DECLINE in answers.values():
            self._announce(offer)
            self._decline(offer, "")
            return
        asked = [seat for seat, answer in answers.items() if answer is not Answer.ACCEPT]
        offer.waiting_for = asked.copy()
        self._announce(offer)
        if not asked:
            self._accept(offer)
        for seat in asked:
            if not seat.local:
                seat.make_offer(offer)

    def _accept(self, offer: Offer) -> None:
        if not self._manager.arbiter:
            self.settle(offer, State.ACCEPTED)
            EFFECTS[offer.action](self._manager, offer)
        elif not offer.answered:
            offer.answered = True
            offer.waiting_for = []
            if offer.sender and offer.sender.arbiter:
                offer.sender.accept_offer(offer)

    def _decline(self, offer: Offer, reason: str) -> None:
        self.settle(offer, State.DECLINED, reason)

    def _strike(self, offer: Offer, state: State, reason: str) -> bool:
        if self.pending.pop(offer.id, None) is None:
            return False
        offer.state, offer.reason, offer.waiting_for = state, reason, []
        return True

    def _announce(self, offer: Offer) -> None:
        for observer in self._manager.observers:
            observer.on_offer(offer)

    def _announce_end(self, offer: Offer) -> None:
        for observer in self._manager.audience:
            observer.on_offer_ended(offer)
