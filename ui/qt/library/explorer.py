"""The explorer as a panel: what the library's games played in the position on the board."""

from functools import partial
from typing import TYPE_CHECKING, NamedTuple

import chess
from PyQt6.QtCore import QTimer, pyqtSignal
from PyQt6.QtGui import QResizeEvent, QShowEvent
from PyQt6.QtWidgets import QWidget

from knights.library.library import Library
from knights.store.listing import Listed
from knights.text.errors import KnightsError
from knights.text.language import pgettext
from knights.text.printable import printable_lines
from ui.qt.library.background import indexer_of
from ui.qt.library.explorer_lists import OUTCOMES, OutcomeBar, ShortList
from ui.qt.library.filters import color_box, text_box
from ui.qt.library.model import result_text
from ui.qt.library.reader import Reader
from ui.qt.shell import Shell
from ui.qt.translation import sentence, tr
from ui.qt.widgets import Segmented, choice_box, column, label, row, splitter
from ui.wording.library import (
    exploration_in_words,
    players_of,
    score_in_percent,
    unindexed_in_words,
)
from ui.wording.moves import shown_move

if TYPE_CHECKING:
    from knights.library.explorer import Exploration, Explorer

GAMES_SHOWN = 200
REFRESH_MS = 2_000  # While games are being indexed.
_BAR = 3  # Its column.
_ROOM_FOR_BOTH = 28  # Heights of a line. A lower panel shows one list at a time.


class _Findings(NamedTuple):
    found: "Exploration"
    games: list[Listed]
    collections: list[str]


class ExplorerPanel(QWidget):
    """It asks nothing while it is hidden. Await `shut_down` before the window closes."""

    move_chosen = pyqtSignal(object)  # A `chess.Move`, legal in the position shown.
    game_chosen = pyqtSignal(int)

    def __init__(self, shell: Shell) -> None:
        super().__init__()
        self.reader = Reader(shell, self._show_failure)
        self.player = text_box(tr("Player"), tr("A name, or whole words of it"))
        self.color = color_box()
        self.collection = choice_box({"": tr("All games")})
        self.collection.setAccessibleName(tr("Collection"))
        self.summary = label(role="muted", wrap=True)
        self.summary.setMinimumWidth(1)  # A long name must not widen the window.
        titles = (tr("Move"), tr("Games"), tr("Score"), "", tr("Elo"))
        self.moves = ShortList(tr("Moves played here"), titles, wide=[_BAR])
        self.moves.setItemDelegateForColumn(_BAR, OutcomeBar(self.moves))
        headings = (pgettext("column", "White"), pgettext("column", "Black"), "", tr("Year"))
        self.games = ShortList(tr("Games that reach this position"), headings, wide=[0, 1])
        lists = {self.moves: tr("Moves"), self.games: tr("Games")}
        self.which = Segmented(lists, tr("Explorer"))
        self._board = chess.Board()
        self._shown: _Findings | None = None
        self._explorer: Explorer | None = None  # It belongs to the reader's thread.
        self._indexer = indexer_of(shell)
        self._refresh_due = QTimer(self)
        self._refresh_due.setSingleShot(True)

        filters = row(self.player, self.color, spacing=6)
        filters.setStretch(0, 1)
        filters.setStretch(1, 1)
        panes = splitter(self.moves, self.games, vertical=True)
        panes.setStretchFactor(1, 1)
        panes.setSizes([3_000, 2_000])
        heading = row(self.summary, self.which, spacing=6)
        heading.setStretch(0, 1)
        layout = column(filters, self.collection, heading, panes, spacing=6)
        layout.setStretchFactor(panes, 1)
        self.setLayout(layout)
        self.collection.hide()

        self.player.textChanged.connect(self.refresh)
        self.color.currentIndexChanged.connect(self.refresh)
        self.collection.activated.connect(self.refresh)
        self.which.chosen.connect(self._fit_lists)
        self.moves.chosen.connect(self._choose_move)
        self.games.chosen.connect(self._choose_game)
        self._refresh_due.timeout.connect(self.refresh)
        self._indexer.advanced.connect(self._refresh_soon)
        self._indexer.finished.connect(self.refresh)
        shell.guard_changed.connect(self._ask_anew)

    def show_position(self, board: chess.Board) -> None:
        self._board = board.copy()
        self._shown = None  # Until the answer comes, the rows are another position's.
        self.refresh()

    def set_player(self, name: str, color: chess.Color | None) -> None:
        self.player.setText(name)
        self.color.setCurrentIndex((None, chess.WHITE, chess.BLACK).index(color))

    def refresh(self) -> None:
        player = self.player.text().strip()
        self.color.setEnabled(bool(player))
        if self.isVisible():
            scope = self.collection.currentData(), player, self.color.currentData()
            self.reader.ask(partial(self._find, self._board.copy(), *scope), self._show)

    async def shut_down(self) -> None:
        self._refresh_due.stop()
        await self.reader.close()

    def showEvent(self, event: QShowEvent | None) -> None:
        self._ask_anew()
        self._indexer.start()

    def resizeEvent(self, event: QResizeEvent | None) -> None:
        self._fit_lists()

    def _fit_lists(self) -> None:
        both = self.height() >= _ROOM_FOR_BOTH * self.fontMetrics().height()
        self.which.setHidden(both)
        for each in (self.moves, self.games):
            each.setVisible(both or each is self.which.value)

    def _ask_anew(self) -> None:
        self._clear("")
        self.reader.forget()
        self.refresh()

    def _refresh_soon(self) -> None:
        if not self._refresh_due.isActive():
            self._refresh_due.start(REFRESH_MS)

    def _find(
        self, board: chess.Board, collection: str, player: str, color: bool | None, library: Library
    ) -> _Findings:
        from knights.library.explorer import Explorer, Scope  # NumPy, once the panel is used.
        from protocols.exploring import explore

        self._explorer = self._explorer or Explorer(library)
        names = library.collections.names()
        scope = Scope(collection if collection in names else "", player, color)
        found = explore(self._explorer, board, scope, GAMES_SHOWN)
        return _Findings(found, list(library.describe(found.ids)), names)

    def _show(self, findings: _Findings) -> None:
        found, shown, self._shown = findings.found, self._shown, findings
        words = exploration_in_words(found, self.player.text())
        if found.unindexed:
            words += f"\n{unindexed_in_words(found.unindexed)}"
        self.summary.setText(printable_lines(words))
        if shown == findings:
            return  # The lists keep their places.
        self._offer(findings.collections)
        rows = []
        for move in found.moves:
            outcomes = tr("White won {white:,}, Black won {black:,}, {draws:,} drawn").format(
                white=move.white, black=move.black, draws=move.draws
            )
            score, rating = score_in_percent(move, self._board.turn), str(move.rating or "")
            rows.append((shown_move(move.san), f"{move.games:,}", score, outcomes, rating))
        self.moves.show_rows(rows)
        for line, move in enumerate(found.moves):
            if item := self.moves.item(line, _BAR):
                item.setData(OUTCOMES, (move.white, move.draws, move.black))
                item.setToolTip(item.text())
        self.games.show_rows(
            [(*players_of(game), result_text(game), game.date[:4]) for game in findings.games]
        )

    def _offer(self, collections: list[str]) -> None:
        box, chosen = self.collection, self.collection.currentData()
        if collections != [box.itemData(place) for place in range(1, box.count())]:
            while box.count() > 1:
                box.removeItem(1)
            for name in collections:
                box.addItem(name, name)
            box.setCurrentIndex(max(box.findData(chosen), 0))
        box.setVisible(bool(collections))

    def _show_failure(self, error: KnightsError) -> None:
        self._clear(sentence(str(error)))

    def _clear(self, words: str) -> None:
        self._shown = None
        self.summary.setText(words)
        self.moves.show_rows([])
        self.games.show_rows([])

    def _choose_move(self, line: int) -> None:
        if self._shown:
            self.move_chosen.emit(self._shown.found.moves[line].move)

    def _choose_game(self, line: int) -> None:
        if self._shown:
            self.game_chosen.emit(self._shown.games[line].id)
