"""Where the user's games left their repertoires."""

import asyncio

from PyQt6.QtCore import Qt
from PyQt6.QtGui import QShowEvent
from PyQt6.QtWidgets import QTreeWidgetItem, QWidget

from knights.library.training.repertoire import Departure, departures
from knights.store.listing import Listed
from knights.store.training import Deck, DeckKind
from ui.qt.shell import Shell
from ui.qt.train.background import ThreadTools, in_thread
from ui.qt.train.tree import FigureTree
from ui.qt.translation import tr
from ui.qt.widgets import column, label
from ui.wording import training as words
from ui.wording.library import players_of

SHOWN = 200
GAMES_SHOWN = 20
_GAME = Qt.ItemDataRole.UserRole
Found = tuple[list[tuple[Deck, list[Departure]]], dict[int, Listed]]


class DeparturesView(QWidget):
    def __init__(self, shell: Shell) -> None:
        super().__init__()
        self._shell = shell
        self._task: asyncio.Task[None] | None = None
        self.status = label(role="muted", wrap=True)
        title = tr("Where your games left your repertoire")
        self.tree = FigureTree(title, [title, tr("Games")])
        self.setLayout(column(self.status, self.tree, margin=20))
        self.setFocusProxy(self.tree)
        self.tree.itemActivated.connect(self._open)

    def showEvent(self, event: QShowEvent | None) -> None:
        if self._task:
            self._task.cancel()
        self.status.setText(tr("Working…"))
        self._task = self._shell.spawn(self._load())

    async def _load(self) -> None:
        decks, games = await in_thread(self._shell.settings.name, _find)
        self.tree.clear()
        for deck, found in decks:
            group = self.tree.add_group(words.deck_title(deck))
            for left in found[:SHOWN]:
                text = words.departure_in_words(left, deck.white)
                item = self.tree.add(group, text, f"{len(left.games):,}")
                item.setData(0, _GAME, (left.games[0], len(left.board.move_stack)))
                if left.board.move_stack:
                    way = words.line_in_words(left.board.root(), left.board.move_stack)
                    self.tree.add(item, way).setData(0, _GAME, item.data(0, _GAME))
                for game in map(games.__getitem__, left.games[:GAMES_SHOWN]):
                    about = f"{' – '.join(players_of(game))}  {game.score}  {game.date}"
                    place = (game.id, len(left.board.move_stack))
                    self.tree.add(item, about).setData(0, _GAME, place)
            group.setExpanded(True)
        if not decks:
            self.status.setText(tr("Import a repertoire under Practice to compare your games."))
        elif not games:
            self.status.setText(tr("No game is known to be yours. Find your name under Players."))
        elif any(found for _deck, found in decks):
            self.status.setText(tr("Return or a double click opens the game at that move."))
        else:
            self.status.setText(tr("None of your games left your repertoire."))

    def _open(self, item: QTreeWidgetItem) -> None:
        if place := item.data(0, _GAME):
            self._shell.analyse_stored(place[0], plies=place[1])


def _find(tools: ThreadTools) -> Found:
    own, found = tools.you.games(tools.library), []
    for deck in tools.training.decks(0):
        if deck.kind is DeckKind.REPERTOIRE:
            ids = tools.while_wanted([game.id for game, color in own if color == deck.white])
            found.append((deck, departures(tools.library, ids, tools.training.lines(deck.id))))
    return found, {side.game.id: side.game for side in own}
