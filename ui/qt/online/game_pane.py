"""A game on a server, with its chat."""

from typing import TYPE_CHECKING

from PyQt6.QtCore import pyqtSignal
from PyQt6.QtWidgets import QWidget

from protocols.fics.events import OnlineGame
from protocols.fics.wire.commands import spoken
from protocols.fics.wire.talk import Chat, Voice
from protocols.fics.wording import player_in_words, terms_in_words
from protocols.hosting.fics import FicsClient
from protocols.local import LocalProtocol
from ui.qt.game.view import GameView
from ui.qt.online.chat_box import ChatBox
from ui.qt.translation import tr
from ui.qt.widgets import Button, card, row, set_tip

if TYPE_CHECKING:
    from ui.qt.window import MainWindow

EXTRA_SECONDS = 15
CHAT_HEIGHT = 112


class GamePane(QWidget):
    """`show_game` it each game, and offer it each chat through `hear`."""

    changed = pyqtSignal()

    def __init__(self, shell: "MainWindow", client: FicsClient) -> None:
        super().__init__()
        self.game: OnlineGame | None = None
        self._client = client
        self.view = GameView(shell)
        self.chat = ChatBox(tr("Say something"), self._say)
        self.more_time = Button(
            tr("+{seconds} s").format(seconds=EXTRA_SECONDS),
            on_click=lambda: client.session.give_time(EXTRA_SECONDS),
        )
        set_tip(self.more_time, tr("Give your opponent more time"))
        self._flag = self.view.menu.addAction(
            tr("Call the flag"), lambda: client.session.call_flag()
        )
        box = card(row(self.chat), 6)
        box.setFixedHeight(CHAT_HEIGHT)
        self.view.add_panel(box)
        self.view.footer.addWidget(self.more_time)
        self.view.changed.connect(self._show_buttons)
        self.setLayout(row(self.view))
        self.setFocusProxy(self.view)

    @property
    def person_plays(self) -> bool:
        """Hints and analysis must be off for as long as this holds."""
        return bool(self.game and self.game.live and self.game.seat and self.game.seat.local)

    @property
    def names(self) -> list[str]:
        """White's and Black's."""
        return [seat.name for seat in reversed(self.game.manager.seats)] if self.game else []

    def show_game(self, game: OnlineGame) -> None:
        self.game = game
        self.view.show_game(
            game.manager, [game.seat] if isinstance(game.seat, LocalProtocol) else []
        )
        white, black = map(player_in_words, self.names, game.ratings)
        self.chat.add(f"{white} – {black}: {terms_in_words(game.terms)}")

    def hear(self, chat: Chat) -> bool:
        """Shows the chat if it belongs to this game, and says whether it did."""
        if not self.game:
            return False
        if chat.voice in (Voice.KIBITZ, Voice.WHISPER):
            belongs = chat.game == self.game.number or (chat.game is None and self.game.live)
        else:
            is_personal = chat.voice in (Voice.SAY, Voice.TELL)
            belongs = is_personal and self.game.seat is not None and chat.name in self.names
        if belongs:
            self.chat.add(f"{chat.name}: {chat.text}")
        return belongs

    def _say(self, text: str) -> None:
        assert self.game
        session = self._client.session
        if self.game.color is None:  # The server repeats a kibitz to us.
            session.chat(Voice.KIBITZ, self.game.number, text)
            return
        if self.game.live:
            session.chat(Voice.SAY, None, text)
        else:
            session.chat(Voice.TELL, self.game.manager.seats[not self.game.color].name, text)
        self.chat.add(f"{session.handle}: {spoken(text)}")

    def _show_buttons(self) -> None:
        game = self.game
        timed = game and game.seat and game.live and game.manager.game.terms.white_clock.timed
        self.more_time.setVisible(bool(timed))
        if self._flag:
            self._flag.setVisible(bool(timed))
        self.changed.emit()
