"""Where a worker plays its games, one at a time, keeping engines from one to the next."""

import asyncio
import os
import time
from collections.abc import Callable
from dataclasses import replace
from functools import partial

from chess import Move

from knights.game import Game, Terms
from knights.game.result import Ending, Result
from knights.manager import Manager
from knights.manager.arbiter import LocalArbiter
from knights.match.adjudication import Judge
from knights.match.conduct import ConductWatch
from knights.match.fixture import ScheduledGame
from knights.match.write_pgn import write_up
from knights.offers import Action
from knights.offers.policy import ENGINE_IN_MATCH, Answer, Policy
from knights.protocol import Fault
from knights.text.errors import KnightsError
from knights.text.language import _
from protocols.engines.engine import Engine, EngineError
from protocols.engines.options import EngineInfo
from protocols.engines.seat import EngineSeat
from protocols.hosting.match.messages import Assignment, EngineFault, Outcome, WorkerConfig
from protocols.loop import LoopTimers

ENGINES_KEPT = 4  # Idle engines keep their hash tables, so a large field cannot all stay.
MOST_REPLAYS = 3  # An overloaded machine looks stopped again and again.
_LOOK_FOR_STOPS = 1.0

_DEAF_TO_DRAWS: Policy = {**ENGINE_IN_MATCH, Action.DRAW: Answer.DECLINE}


class MatchSeat(EngineSeat):
    """It hears of the end itself: an observer would be called on every ply."""

    grace = 0.2  # Long enough to measure a late move's overrun.

    def __init__(
        self, engine: Engine, policy: Policy, ended: "asyncio.Future[Result]", live: bool
    ) -> None:
        super().__init__(engine, policy, live=live)
        self.fault: Fault | None = None
        self._ended = ended

    def engine_failed(self, fault: Fault) -> None:
        self.fault = self.fault or fault
        super().engine_failed(fault)

    def on_end(self, result: Result) -> None:
        if result.ending is Ending.FLAG and result.culprit == self.color and not self.fault:
            if result.overrun < self.grace:
                problem = _("{name} overran its time by {milliseconds:.0f} ms")
            else:
                problem = _("{name} had not moved after its flag fell")
            message = problem.format(name=self.engine.name, milliseconds=result.overrun * 1000)
            self.fault = self.engine.fault(message, Ending.FLAG)
        super().on_end(result)
        if not self._ended.done():
            self._ended.set_result(result)


class Arena:
    def __init__(
        self, config: WorkerConfig, on_game: Callable[[ScheduledGame, Manager], None]
    ) -> None:
        self._on_game = on_game  # Hears of each game just before it starts.
        self._config = config
        self._judge: Judge | None = None
        self._timers = LoopTimers()
        self._engines: dict[int, Engine] = {}  # By entrant, the longest idle first.
        self._conduct = _conduct_watch(config)
        self._opened = time.monotonic()

    def configure(self, config: WorkerConfig) -> None:
        """The same engines, now with their names."""
        self._config = config
        self._conduct = _conduct_watch(config)
        for entrant, engine in self._engines.items():
            engine.spec = config.specs[entrant]

    async def inspect(self) -> list[EngineInfo]:
        self._judge = Judge(self._config.match.adjudication)
        infos: list[EngineInfo] = []
        entrants = range(len(self._config.specs))
        for first in entrants[::ENGINES_KEPT]:
            engines = [await self._engine(each) for each in entrants[first : first + ENGINES_KEPT]]
            infos += await asyncio.gather(*(engine.start() for engine in engines))
        return infos

    async def play(self, assignment: Assignment) -> Outcome:
        """A game in which Knights was stopped is played again: an engine thought on meanwhile."""
        if assignment.fixture.number > 1 and (pause := self._config.match.conventions.pause):
            await asyncio.sleep(pause)
        replays = 0
        while not (outcome := await self._attempt(assignment, replays)):
            replays += 1
        return outcome

    async def _attempt(self, assignment: Assignment, replays: int) -> Outcome | None:
        match, fixture, opening = self._config.match, assignment.fixture, assignment.opening
        self._judge = self._judge or Judge(match.adjudication)
        engines = [await self._engine(entrant) for entrant in (fixture.white, fixture.black)]
        if not all(engine.driver for engine in engines):
            await asyncio.gather(*map(_start, engines))
        clocks = (match.entrants[fixture.white].clock, match.entrants[fixture.black].clock)
        game = Game(Terms(opening.fen, match.variant, *clocks), map(Move.from_uci, opening.moves))
        policy = ENGINE_IN_MATCH if match.conventions.hears_draw_offers else _DEAF_TO_DRAWS
        ended: asyncio.Future[Result] = asyncio.get_running_loop().create_future()
        white, black = (MatchSeat(engine, policy, ended, self._config.boards) for engine in engines)
        arbiter = LocalArbiter(referee=self._judge.referee(), forfeits=True)
        manager = Manager(game, white, black, self._timers, arbiter=arbiter)
        self._on_game(fixture, manager)
        began, started, stops = time.time(), time.monotonic(), self._timers.stops
        manager.start()
        while True:
            await asyncio.wait([ended], timeout=_LOOK_FOR_STOPS)
            disturbed = self._timers.stops != stops and any(clock.timed for clock in clocks)
            if disturbed and replays < MOST_REPLAYS:
                manager.close()
                return None
            if ended.done():
                break
        result, seconds = ended.result(), time.monotonic() - started
        if self._judge.damage:
            raise self._judge.damage
        if match.conventions.forfeit_needs_mating_material:
            result = _unless_unable_to_mate(game, result)
        played, pgn = write_up(match, fixture, game, result, began, seconds)
        fault = None if result.culprit is None else (white if result.culprit else black).fault
        report = _fault_report(fixture, game, fault) if fault else None
        breaches = self._conduct.breaches(fixture, game, seconds)
        return Outcome(played, pgn, game.board.fen(), seconds, report, breaches, replays, disturbed)

    async def close(self) -> None:
        await asyncio.gather(*(engine.closed() for engine in self._engines.values()))

    async def _engine(self, entrant: int) -> Engine:
        engine = self._engines.pop(entrant, None) or Engine(
            self._config.specs[entrant], independent=True
        )
        self._engines[entrant] = engine
        if self._config.echo:
            engine.tap = partial(self._echo, f"{engine.spec.label}({entrant})")
        if len(self._engines) > ENGINES_KEPT:
            await self._engines.pop(next(iter(self._engines))).closed()
        return engine

    def _echo(self, engine: str, line: str) -> None:
        elapsed = (time.monotonic() - self._opened) * 1000
        os.write(1, f"{elapsed:.0f} {line[0]}{engine}:{line[1:]}\n".encode())


def _conduct_watch(config: WorkerConfig) -> ConductWatch:
    return ConductWatch([place for place, spec in enumerate(config.specs) if spec.dialect == "uci"])


async def _start(engine: Engine) -> None:
    """An engine that no longer starts would lose every game that is left, to no purpose."""
    try:
        await engine.start()
    except EngineError:
        try:
            await engine.start()
        except EngineError as error:
            raise KnightsError(
                _("An engine no longer starts: {error}").format(error=error)
            ) from error


def _unless_unable_to_mate(game: Game, result: Result) -> Result:
    """No forfeit gives the game to a side that could not mate."""
    forfeit = result.ending in (Ending.DISCONNECTION, Ending.STALL, Ending.ILLEGAL_MOVE)
    if (
        forfeit
        and result.winner is not None
        and game.board.has_insufficient_material(result.winner)
    ):
        return replace(result, winner=None)
    return result


def _fault_report(fixture: ScheduledGame, game: Game, fault: Fault) -> EngineFault:
    message = fault.message.partition("\n")[0]
    sections = {
        "Position": game.board.fen(),
        "Started from": game.terms.fen,
        "Moves": " ".join(ply.move.uci() for ply in game.plies),
        "Error output": "".join(f"\n  {line}" for line in fault.error_output.splitlines()),
        "Last dialogue": "".join(f"\n  {line}" for line in fault.dialogue),
    }
    lines = [
        f"{title}: {text or 'none'}".replace(": \n", ":\n", 1) for title, text in sections.items()
    ]
    return EngineFault(message, "\n".join([f"Game {fixture.number}: {message}", *lines, "", ""]))
