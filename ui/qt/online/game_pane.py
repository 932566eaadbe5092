"""A game on a server, with its chat."""

from PyQt6.QtCore import pyqtSignal
from PyQt6.QtWidgets import QWidget

from protocols.local import LocalProtocol
from protocols.online.chat import ChatLine, Voice
from protocols.online.client import AnyClient
from protocols.online.game import OnlineGame
from protocols.online.session import Capability
from ui.qt.game.view import GameView
from ui.qt.online.chat_box import ChatBox
from ui.qt.shell import Shell
from ui.qt.translation import tr
from ui.qt.widgets import Button, card, frame, row, set_tip
from ui.wording.online import absence_in_words, player_in_words, terms_in_words

EXTRA_SECONDS = 15
CHAT_HEIGHT = 112
LEAST_CHAT_HEIGHT = 46  # The line to type into. In a low window, an offer needs the rest.
LEAST_MOVES_HEIGHT = 28  # One line, for the same reason.


class GamePane(QWidget):
    """`show_game` it each game, and offer it each chat through `hear`."""

    changed = pyqtSignal()

    def __init__(self, shell: Shell, client: AnyClient) -> None:
        super().__init__()
        self.game: OnlineGame | None = None
        self._client = client
        self.view = GameView(shell)
        self.chat = ChatBox(tr("Say something"), self._say)
        self.more_time = Button(
            tr("+{seconds} s").format(seconds=EXTRA_SECONDS),
            on_click=lambda: client.session.give_time(self._shown, EXTRA_SECONDS),
        )
        set_tip(self.more_time, tr("Give your opponent more time"))
        self.claim = Button(
            tr("Claim the win"), on_click=lambda: client.session.claim(self._shown, win=True)
        )
        self.claim_draw = Button(
            tr("Claim a draw"), on_click=lambda: client.session.claim(self._shown, win=False)
        )
        self._claims = frame(row(self.claim, self.claim_draw))
        self._flag = self.view.menu.addAction(
            tr("Call the flag"), lambda: client.session.call_flag(self._shown)
        )
        self._opponent_away = False
        box = self._chat_card = card(row(self.chat), 6)
        box.setMaximumHeight(CHAT_HEIGHT)
        box.setMinimumHeight(LEAST_CHAT_HEIGHT)
        self.chat.transcript.setMinimumHeight(1)
        self.view.moves.setMinimumHeight(LEAST_MOVES_HEIGHT)
        self.view.add_panel(self._claims)
        self.view.add_panel(box)
        self.view.footer.addWidget(self.more_time)
        self.view.changed.connect(self._show_buttons)
        self.setLayout(row(self.view))
        self.setFocusProxy(self.view)

    @property
    def person_plays(self) -> bool:
        return bool(self.game and self.game.live and self.game.seat and self.game.seat.local)

    @property
    def clock_runs(self) -> bool:
        """In a game of ours, which leaving may lose."""
        game = self.game
        return bool(game and game.live and game.seat and not game.correspondence)

    @property
    def names(self) -> list[str]:
        """White's and Black's."""
        return [seat.name for seat in reversed(self.game.manager.seats)] if self.game else []

    def show_game(self, game: OnlineGame) -> None:
        broken_off = self.names if self.game and not self.game.manager.game.result else []
        self.game, self._opponent_away = game, False
        self.view.show_game(
            game.manager, [game.seat] if isinstance(game.seat, LocalProtocol) else []
        )
        white, black = map(player_in_words, map(self._client.name_of, self.names), game.ratings)
        if self.names != broken_off:
            self.chat.add(f"{white} – {black}: {terms_in_words(game.terms)}")

    def show_absence(self, name: str, seconds: int | None) -> None:
        words = absence_in_words(self._client.name_of(name), seconds)
        self._opponent_away = seconds is not None
        self._claims.setEnabled(seconds == 0)
        if Capability.CLAIMS in self._client.capabilities:
            self.view.status.say(words)  # The buttons to claim with need the fault's room.
        else:
            self.view.status.show_fault(words if self._opponent_away else "")
        self.view.shell.announce(words)
        self.chat.add(words)
        self._show_buttons()

    def advise(self, words: str) -> None:
        """What to do about a game that does not go on."""
        self.view.status.show_fault(words)
        self.view.shell.announce(words)

    def hear(self, chat: ChatLine) -> bool:
        """Shows the chat if it belongs to this game, and says whether it did."""
        if not self.game:
            return False
        if Capability.SEVERAL_GAMES in self._client.capabilities and chat.game is not None:
            belongs = chat.game == self.game.id
        elif chat.voice in (Voice.KIBITZ, Voice.WHISPER):
            belongs = chat.game == self.game.id or (chat.game is None and self.game.live)
        else:
            is_personal = chat.voice in (Voice.SAY, Voice.TELL)
            belongs = is_personal and self.game.seat is not None and chat.name in self.names
        if belongs:
            self.chat.add(f"{self._client.name_of(chat.name)}: {chat.text}")
        return belongs

    @property
    def _shown(self) -> OnlineGame:
        assert self.game
        return self.game

    def _say(self, text: str) -> None:
        session = self._client.session
        if said := session.say(self._shown, text):
            self.chat.add(f"{session.handle}: {said}")

    def _show_buttons(self) -> None:
        game, offered = self.game, self._client.capabilities
        if self._opponent_away and game and game.manager.game.result:
            self._opponent_away = False
            self.view.status.show_fault("")
            self.view.status.say(game.manager.game.result.detail)
        timed = bool(game and self.clock_runs and game.manager.game.terms.white_clock.timed)
        self.more_time.setVisible(timed and Capability.MORE_TIME in offered)
        claims = timed and self._opponent_away and Capability.CLAIMS in offered
        # A low window has no room for all three, and nobody is there to chat with.
        self._chat_card.setVisible(not (claims and game and game.manager.offers))
        self._claims.setVisible(claims)
        if self._flag:
            self._flag.setVisible(timed and Capability.CALLING_FLAGS in offered)
        self.changed.emit()
