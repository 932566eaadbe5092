"""Our games in progress, on a service that allows several."""

from PyQt6.QtWidgets import QWidget

from protocols.online.client import AnyClient
from protocols.online.lobby import OwnGame
from protocols.online.session import OnlineSession
from ui.qt.listing import Column, Listing
from ui.qt.translation import tr
from ui.qt.widgets import STRETCH, Button, card, column, label, row
from ui.wording.online import own_game_in_words, player_in_words, turn_of_own_game


class OwnGames(QWidget):
    def __init__(self, client: AnyClient) -> None:
        super().__init__()
        self._session: OnlineSession | None = None
        columns = [
            Column(
                tr("Opponent"),
                0,
                lambda game: player_in_words(game.opponent, game.rating),
                lambda game: game.opponent.lower(),
            ),
            Column(tr("Game"), 0, own_game_in_words, own_game_in_words),
            Column(tr("Turn"), 124, self._turn, self._turn),
        ]
        empty = tr("You have no game in progress. Post a seek, or challenge somebody.")
        self.games: Listing[OwnGame] = Listing(tr("Your games"), columns, 2, empty)
        self.reload = Button(tr("Refresh"), on_click=lambda: client.session.list_own_games())
        self.go = Button(tr("Open"), role="primary", on_click=self.games.choose)
        self.note = label(role="muted", wrap=True)
        self.note.hide()
        bar = row(label(tr("Your games"), "heading"), STRETCH, self.reload, self.go, spacing=12)
        self.setLayout(row(card(column(bar, self.note, self.games))))
        self.setFocusProxy(self.games)
        self.games.picked.connect(self._show_choice)

    def show_session(self, session: OnlineSession | None) -> None:
        self._session = session or self._session
        self.games.show_items(list(self._session.lobby.ours.values()) if self._session else [])
        self._show_choice()

    def explain(self, words: str) -> None:
        self.note.setText(words)
        self.note.show()

    def _turn(self, game: OwnGame) -> str:
        return turn_of_own_game(game, self._session.games if self._session else ())

    def _show_choice(self) -> None:
        self.go.setEnabled(self.games.current is not None)
