"""A line for what matters in a game whose board is not in view."""

from collections.abc import Callable

from knights.game import Ply
from knights.game.result import Result
from knights.offers import Offer
from knights.protocol import Fault, Observer
from knights.text.language import _
from protocols.online.game import OnlineGame
from ui.text.console import say
from ui.wording.game import result_in_words
from ui.wording.offers import offer_in_words
from ui.wording.online import player_in_words


class GameReport(Observer):
    def __init__(self, game: OnlineGame, in_view: Callable[[], bool]) -> None:
        self._game = game
        self._in_view = in_view

    def introduce(self) -> None:
        names = [seat.name for seat in reversed(self._game.manager.seats)]
        self._say(" – ".join(map(player_in_words, names, self._game.ratings)))
        self._call()

    def on_move(self, ply: Ply) -> None:
        self._call()

    def on_offer(self, offer: Offer) -> None:
        if offer.asks_application:
            self._say(f"{offer_in_words(offer)}.")

    def on_end(self, result: Result) -> None:
        self._say(f"{result_in_words(result)}. {result.score}")

    def on_fault(self, fault: Fault) -> None:
        self._say(fault.message)

    def _call(self) -> None:
        game = self._game
        if game.seat and game.seat.local and game.manager.game.board.turn == game.color:
            self._say(_("It is your move. Type open {id}.").format(id=game.id))

    def _say(self, text: str) -> None:
        if not self._in_view():
            say(f"[{self._game.id}] {text}")
