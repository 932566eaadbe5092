"""An engine's seat in a match game, and the report of its fault."""

import asyncio
from collections import deque
from collections.abc import Mapping

from chess import BLACK, WHITE, Move

from knights.game import Ply
from knights.game.result import Ending, Result
from knights.game.thought import Thought
from knights.manager import Manager
from knights.match.fixture import ScheduledGame
from knights.match.searches import Search
from knights.offers.policy import Policy
from knights.protocol import Fault, Observer
from knights.text.language import _
from protocols.engines.engine import Engine
from protocols.engines.seat import EngineSeat
from protocols.hosting.match.messages import EngineFault

SEARCH_LINES_KEPT = 250


class MatchSeat(EngineSeat):
    """It hears of the end itself: an observer would be called on every ply."""

    grace = 0.2  # Long enough to measure a late move's overrun.

    def __init__(
        self, engine: Engine, policy: Policy, ended: "asyncio.Future[Result]", live: bool
    ) -> None:
        super().__init__(engine, policy, live=live)
        self.fault: Fault | None = None
        self.searches: dict[int, Search] = {}
        self._ended = ended
        engine.heard = None

    def engine_failed(self, fault: Fault) -> None:
        self.fault = self.fault or fault
        super().engine_failed(fault)

    def on_end(self, result: Result) -> None:
        if result.ending is Ending.FLAG and result.culprit == self.color and not self.fault:
            if self.was_cut_short(result):
                problem = _("{name} had not moved, and overran by at least {milliseconds:.0f} ms")
            else:
                problem = _("{name} overran its time by {milliseconds:.0f} ms")
            message = problem.format(name=self.engine.name, milliseconds=result.overrun * 1000)
            self.fault = self.engine.fault(message, Ending.FLAG)
        super().on_end(result)
        if not self._ended.done():
            self._ended.set_result(result)

    def was_cut_short(self, flag: Result) -> bool:
        """Whether the wait for its move was given up. Timers may fire a millisecond early."""
        return flag.overrun >= self.manager.clock.controls[self.color].margin + self.grace - 0.002

    def fault_report(self, fixture: ScheduledGame) -> EngineFault | None:
        if not self.fault:
            return None
        game, message = self.manager.game, self.fault.message.partition("\n")[0]
        sections: Mapping[str, str] = {
            "Position": game.board.fen(),
            "Started from": game.terms.fen,
            "Moves": " ".join(ply.move.uci() for ply in game.plies),
            "Clocks": f"White {self._dial(WHITE)}, Black {self._dial(BLACK)}",
            "Last request": _indented(self.engine.last_request),
            "Error output": _indented(self.fault.error_output),
            "Last dialogue": _indented("\n".join(self.fault.dialogue)),
        }
        lines = [
            f"{title}: {text or 'none'}".replace(": \n", ":\n", 1)
            for title, text in sections.items()
        ]
        return EngineFault(
            message, "\n".join([f"Game {fixture.number}: {message}", *lines, "", ""])
        )

    def _dial(self, color: bool) -> str:
        clock = self.manager.clock
        return f"{clock.left(color):.3f} s" if clock.controls[color].timed else "untimed"


class ListeningSeat(MatchSeat):
    """It keeps what its UCI engine said for each move, which most quick games do without."""

    def begin(self) -> None:
        self._heard = self.engine.heard = deque(maxlen=SEARCH_LINES_KEPT)
        super().begin()

    def take_turn(self) -> bool:
        if not self.engine.spec.ponder:
            self._heard.clear()
        return super().take_turn()

    def engine_moved(self, move: Move, thought: Thought | None) -> None:
        lines = [line for line in map(str.strip, self._heard) if line != "readyok"]
        self._heard.clear()
        # A search that was stopped ends with a `bestmove` too.
        ends = [0, *(at for at, line in enumerate(lines, 1) if line.startswith("bestmove"))]
        if len(ends) > 1:
            self.searches[len(self.manager.game.plies)] = lines[ends[-2] : ends[-1]]
        super().engine_moved(move, thought)


class DebtRelief(Observer):
    """After an overrun within the margin, the clock starts again from zero."""

    def __init__(self, manager: Manager) -> None:
        self._manager = manager

    def on_move(self, ply: Ply) -> None:
        stage, _to_go = self._manager.clock.stages[ply.color]
        if ply.clock < stage.increment:
            self._manager.add_time(ply.color, stage.increment - ply.clock)
            ply.clock = stage.increment


def _indented(text: str) -> str:
    return "".join(f"\n  {line}" for line in text.splitlines())
