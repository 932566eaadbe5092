"""Games on this machine."""

from typing import TYPE_CHECKING

from ui.qt.game.view import GameView
from ui.qt.pages import Page
from ui.qt.widgets import row

if TYPE_CHECKING:
    from ui.qt.window import MainWindow


class PlayPage(Page):
    def __init__(self, shell: "MainWindow") -> None:
        super().__init__(shell)
        self.view = GameView(shell)
        self.setLayout(row(self.view))
        self.setFocusProxy(self.view)
