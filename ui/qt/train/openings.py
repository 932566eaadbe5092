"""An opponent's repertoire, as a tree of moves that grows where it is opened."""

from functools import partial
from typing import TYPE_CHECKING

import chess
from PyQt6.QtCore import Qt
from PyQt6.QtWidgets import QTreeWidgetItem

from knights.game.variant import Variant
from ui.qt.shell import Shell
from ui.qt.train.background import ThreadTools, in_thread
from ui.qt.train.tree import FigureTree
from ui.qt.translation import tr
from ui.wording.guard import why_no_engines
from ui.wording.training import line_in_words

if TYPE_CHECKING:
    from knights.library.explorer import Exploration

_PLACE = Qt.ItemDataRole.UserRole  # The player's colour, and the board.
_Policy = QTreeWidgetItem.ChildIndicatorPolicy


class OpeningTree(FigureTree):
    def __init__(self, shell: Shell) -> None:
        super().__init__(tr("Repertoire"), [tr("Repertoire"), tr("Games"), tr("Score")])
        self._shell = shell
        self._player = ""
        self._shown = 0  # Counts the players, to drop a late answer about an earlier one.
        self.itemExpanded.connect(self._expand)
        self.itemActivated.connect(self._prepare)

    def show_player(self, name: str, variant: Variant) -> None:
        self._player = name
        self._shown += 1
        self.clear()
        if refusal := why_no_engines():
            self.add_group(refusal)
            return
        for color, title in ((chess.WHITE, tr("As White")), (chess.BLACK, tr("As Black"))):
            item = self.add_group(title)
            _place(item, color, variant.board())
            item.setExpanded(True)

    def _expand(self, item: QTreeWidgetItem) -> None:
        if item.childIndicatorPolicy() == _Policy.ShowIndicator:
            self._shell.spawn(self._fill(item, self._shown))

    async def _fill(self, item: QTreeWidgetItem, shown: int) -> None:
        if shown != self._shown:
            return
        color, board = item.data(0, _PLACE)
        found = await in_thread("", partial(_played, self._player, color, board.copy()))
        if shown != self._shown or item.childCount():
            return
        for each in found.moves:
            share = each.score(color)
            score = "–" if share is None else f"{100 * share:.0f}%"
            child = self.add(item, line_in_words(board, [each.move]), f"{each.games:,}", score)
            after = board.copy()
            after.push(each.move)
            _place(child, color, after)
        item.setChildIndicatorPolicy(_Policy.DontShowIndicatorWhenChildless)

    def _prepare(self, item: QTreeWidgetItem) -> None:
        if place := item.data(0, _PLACE):
            self._shell.prepare_against(self._player, *place)


def _played(
    player: str, color: chess.Color, board: chess.Board, tools: ThreadTools
) -> "Exploration":
    from knights.library.explorer import Explorer, Scope  # NumPy, off the window's thread.
    from protocols.exploring import explore

    return explore(Explorer(tools.library), board, Scope(player=player, color=color), 0)


def _place(item: QTreeWidgetItem, color: chess.Color, board: chess.Board) -> None:
    item.setData(0, _PLACE, (color, board))
    item.setChildIndicatorPolicy(_Policy.ShowIndicator)
