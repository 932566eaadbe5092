"""A game at this machine: its seats, its engines, its storage, and its rematches."""

import asyncio
from collections.abc import Callable

from chess import BLACK, COLOR_NAMES, WHITE, Color

from knights.game import Game
from knights.manager import Manager
from knights.offers.policy import ACCEPT_ALL, ENGINE
from knights.protocol import Observer, Protocol
from knights.store import Store, StoredGame
from knights.store.lock import GameLock, LockingRecorder, free_game
from knights.text.errors import KnightsError
from protocols.engines.engine import Engine
from protocols.engines.openings import check_book
from protocols.engines.opponent import SparringSeat, seat_name
from protocols.hosting.setup import Setup
from protocols.local import LocalProtocol
from protocols.loop import LoopTimers


class Table(Observer):
    """Make it on a running loop. `manager` is the present game's; a rematch replaces it."""

    def __init__(
        self, store: Store, setup: Setup, resumed: tuple[StoredGame, GameLock] | None = None
    ) -> None:
        self.setup = setup
        self.engines = {
            color: Engine(spec) for color in (WHITE, BLACK) if (spec := setup.player(color))
        }
        self.pace = 0.0  # Set before `start`: the least seconds between two engines' moves.
        self.natural_pace = False  # Set before `start`: against a person, an engine takes a moment.
        self.person_name = ""  # Set before `start`: who plays against an engine.
        self._store = store
        self._resumed = resumed is not None
        self._on_game: Callable[[Manager], None] = lambda manager: None
        self._lay(resumed)

    @classmethod
    def resume(cls, store: Store, game_id: int | None = None) -> "Table":
        """The game that `free_game` finds. It starts paused."""
        stored, lock = free_game(store, game_id)
        try:
            setup = Setup.from_seating(stored.seating, stored.game.terms)
        except KnightsError:  # Its engine has gone.
            lock.release(for_good=False)
            raise
        return cls(store, setup, (stored, lock))

    @property
    def id(self) -> int | None:
        """The present game's number in the store, once it has a move."""
        return self._recorder.id

    @property
    def person(self) -> LocalProtocol | None:
        """The seat that the board hands moves to: the local one, or of two the one to move."""
        seat = self.manager.application_seat
        return seat if isinstance(seat, LocalProtocol) else None

    async def check_engines(self) -> None:
        """Optional, before `start`: raise `KnightsError` now for an engine that cannot play."""
        if self.engines and not self._resumed:
            check_book(self.setup.book)
        engines, terms = list(self.engines.values()), self.setup.terms
        started = await asyncio.gather(*(e.start() for e in engines), return_exceptions=True)
        for engine, info in zip(engines, started, strict=True):
            if isinstance(info, BaseException):
                raise info
            if problem := info.problem_with(
                terms.variant, engine.spec.limits, name=engine.name, start=terms.board()
            ):
                raise KnightsError(problem)

    def start(self, on_game: Callable[[Manager], None]) -> None:
        """`on_game` is handed each Manager, the first and each rematch's, before it starts."""
        self._on_game = on_game
        for seat in self.manager.seats:
            if isinstance(seat, SparringSeat):
                seat.book = self.setup.book
                if len(self.engines) == 2:
                    seat.pace = self.pace
                else:
                    seat.natural_pace = self.natural_pace
            elif self.engines and self.person_name and not self._resumed:
                seat.name = self.person_name
        on_game(self.manager)
        self.manager.start(paused=self._resumed)

    def close(self) -> None:
        """Store the game as it stands, and end the engines."""
        self._clear()
        for engine in self.engines.values():
            engine.close()

    async def closed(self) -> None:
        """`close`, and wait until the engines are gone."""
        self.close()
        for engine in self.engines.values():
            await engine.closed()

    def on_rematch(self) -> None:
        self._clear()
        self.setup = self.setup.swapped()
        self.engines = {not color: engine for color, engine in self.engines.items()}
        self._resumed = False
        self._lay(None)
        self.start(self._on_game)

    def _lay(self, resumed: tuple[StoredGame, GameLock] | None) -> None:
        setup = self.setup
        game = resumed[0].game if resumed else Game(setup.terms, setup.opening)
        self._recorder = LockingRecorder(self._store, setup.seating(), resumed)
        white, black = self._seat(WHITE), self._seat(BLACK)
        if resumed:  # The names stay those under which the game is stored.
            white.name, black.name = resumed[0].white, resumed[0].black
        self.manager = Manager(game, white, black, LoopTimers(), keeper=self._recorder)
        self.manager.watch(self)

    def _seat(self, color: Color) -> Protocol:
        engine = self.engines.get(color)
        if not engine:
            name = "Player" if self.engines else COLOR_NAMES[color].capitalize()
            return LocalProtocol(name, {**ACCEPT_ALL, **self.setup.answers})
        policy = {**ENGINE, **self.setup.answers}
        return SparringSeat(engine, policy, name=seat_name(engine.spec), live=True)

    def _clear(self) -> None:
        self.manager.close()
        if lock := self._recorder.lock:
            result = self.manager.game.result
            lock.release(for_good=bool(result and result.played_out))
            self._recorder.lock = None
