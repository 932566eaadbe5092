"""Runs engines over a game's positions, to review it."""

import asyncio
from collections.abc import Callable
from types import TracebackType
from typing import Self

import chess.pgn

from knights.files.settings import Settings
from knights.game.thought import Thought
from knights.game.variant import variant_of
from knights.library.review import Review, annotate, is_refuted, positions
from protocols.engines.analysis import analyse
from protocols.engines.choice import engine_for
from protocols.engines.engine import Engine
from protocols.engines.spec import EngineSpec, Limits
from protocols.system import usable_cpus

USUAL_LIMITS = Limits(seconds=0.3)
MAX_ENGINES = 4
_LEAST_DEPTH = 3  # A busy machine may leave an engine next to none of its time.
_SECOND_LOOK_SECONDS = 10.0


class Reviewer:
    """Use with `async with`. It shares each game's positions among copies of one engine.

    Without an `engine` by name, each variant gets one that plays it.
    """

    def __init__(
        self, settings: Settings, engine: str = "", limits: Limits = USUAL_LIMITS, spare: int = 0
    ) -> None:
        """`spare` processors are left to other work."""
        self.name = ""  # Of the engine that was asked last.
        self._settings, self._named, self._limits = settings, engine, limits
        self._copies = max(1, min(len(usable_cpus()) - spare, MAX_ENGINES))
        self._engines: list[Engine] = []
        self._spec: EngineSpec | None = None

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(
        self, kind: type | None, error: BaseException | None, trace: TracebackType | None
    ) -> None:
        await self.close()

    async def close(self) -> None:
        """Ends the engines. They start again when they are needed."""
        await asyncio.gather(*(engine.closed() for engine in self._engines))

    async def review(
        self, game: chess.pgn.Game, on_progress: Callable[[int, int], None] | None = None
    ) -> Review:
        """Annotates a game that has moves, or leaves it as it was. Raises `EngineError`."""
        thoughts = await self.follow(positions(game), on_progress)
        return annotate(game, thoughts, self.name)

    async def follow(
        self, boards: list[chess.Board], on_progress: Callable[[int, int], None] | None = None
    ) -> list[Thought]:
        """As `consider`, for the `positions` of a game."""
        thoughts = await self.consider(boards, on_progress)
        if self._limits.seconds and not self._limits.depth:
            await self._reconsider(boards, thoughts)
        return thoughts

    async def consider(
        self, boards: list[chess.Board], on_progress: Callable[[int, int], None] | None = None
    ) -> list[Thought]:
        """A thought for each position. `on_progress` hears how many are done, and of how many."""
        thoughts: dict[int, Thought] = {}
        # From the end, so that an engine's memory of what follows helps it with what came before.
        waiting = reversed(range(len(boards)))

        async def work(engine: Engine) -> None:
            for index in waiting:
                thoughts[index] = await self._think(engine, boards[index])
                if on_progress:
                    on_progress(len(thoughts), len(boards))

        spec = await engine_for(self._settings, variant_of(boards[0]), self._named)
        if spec != self._spec:
            await self.close()
            self._engines, self._spec = [Engine(spec) for _ in range(self._copies)], spec
        self.name = (await self._engines[0].start()).name
        workers = [asyncio.ensure_future(work(engine)) for engine in self._engines]
        try:
            await asyncio.gather(*workers)
        finally:
            for worker in workers:
                worker.cancel()
        return [thoughts[index] for index in range(len(boards))]

    async def _think(self, engine: Engine, board: chess.Board) -> Thought:
        thought = (await analyse(engine, board, self._limits))[0]
        # With pieces in hand, each ply costs many times as much.
        least = min(self._limits.depth or _LEAST_DEPTH, _LEAST_DEPTH - hasattr(board, "pockets"))
        settled = thought.mate is not None or board.legal_moves.count() < 2
        if self._limits.seconds and thought.depth < least and not settled:
            return await self._look_again(engine, board, least)
        return thought

    async def _reconsider(self, boards: list[chess.Board], thoughts: list[Thought]) -> None:
        """An engine that chose the move played, and then saw it refuted, looks a ply further."""
        for index in reversed(range(len(boards) - 1)):
            board, thought = boards[index], thoughts[index]
            if is_refuted(thought, board, thoughts[index + 1], boards[index + 1]):
                thoughts[index] = await self._look_again(self._engines[0], board, thought.depth + 1)

    async def _look_again(self, engine: Engine, board: chess.Board, depth: int) -> Thought:
        limits = Limits(depth=depth, seconds=self._limits.seconds + _SECOND_LOOK_SECONDS)
        return (await analyse(engine, board, limits))[0]
