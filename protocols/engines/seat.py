"""An engine's seat in one game."""

import random
from dataclasses import replace

from chess import Move

from knights.game import Ply
from knights.game.result import Result
from knights.game.thought import Thought
from knights.manager.timers import Timer
from knights.offers import Action, Offer
from knights.offers.policy import ENGINE, Answer, Policy, engine_takes_draw
from knights.offers.reasons import Cause, MoveRefusal
from knights.protocol import Fault, Protocol
from protocols.engines.driver import SEARCHING, STARTING, Client, Job
from protocols.engines.engine import Engine
from protocols.engines.glance import glance
from protocols.engines.handicap import Handicap

UNCLOCKED_SECONDS = 1.0  # For each move, where neither a clock nor a limit says otherwise.
CHANCE = random.Random()


class EngineSeat(Protocol, Client):
    """With `live`, the Manager's observers hear the engine's thinking.

    The engine is borrowed from the start of the game on. Whoever made it closes it.
    """

    claims_draws = True  # Most engines refuse to play on after a threefold repetition.
    grace = 0.2  # So that a loss on time can say by how much.

    def __init__(
        self, engine: Engine, policy: Policy = ENGINE, *, name: str = "", live: bool = False
    ) -> None:
        super().__init__(name or engine.spec.label, policy)
        self.engine = engine
        self._live = live
        self._job: Job | None = None
        self._draw: Offer | None = None  # The opponent's, until it has ended.
        self._pondering = engine.spec.ponder
        self._handicap = Handicap.of(engine.spec)
        self._instead: Timer | None = None  # Plays a move for which the engine was not asked.
        self._pausing = False  # It has asked for a pause that has not come yet.

    # From the Manager.

    def begin(self) -> None:
        limits = self.engine.spec.limits
        if not (self.manager.clock.controls[self.color].timed or limits.depth or limits.nodes):
            limits = replace(limits, seconds=limits.seconds or UNCLOCKED_SECONDS)
        if self._handicap and (depth := self._handicap.depth):
            limits = replace(limits, depth=min(limits.depth or depth, depth))
        self._job = Job(self, self.manager.game, self.manager.clock, limits, self._live)
        self.engine.assign(self._job)

    def take_turn(self) -> bool:
        if self._handicap and (lapse := self._handicap.lapse(self.manager.game.board, CHANCE)):
            return self._play_instead(*lapse)
        return self.engine.search()

    def interrupt(self) -> None:
        if self._instead:
            self._instead.cancel()
        if self._has_engine():
            self.engine.interrupt()

    def refuse_move(self, move: Move, reason: str) -> None:
        if reason is MoveRefusal.ILLEGAL:
            self.engine.reject_move()
        else:
            self.interrupt()  # Its board has a move that ours lacks.

    def on_move(self, ply: Ply) -> None:
        if self._pondering and ply.color == self.color and not self.manager.paused:
            self.engine.ponder()

    def on_pause(self, paused: bool) -> None:
        if paused:
            self._pausing = False
        else:
            self.engine.obey_guard()

    def on_end(self, result: Result) -> None:
        self._pausing = False
        if self.engine.driver and self._has_engine():
            self.engine.driver.finish(result)

    def make_offer(self, offer: Offer) -> None:
        if offer.action is not Action.DRAW:
            offer.decline(self, Cause.UNANSWERABLE)
            return
        assert self._job
        driver, info = self.engine.driver, self.engine.info
        if driver and driver.phase != STARTING:
            can_hear = driver.hears_draws
        else:
            can_hear = (info.dialect if info else self.engine.spec.dialect) != "uci"
        if can_hear:
            self._draw = offer
            offer.held = self._job.draw_offered = True
            if driver:
                driver.deliver_draw()
        else:
            self._answer_for_engine(offer)

    def on_offer_ended(self, offer: Offer) -> None:
        if offer is self._draw and self._job:
            self._draw = None
            self._job.draw_offered = False

    # From the engine.

    def engine_started(self) -> None:
        driver = self.engine.driver
        if self._draw and driver and not driver.hears_draws:  # It was made during the handshake.
            self._answer_for_engine(self._draw)
        self.manager.start_clock(self)

    def engine_thought(self, thought: Thought) -> None:
        self.manager.report_thought(self, thought)

    def engine_moved(self, move: Move, thought: Thought | None) -> None:
        self.manager.move(self, move, thought)

    def engine_heard_draw(self) -> None:
        if self._draw:
            self._draw.held = False

    def engine_offers_draw(self) -> None:
        self.manager.offer(Action.DRAW, self)

    def engine_resigns(self) -> None:
        manager = self.manager
        if not self._handicap:
            manager.offer(Action.RESIGN, self)
        elif self.engine.driver and self.engine.driver.phase == SEARCHING:
            # It takes its opponent for as strong as it is itself. At this rating, nothing is lost.
            self.engine.interrupt()
            self._play_instead(*glance(manager.game.board))

    def engine_failed(self, fault: Fault) -> None:
        self.manager.report_fault(self, fault)

    def engine_barred(self, fault: Fault) -> None:
        manager = self.manager
        asked = any(isinstance(seat, EngineSeat) and seat._pausing for seat in manager.seats)
        if not (asked or manager.paused or manager.closed or manager.game.result):
            self._pausing = True
            manager.set_paused(True, fault)

    def _play_instead(self, move: Move, thought: Thought | None) -> bool:
        if self.engine.obey_guard():
            return False

        def play() -> None:
            if thought and self._live:
                self.engine_thought(thought)
            self.engine_moved(move, thought)

        self._instead = self.manager.timers.call_later(0, play)
        return True

    def _has_engine(self) -> bool:
        """False once the engine has gone on to another game."""
        return bool(self.engine.driver and self.engine.driver.job is self._job)

    def _answer_for_engine(self, offer: Offer) -> None:
        may_judge = self.policy[Action.DRAW] is Answer.ASK
        if may_judge and engine_takes_draw(self.manager.game, self.color):
            offer.accept(self)
        else:
            offer.decline(self, Cause.ENGINE_PLAYS_ON)
