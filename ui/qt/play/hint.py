"""Shows the move that the analysis engine would play."""

import asyncio

import chess
from PyQt6.QtCore import QObject

from knights.game.variant import variant_of
from knights.text.errors import KnightsError
from protocols.engines.engine import Engine
from protocols.engines.spec import Limits
from ui.qt.board.state import Shape
from ui.qt.game.view import GameView
from ui.qt.translation import tr
from ui.qt.widgets import add_shortcut, icon_button, set_tip
from ui.wording.guard import why_no_engines
from ui.wording.moves import shown_move

THINKING = Limits(seconds=0.7)


class Hint(QObject):
    def __init__(self, view: GameView) -> None:
        super().__init__(view)
        self._view = view
        self._search: asyncio.Task[None] | None = None
        self._asked_about = ""  # a FEN
        self.button = icon_button("hint", tr("Hint"), self._ask)
        add_shortcut(self.button, "Ctrl+H", self.button.click)
        view.changed.connect(self._follow)
        view.shell.guard_changed.connect(self._follow)

    def _obstacle(self) -> str:
        if refusal := why_no_engines():
            return refusal
        return "" if self._view.board.choices.on_turn else tr("Hints are for your own move")

    def _follow(self) -> None:
        obstacle = self._obstacle()
        self.button.setEnabled(not obstacle)
        set_tip(self.button, obstacle or tr("Hint (Ctrl+H)"))
        if self._search and (obstacle or self._view.fen() != self._asked_about):
            self._search.cancel()
            self._search = None
            self._view.board.set_shapes([])
            self._view.status.retract(self)

    def _ask(self) -> None:
        if not self._search or self._search.done():
            self._asked_about = self._view.position.fen()
            self._search = self._view.shell.spawn(self._find(self._view.position))

    async def _find(self, board: chess.Board) -> None:
        from protocols.engines.analysis import analyse
        from protocols.engines.choice import engine_for

        view = self._view
        engine = None
        view.status.say(tr("Hint: thinking…"), speaker=self)
        try:
            engine = Engine(await engine_for(view.shell.settings, variant_of(board)))
            best, *_others = await analyse(engine, board, THINKING)
            moves = best.moves(board)[:1]
            words = tr("Hint: the engine has none")
            if moves:
                words = tr("Hint: {move}").format(move=shown_move(board.san(moves[0])))
            view.board.set_shapes(Shape(each.from_square, each.to_square, "blue") for each in moves)
            view.status.say(words, speaker=self)
            view.shell.announce(words)
        except KnightsError as error:
            view.status.retract(self)
            view.shell.report(error)
        finally:
            if engine:
                await engine.closed()
