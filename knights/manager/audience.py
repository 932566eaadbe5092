"""Tells observers and seats what has happened, so that one which raises cannot silence the rest."""

from collections.abc import Callable
from typing import TypeVarTuple

from knights.game import Ply
from knights.manager.timers import Timers
from knights.offers import Offer
from knights.protocol import Observer, Protocol

Arguments = TypeVarTuple("Arguments")


class Audience:
    def __init__(self, white: Protocol, black: Protocol, timers: Timers) -> None:
        self.observers: tuple[Observer, ...] = ()
        self._seats = (white, black)
        self._everyone: tuple[Observer, ...] = self._seats
        self._timers = timers

    def set_observers(self, *observers: Observer) -> None:
        self.observers = observers
        self._everyone = (*observers, *self._seats)

    def call(self, listener: Callable[[*Arguments], object], /, *arguments: *Arguments) -> bool:
        """False if it raised."""
        try:
            listener(*arguments)
        except Exception as error:
            self.raise_later(error)
            return False
        return True

    def raise_later(self, error: Exception) -> None:
        """From a callback of its own, where it cuts no event short and the loop reports it."""

        def fail() -> None:
            raise error

        self._timers.call_later(0, fail)

    def tell_all(self, news: Callable[[Observer], None]) -> None:
        """The observers, then the seats."""
        for listener in self._everyone:
            self.call(news, listener)

    def tell_observers(self, news: Callable[[Observer], None]) -> None:
        for observer in self.observers:
            self.call(news, observer)

    def move_played(self, ply: Ply) -> None:
        for listener in self._everyone:  # Not `tell_all`: a match comes here on every ply.
            try:
                listener.on_move(ply)
            except Exception as error:
                self.raise_later(error)

    def clock_changed(self) -> None:
        for observer in self.observers:
            self.call(observer.on_clock)

    def offer_made(self, offer: Offer) -> None:
        self.tell_observers(lambda observer: observer.on_offer(offer))

    def offer_ended(self, offer: Offer) -> None:
        self.tell_all(lambda listener: listener.on_offer_ended(offer))
