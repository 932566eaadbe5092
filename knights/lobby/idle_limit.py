"""How long a game may keep a house engine, which others want too, without a move."""

import math

from knights.game import Ply
from knights.game.result import Ending, Result
from knights.lobby.endings import BreakOff
from knights.lobby.server_game import ServerGame
from knights.lobby.services import LobbyServices
from knights.manager.timers import Alarm
from knights.protocol import Observer


class IdleLimit(Observer):
    def __init__(self, server_game: ServerGame, services: LobbyServices) -> None:
        self._server_game = server_game
        self._patience = services.patience
        self._alarm = Alarm(services.timers, self._free_engine)
        self._restart()

    def on_move(self, ply: Ply) -> None:
        self._restart()

    def on_takeback(self, plies: int) -> None:
        self._restart()

    def on_pause(self, paused: bool) -> None:
        """Only a director's pause counts. A player could keep the engine by dropping out."""
        if self._server_game.fixture:
            self._restart()

    def on_end(self, result: Result) -> None:
        self._alarm.cancel()

    def _restart(self) -> None:
        self._alarm.set_in(self._seconds())

    def _seconds(self) -> float:
        server_game, game, patience = self._server_game, self._server_game.game, self._patience
        if server_game.frozen:
            return math.inf
        if server_game.players[game.board.turn].resident:
            # Its flag is its limit, but in its first move that does not fall.
            return math.inf if server_game.clocks_run else server_game.conditions.clock.initial
        if server_game.fixture:
            return patience.for_tournament_move
        return patience.for_first_move if len(game.plies) < 2 else patience.for_later_move

    def _free_engine(self) -> None:
        server_game = self._server_game
        if server_game.fixture:
            server_game.forfeit(server_game.players[server_game.game.board.turn], Ending.STALL)
        else:
            server_game.break_off(BreakOff.IDLE)
