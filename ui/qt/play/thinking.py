"""Each engine's evaluation and best line, for somebody who watches them play."""

import chess
from PyQt6.QtCore import QTimer
from PyQt6.QtWidgets import QFrame, QGridLayout

from knights.game import Ply
from knights.game.thought import Thought, score_text
from knights.manager import Manager
from knights.protocol import Observer
from protocols.engines.guard import GUARD
from ui.qt.translation import tr
from ui.qt.widgets import ElidedLabel, label, set_role
from ui.wording.game import side
from ui.wording.moves import shown_move

REDRAW_MS = 100
PLIES_SHOWN = 10


class Thinking(QFrame, Observer):
    """Scores are from White's side. However fast they come, they are drawn ten times a second."""

    def __init__(self) -> None:
        super().__init__()
        self._manager: Manager | None = None
        self._latest: dict[chess.Color, tuple[Thought, chess.Board]] = {}
        self._redraw = QTimer(self)
        self._redraw.setSingleShot(True)
        self._redraw.timeout.connect(self._write)
        self.scores = {color: label(role="heading") for color in chess.COLORS}
        self.depths = {color: label(role="caption") for color in chess.COLORS}
        self.lines = {color: ElidedLabel() for color in chess.COLORS}
        set_role(self, "card")
        grid = QGridLayout(self)
        grid.setContentsMargins(16, 10, 16, 10)
        grid.setVerticalSpacing(1)
        grid.setColumnMinimumWidth(0, 66)
        grid.setColumnStretch(1, 1)
        grid.setRowMinimumHeight(2, 6)
        for top, color in ((0, chess.BLACK), (3, chess.WHITE)):
            grid.addWidget(self.scores[color], top, 0, 2, 1)
            grid.addWidget(self.depths[color], top, 1)
            grid.addWidget(self.lines[color], top + 1, 1)
        self.hide()

    def follow(self, manager: Manager) -> None:
        """It stays hidden from a player, who would otherwise read the opponent's mind."""
        self._manager = manager
        self.start_afresh()
        if not any(seat.local for seat in manager.seats):
            manager.watch(self)

    def start_afresh(self) -> None:
        self._forget()
        watching = self._manager and not any(seat.local for seat in self._manager.seats)
        self.setVisible(bool(watching) and not GUARD.refusal)

    def on_thought(self, color: chess.Color, thought: Thought) -> None:
        if self._manager and thought.rank == 1 and color == self._manager.game.board.turn:
            self._latest[color] = (thought, self._manager.game.board.copy(stack=False))
            if not self._redraw.isActive():
                self._redraw.start(REDRAW_MS)

    def on_move(self, ply: Ply) -> None:
        """A move from a book has no evaluation, and the last would be of another position."""
        if not ply.thought:
            self._blank(ply.color)
            words = tr("No evaluation for {move}")
            self.lines[ply.color].setText(words.format(move=shown_move(ply.san)))

    def on_takeback(self, plies: int) -> None:
        self._forget()

    def _forget(self) -> None:
        for color in chess.COLORS:
            self._blank(color)

    def _blank(self, color: chess.Color) -> None:
        self._latest.pop(color, None)
        self.scores[color].setText("–")
        self.depths[color].setText(side(color))
        self.lines[color].clear()

    def _write(self) -> None:
        for color, (thought, board) in self._latest.items():
            words = tr("{side} · depth {depth}").format(side=side(color), depth=thought.depth)
            self.scores[color].setText(score_text(thought.score if color else -thought.score))
            self.depths[color].setText(words)
            line = board.variation_san(thought.moves(board)[:PLIES_SHOWN])
            self.lines[color].setText(shown_move(line))
        self._latest.clear()
