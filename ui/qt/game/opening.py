"""The opening's name."""

import asyncio

import chess

from knights.game.opening_names import names, opening_name
from ui.qt.widgets import ElidedLabel, set_tip


class OpeningLabel(ElidedLabel):
    """The names load off the window's thread, once there is a move to name."""

    def __init__(self) -> None:
        super().__init__(role="muted")
        self._board = chess.Board()
        self._unnamed = ""
        self._names: asyncio.Future[dict[str, str]] | None = None

    def show_position(self, board: chess.Board, unnamed: str = "") -> None:
        """`unnamed` is shown where there is no name."""
        self._board, self._unnamed = board, unnamed
        if self._names is None and board.move_stack:
            self._names = asyncio.get_running_loop().run_in_executor(None, names)
            self._names.add_done_callback(lambda _: self._name())
        self._name()

    def _name(self) -> None:
        name = ""
        if self._names and self._names.done():
            name = opening_name(self._board)
        self.setText(name or self._unnamed)
        set_tip(self, name)
