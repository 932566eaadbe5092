"""An engine's seat opposite a person: it has a book, a pace, and knows when to stop."""

from chess import Move

from knights.game import Ply
from knights.game.thought import Thought
from knights.manager.timers import Alarm
from knights.offers import Action, Offer
from knights.offers.policy import Answer
from knights.offers.reasons import Cause
from protocols.engines import manners
from protocols.engines.handicap import shortfall
from protocols.engines.openings import book_move
from protocols.engines.seat import CHANCE, EngineSeat
from protocols.engines.spec import BUNDLED, KNOWN, EngineSpec, title_of

_PLIES_BETWEEN_OFFERS = 40
_RATING_PER_BOOK_PLY = 100  # A beginner knows one move of each opening, an expert ten.


def seat_name(spec: EngineSpec) -> str:
    """Its real name, and the rating at which it plays."""
    title = title_of(spec.label)
    return f"{title} ({spec.aim})" if spec.aim and not shortfall(spec) else title


class SparringSeat(EngineSeat):
    """Set these before the game starts."""

    book = ""  # As `book_move` takes it.
    natural_pace = False  # It takes a moment over each move, on its own clock.
    pace = 0.0  # For watching: it starts to think no sooner than this after its opponent did.

    def begin(self) -> None:
        self._turn = Alarm(self.manager.timers, self._think_late)
        self._hand = Alarm(self.manager.timers, self._let_go)
        self._held: tuple[Move, Thought | None] | None = None
        self._began = 0.0
        self._from_book = False
        self._next_offer = 0  # The ply before which it offers no draw.
        self._has_resigned = False  # Whoever undoes that wants to play on to the mate.
        super().begin()

    def take_turn(self) -> bool:
        plies = self.manager.game.plies
        wait = self.pace - plies[-1].spent if plies else 0.0
        if wait <= 0:
            return self._think()
        self._turn.set_in(wait)
        return False

    def interrupt(self) -> None:
        if self._job:
            self._turn.cancel()
            self._hand.cancel()
        super().interrupt()

    def on_move(self, ply: Ply) -> None:
        super().on_move(ply)
        game = self.manager.game
        may_offer = ply.color == self.color and len(game.plies) >= self._next_offer
        if may_offer and self._judges_draws and manners.is_drawn(game, self.color):
            self._next_offer = len(game.plies) + _PLIES_BETWEEN_OFFERS
            if not game.result:
                self.manager.offer(Action.DRAW, self)

    def make_offer(self, offer: Offer) -> None:
        if offer.action is not Action.DRAW or not self._judges_draws:
            super().make_offer(offer)
        elif manners.takes_draw(self.manager.game, self.color):
            offer.accept(self)
        else:
            offer.decline(self, Cause.ENGINE_PLAYS_ON)

    def engine_moved(self, move: Move, thought: Thought | None) -> None:
        self._held = move, thought
        manager, wait = self.manager, 0.0
        if self.natural_pace and manager.game.board.is_legal(move):
            usual = manners.thinking_time(
                manager.game, manager.clock, move, self._from_book, CHANCE
            )
            wait = self._began + usual - manager.timers.time()
        if wait > 0:
            self._hand.set_in(wait)
        else:
            self._let_go()

    @property
    def _judges_draws(self) -> bool:
        return self.policy[Action.DRAW] is Answer.ASK

    def _think(self) -> bool:
        self._began = self.manager.timers.time()
        move = book_move(self.book, self.manager.game, CHANCE) if self._opens_by_book() else None
        self._from_book = move is not None
        return self._play_instead(move, None) if move else super().take_turn()

    def _think_late(self) -> None:
        if self._think():
            self.manager.start_clock(self)

    def _opens_by_book(self) -> bool:
        spec = self.engine.spec
        if self.book:
            return True
        if spec.aim:
            return len(self.manager.game.plies) < spec.aim // _RATING_PER_BOOK_PLY
        # Whoever plays their own program at full strength wants to see its own moves.
        return spec.program in KNOWN or spec.program in BUNDLED

    def _let_go(self) -> None:
        assert self._held
        move, thought = self._held
        rating = self.engine.spec.aim
        if not self._has_resigned and manners.resigns(self.manager.game, thought, rating):
            self._has_resigned = True
            self.manager.offer(Action.RESIGN, self)
        else:
            super().engine_moved(move, thought)
