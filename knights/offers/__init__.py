"""Offers: what can be asked, who answers, and what follows."""

from knights.offers.offer import Action, Offer, State

__all__ = ["Action", "Offer", "State"]
