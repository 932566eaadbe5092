"""Asking an engine about a position, for hints, analysis and review."""

import asyncio
from collections.abc import Callable

import chess

from knights.game import Game, Terms
from knights.game.rules import final_result
from knights.game.thought import MATE, Thought
from knights.protocol import Fault
from protocols.engines.driver import Client, Job
from protocols.engines.engine import Engine, EngineError
from protocols.engines.spec import Limits


async def analyse(
    engine: Engine,
    board: chess.Board,
    limits: Limits,
    lines: int = 1,
    on_lines: Callable[[list[Thought]], None] | None = None,
) -> list[Thought]:
    """The best lines, best first. The first one starts with the engine's move, if there is one.

    Without limits a UCI engine goes on until the task is cancelled; `on_lines` hears each update.
    XBoard engines give one line, and a move from an engine's book has depth 0. An engine serves
    one call at a time: a new call cancels the last. Raises `EngineError`, also as soon as the
    guard allows no engine help.
    """
    if not any(board.legal_moves):
        winner = final_result(board).winner
        return [Thought(0 if winner is None else MATE if winner == board.turn else -MATE, 0)]
    history = board.move_stack
    if not all(history) or board.is_repetition(3):  # Engines take neither.
        board, history = board.copy(stack=False), []
    game = Game(Terms.of(board.root()), history)
    listener = _Listener(engine, game.board, on_lines)
    job = Job(listener, game, None, limits, live=True, lines=lines, new_game=False)
    engine.assign(job)
    if not listener.done.done():
        engine.search()
    try:
        return await listener.done
    finally:
        if engine.driver and engine.driver.job is job:
            engine.interrupt()


class _Listener(Client):
    def __init__(
        self, engine: Engine, board: chess.Board, on_lines: Callable[[list[Thought]], None] | None
    ) -> None:
        self.done: asyncio.Future[list[Thought]] = asyncio.get_running_loop().create_future()
        self._engine = engine
        self._board = board
        self._on_lines = on_lines
        self._lines: dict[int, Thought] = {}

    def engine_thought(self, thought: Thought) -> None:
        if thought.variation or thought.rank not in self._lines:
            self._lines[thought.rank] = thought
            if self._on_lines and not self.done.done():
                self._on_lines(self._best_first())

    def engine_moved(self, move: chess.Move, thought: Thought | None) -> None:
        if not self._board.is_legal(move):
            self._engine.reject_move()
            return
        best = self._lines.setdefault(1, Thought(0, 0))
        if best.moves(self._board)[:1] != [move]:
            best.variation = self._board.san(move)
        self._finish()

    def engine_resigns(self) -> None:
        self._finish()

    def engine_failed(self, fault: Fault) -> None:
        if not self.done.done():
            self.done.set_exception(EngineError(fault))

    def engine_left(self) -> None:
        self.done.cancel()

    def _finish(self) -> None:
        if not self.done.done():
            self.done.set_result(self._best_first() or [Thought(0, 0)])

    def _best_first(self) -> list[Thought]:
        return [self._lines[rank] for rank in sorted(self._lines)]
