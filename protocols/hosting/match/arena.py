"""Where a worker plays its games, one at a time, keeping engines from one to the next."""

import asyncio
import time
from collections.abc import Callable
from dataclasses import replace

from chess import Move

from knights.game import Game, Terms
from knights.game.result import Ending, Result
from knights.manager import Manager
from knights.manager.arbiter import LocalArbiter
from knights.match.adjudication import Judge
from knights.match.conduct import ConductWatch
from knights.match.fixture import CUT_SHORT, ScheduledGame
from knights.match.searches import move_records
from knights.match.settings.conventions import Conventions
from knights.match.write_pgn import EngineOutput, write_up
from knights.offers import Action
from knights.offers.policy import ENGINE_IN_MATCH, Answer, Policy
from knights.text.errors import KnightsError
from knights.text.language import _
from protocols.engines.driver import Handling
from protocols.engines.engine import Engine, EngineError
from protocols.engines.spec import EngineSpec
from protocols.hosting.match.dialogue import DialogueLog
from protocols.hosting.match.loaded import loaded_files
from protocols.hosting.match.messages import Assignment, Outcome, StartedEngine, WorkerConfig
from protocols.hosting.match.seats import DebtRelief, ListeningSeat, MatchSeat
from protocols.loop import LoopTimers

ENGINES_KEPT = 4  # Idle engines keep their hash tables, so a large field cannot all stay.
MOST_REPLAYS = 3  # An overloaded machine looks stopped again and again.
_LOOK_FOR_STOPS = 1.0

_DEAF_TO_DRAWS: Policy = {**ENGINE_IN_MATCH, Action.DRAW: Answer.DECLINE}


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
        self._log = DialogueLog(config.log, config.echo)

    async def configure(self, config: WorkerConfig) -> None:
        """The same engines, now with their names. One with other settings has to start again."""
        self._config = config
        self._conduct = _conduct_watch(config)
        for entrant, engine in list(self._engines.items()):
            spec = self._patient(config.specs[entrant])
            if replace(engine.spec, name=spec.name, dialect=spec.dialect) == spec:
                engine.spec = spec
            else:
                await self._engines.pop(entrant).closed()

    async def inspect(self) -> list[StartedEngine]:
        self._judge = Judge(self._config.match.adjudication, self._config.match.conventions)
        started: list[StartedEngine] = []
        entrants = range(len(self._config.specs))
        for first in entrants[::ENGINES_KEPT]:
            engines = [await self._engine(each) for each in entrants[first : first + ENGINES_KEPT]]
            launched = time.time()
            infos = await asyncio.gather(*(engine.start() for engine in engines))
            for engine, info in zip(engines, infos, strict=True):
                loaded = loaded_files(engine.spec, engine.pid, launched, info)
                started.append(StartedEngine(info, loaded))
        return started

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
        self._judge = self._judge or Judge(match.adjudication, match.conventions)
        self._log.game = fixture.number
        engines = [await self._engine(entrant) for entrant in (fixture.white, fixture.black)]
        if not all(engine.driver for engine in engines):
            await asyncio.gather(*map(_start, engines))
        clocks = (match.entrants[fixture.white].clock, match.entrants[fixture.black].clock)
        game = Game(Terms(opening.fen, match.variant, *clocks), map(Move.from_uci, opening.moves))
        policy = ENGINE_IN_MATCH if match.conventions.hears_draw_offers else _DEAF_TO_DRAWS
        ended: asyncio.Future[Result] = asyncio.get_running_loop().create_future()
        white, black = (self._seat(engine, policy, ended) for engine in engines)
        arbiter = LocalArbiter(referee=self._judge.referee(), forfeits=True)
        manager = Manager(game, white, black, self._timers, arbiter=arbiter)
        if match.conventions.forgives_debt and any(clock.margin for clock in clocks):
            manager.watch(DebtRelief(manager))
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
        if failure := self._judge.damage or self._log.failure:
            raise failure
        culprit = None if result.culprit is None else white if result.culprit else black
        if culprit and result.ending is Ending.FLAG and culprit.was_cut_short(result):
            result = replace(result, detail=CUT_SHORT)
        result, output = _by_convention(game, result, match.conventions), _output(white, black)
        outcome = Outcome(
            *write_up(match, fixture, game, result, began, seconds, output),
            game.board.fen(),
            seconds,
            culprit.fault_report(fixture) if culprit else None,
            self._conduct.breaches(fixture, game, output.searches, seconds),
            replays,
            disturbed,
            moves=move_records(game, output.searches) if self._config.moves else (),
        )
        # Freed now, its memory serves the next game; left to the collector, it would hold one up.
        game.plies.clear()
        game.board.clear_stack()
        return outcome

    def _seat(self, engine: Engine, policy: Policy, ended: "asyncio.Future[Result]") -> MatchSeat:
        config = self._config
        quotes = config.moves or config.match.comments or config.match.conventions.copied_lines
        listens = engine.spec.dialect == "uci" and (quotes or self._conduct.wants_next_game)
        return (ListeningSeat if listens else MatchSeat)(engine, policy, ended, config.boards)

    async def close(self) -> None:
        await asyncio.gather(*(engine.closed() for engine in self._engines.values()))
        self._log.close()

    async def _engine(self, entrant: int) -> Engine:
        engine = self._engines.pop(entrant, None) or self._new_engine(entrant)
        self._engines[entrant] = engine
        if len(self._engines) > ENGINES_KEPT:
            await self._engines.pop(next(iter(self._engines))).closed()
        return engine

    def _new_engine(self, entrant: int) -> Engine:
        spec, rules = self._config.specs[entrant], self._config.match.conventions
        engine = Engine(self._patient(spec), independent=True)
        engine.handling = Handling(
            rules.new_game_patience, rules.ping_patience, rules.whole_move_time, rules.takes_bounds
        )
        self._log.follow(engine, entrant)
        return engine

    def _patient(self, spec: EngineSpec) -> EngineSpec:
        return replace(
            spec, patience=self._config.match.conventions.start_patience or spec.patience
        )


def _conduct_watch(config: WorkerConfig) -> ConductWatch:
    uci = [place for place, spec in enumerate(config.specs) if spec.dialect == "uci"]
    return ConductWatch(config.match, uci)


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


def _by_convention(game: Game, result: Result, conventions: Conventions) -> Result:
    """Runners differ on a forfeit against a side that could not mate."""
    if result.ending is Ending.FLAG and conventions.flag_always_loses:
        return replace(result, winner=not result.culprit)
    forfeit = result.ending in (Ending.DISCONNECTION, Ending.STALL, Ending.ILLEGAL_MOVE)
    if (
        forfeit
        and conventions.forfeit_needs_mating_material
        and result.winner is not None
        and game.board.has_insufficient_material(result.winner)
    ):
        return replace(result, winner=None)
    return result


def _output(white: MatchSeat, black: MatchSeat) -> EngineOutput:
    infos = [seat.engine.info for seat in (white, black)]
    return EngineOutput(
        white.searches | black.searches,
        tuple(info.name if info else "" for info in infos),
        tuple(info.author if info else "" for info in infos),
    )
