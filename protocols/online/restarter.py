"""A server's clock does not stop for a crashed engine, so it is started again at once."""

from knights.manager.mirror import ServerSeat
from knights.protocol import Fault, Observer
from protocols.engines.engine import Engine

ENGINE_RESTARTS = 2  # In one game.


class EngineRestarter(Observer):
    def __init__(self, opponent: ServerSeat, engine: Engine) -> None:
        self._opponent = opponent
        self._engine = engine
        self._left = ENGINE_RESTARTS

    def on_fault(self, fault: Fault) -> None:
        if not self._engine.driver and self._left:
            self._left -= 1
            self._opponent.manager.timers.call_later(0, self._prompt)

    def _prompt(self) -> None:
        ours = self._opponent.manager.game.board.turn != self._opponent.color
        if ours and not self._engine.driver:
            self._opponent.mirror.prompt()
