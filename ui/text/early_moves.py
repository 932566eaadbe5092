"""Moves typed before their turn wait for it, while other lines act at once."""

import asyncio
from collections import deque

from chess import Move

from knights.game import Ply
from knights.game.result import Result
from knights.protocol import Observer
from knights.text.language import _
from protocols.online.game import OnlineGame, OpponentSeat
from ui.text.board import TextBoard
from ui.text.console import say


class EarlyMoves(Observer):
    @classmethod
    def of(cls, game: OnlineGame, board: TextBoard) -> "EarlyMoves | None":
        """None unless a person plays."""
        if game.seat and game.seat.local and isinstance(game.opponent, OpponentSeat):
            return cls(board, game.opponent)
        return None

    def __init__(self, board: TextBoard, opponent: OpponentSeat) -> None:
        self.none_left = asyncio.Event()
        self.none_left.set()
        self._board = board
        self._opponent = opponent
        self._waiting: deque[str] = deque()
        board.manager.watch(self)

    def add(self, line: str) -> None:
        if self._board.manager.paused:
            self._board.on_pause(True)
            return
        if not self._our_turn():
            say(_("It is not your move. {move} will be played when it is.").format(move=line))
        self._waiting.append(line)
        self.none_left.clear()
        self._play()

    def forget(self) -> None:
        """They were meant for a position that will not come."""
        if self._waiting:
            say(_("Not played: {moves}.").format(moves=" ".join(self._waiting)))
        self._waiting.clear()
        self.none_left.set()

    def on_move(self, ply: Ply) -> None:
        asyncio.get_running_loop().call_soon(self._play)

    def on_takeback(self, plies: int) -> None:
        self.forget()

    def on_pause(self, paused: bool) -> None:
        self.forget()

    def on_refusal(self, move: Move, reason: str) -> None:
        self.forget()

    def on_end(self, result: Result) -> None:
        self.forget()

    def _our_turn(self) -> bool:
        turn = self._board.manager.game.board.turn
        return turn != self._opponent.color and not self._opponent.in_flight

    def _play(self) -> None:
        if self._waiting and self._our_turn():
            self._board.handle(self._waiting.popleft())
            if not (self._waiting and self._opponent.in_flight):
                self.forget()
