"""How a server that is the arbiter tells a Manager what has happened."""

from chess import BLACK, WHITE, Move

from knights.manager import Manager
from knights.offers import Action, Offer, State
from knights.result import Ending, Result
from knights.thought import Thought

_AGREED_BY = {
    Ending.AGREEMENT: Action.DRAW,
    Ending.REPETITION: Action.DRAW,
    Ending.FIFTY_MOVES: Action.DRAW,
    Ending.ABORTED: Action.ABORT,
    Ending.ADJOURNED: Action.ADJOURN,
    Ending.RESIGNATION: Action.RESIGN,
}


class Mirror:
    """Each method is one event. Offers end only here: a move does not decline them by itself."""

    def __init__(self, manager: Manager) -> None:
        self._manager = manager

    def move(
        self,
        move: Move,
        spent: float,
        white: float,
        black: float,
        running: bool,
        thought: Thought | None = None,
    ) -> None:
        """The server shows one more legal move, and these times after it."""

        def event() -> None:
            manager = self._manager
            if manager.paused:  # Not every server tells onlookers that the game goes on.
                manager.paused = False
                for observer in manager.audience:
                    observer.on_pause(False)
            ply = manager.game.push(move)
            ply.spent, ply.clock, ply.thought = spent, white if ply.color else black, thought
            manager.clock.press(manager.timers.time())
            self._set_clocks(white, black, running)
            manager.keep()
            manager.announce_move(ply)
            if any(manager.game.board.legal_moves):
                manager.prompt()

        self._manager.run(event)

    def clocks(self, white: float, black: float, running: bool) -> None:
        self._manager.run(self._set_clocks, white, black, running)

    def refusal(self, move: Move, reason: str) -> None:
        """The server did not play the move that was sent to it."""
        manager = self._manager
        assert manager.arbiter
        manager.run(manager.refuse, manager.seats[not manager.arbiter.color], move, reason)

    def takeback(self, plies: int, white: float, black: float, running: bool) -> None:
        def event() -> None:
            self._agree(Action.UNDO)
            self._manager.take_back(plies)
            self._set_clocks(white, black, running)

        self._manager.run(event)

    def pause(self, paused: bool, running: bool = False) -> None:
        """`running` says whether a clock runs once the game is resumed."""

        def event() -> None:
            manager = self._manager
            if paused != manager.paused:
                self._agree(Action.PAUSE if paused else Action.RESUME)
                manager.set_paused(paused)
                self._set_clocks(manager.clock.left(WHITE), manager.clock.left(BLACK), running)

        self._manager.run(event)

    def offer_ended(self, offer: Offer, state: State, reason: str = "") -> None:
        self._manager.run(self._manager.offers.close, offer, state, reason)

    def end(self, result: Result) -> None:
        def event() -> None:
            if not self._manager.game.result:
                if action := _AGREED_BY.get(result.ending):
                    self._agree(action)
                self._manager.end(result)

        self._manager.run(event)

    def _agree(self, action: Action) -> None:
        offers = self._manager.offers
        for offer in list(offers.pending.values()):
            if offer.action is action:
                offers.close(offer, State.ACCEPTED)

    def _set_clocks(self, white: float, black: float, running: bool) -> None:
        manager = self._manager
        manager.clock.set(white, black)
        if running and not manager.paused and not manager.game.result:
            manager.clock.start()  # The deadline is the server's business.
        manager.announce_clock()
