"""Training, the user's repertoire against their games, and a player's page."""

from PyQt6.QtGui import QShowEvent
from PyQt6.QtWidgets import QTabWidget

from knights.store.training import TrainingStore
from ui.qt.pages import Page
from ui.qt.shell import Shell
from ui.qt.train.departures import DeparturesView
from ui.qt.train.player import PlayerView
from ui.qt.train.practice import PracticeView
from ui.qt.translation import tr
from ui.qt.widgets import row


class TrainPage(Page):
    def __init__(self, shell: Shell) -> None:
        super().__init__(shell)
        self._training = TrainingStore()
        self.practice = PracticeView(shell, self._training)
        self.departures = DeparturesView(shell)
        self.player = PlayerView(shell, self._training)
        self.tabs = QTabWidget()
        self.tabs.addTab(self.practice, tr("Practice"))
        self.tabs.addTab(self.departures, tr("Repertoire"))
        self.tabs.addTab(self.player, tr("Players"))
        self.setLayout(row(self.tabs))
        self.setFocusProxy(self.practice)
        self.tabs.currentChanged.connect(self._refresh)

    def review_games(self, ids: list[int]) -> None:
        self.tabs.setCurrentWidget(self.practice)
        if ids:
            self.shell.spawn(self.practice.reviews.add(ids))

    def show_player(self, name: str) -> None:
        self.tabs.setCurrentWidget(self.player)
        self.player.show_player(name)
        self.player.setFocus()

    def fen(self) -> str | None:
        attempt = self.practice.drill.attempt
        return attempt.board.fen() if attempt else None

    async def shut_down(self) -> None:
        await self.practice.shut_down()

    def showEvent(self, event: QShowEvent | None) -> None:
        self._refresh()

    def _refresh(self) -> None:
        """Games may have been played or reviewed since the last look."""
        shown = self.tabs.currentWidget()
        self.setFocusProxy(shown)
        if shown is self.practice:
            self.practice.refresh()
            self.practice.collect_mistakes()
        elif shown is self.player:
            self.player.refresh()
