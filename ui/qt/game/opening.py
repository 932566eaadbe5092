"""The opening's name."""

import asyncio

import chess
from PyQt6 import sip

from ui.qt.widgets import ElidedLabel, set_tip


class OpeningLabel(ElidedLabel):
    """The names load off the window's thread, once there is a move to name."""

    def __init__(self) -> None:
        super().__init__(role="muted")
        self._board = chess.Board()
        self._unnamed = ""
        self._loading: asyncio.Future[object] | None = None

    def show_position(self, board: chess.Board, unnamed: str = "") -> None:
        """`unnamed` is shown where there is no name."""
        self._board, self._unnamed = board, unnamed
        if self._loading is None and board.move_stack:
            from knights.game.opening_names import opening_at

            loop = asyncio.get_running_loop()
            self._loading = loop.run_in_executor(None, opening_at, chess.Board())
            self._loading.add_done_callback(lambda _: None if sip.isdeleted(self) else self._name())
        self._name()

    def _name(self) -> None:
        opening = None
        if self._loading and self._loading.done():
            from knights.game.opening_names import opening_of

            opening = opening_of(self._board)
        self.setText(str(opening or self._unnamed))
        set_tip(self, str(opening or ""))
