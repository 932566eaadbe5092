"""Reports how a worker's game stands. It looks from a timer, so that no ply pays for it."""

import asyncio
from collections.abc import Callable
from math import isfinite

from chess import BLACK, WHITE, Color

from knights.game.thought import Thought
from knights.manager import Manager
from knights.match.fixture import ScheduledGame
from knights.match.live import BestLine, LiveGame, LiveSide
from knights.protocol import Observer
from protocols.hosting.match.messages import BoardReport

INTERVAL = 0.2


class BoardReporter(Observer):
    def __init__(self, send: Callable[[BoardReport], None]) -> None:
        self._send = send
        self._thoughts: dict[Color, tuple[int, Thought]] = {}  # With the plies played by then.
        self._timer: asyncio.TimerHandle | None = None

    def follow(self, fixture: ScheduledGame, manager: Manager) -> None:
        self._fixture, self._manager = fixture, manager
        self._thoughts.clear()
        manager.watch(self)
        self._timer = self._timer or asyncio.get_running_loop().call_later(0, self._report)

    def on_thought(self, color: Color, thought: Thought) -> None:
        if thought.rank == 1:
            self._thoughts[color] = len(self._manager.game.plies), thought

    def _report(self) -> None:
        game, fixture = self._manager.game, self._fixture
        self._timer = None
        if game.result or self._manager.closed:
            return
        sides = self._side(WHITE), self._side(BLACK)
        moves = [ply.move.uci() for ply in game.plies]
        live = LiveGame(fixture.number, game.terms.variant.name, game.terms.fen, moves, *sides)
        self._send(BoardReport(live))
        self._timer = asyncio.get_running_loop().call_later(INTERVAL, self._report)

    def _side(self, color: Color) -> LiveSide:
        left, search = self._manager.clock.left(color), None
        if color in self._thoughts:
            ply, thought = self._thoughts[color]
            search = BestLine(ply, thought.score, thought.depth, thought.nodes, thought.variation)
        name = self._manager.seats[color].name
        return LiveSide(name, round(left, 3) if isfinite(left) else None, search)
