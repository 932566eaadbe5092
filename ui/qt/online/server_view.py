"""Everything that is shown while logged in: the lobby, and a tab for each game."""

from collections.abc import Callable
from functools import partial

from PyQt6.QtCore import QTimer, pyqtSignal
from PyQt6.QtWidgets import QTabWidget, QWidget

from knights.offers import State
from knights.text.errors import UsageError
from protocols.online.chat import ChatLine, Voice
from protocols.online.client import AnyClient
from protocols.online.events import LineKind, Listener, Status
from protocols.online.game import OnlineGame
from protocols.online.lobby import Id, OnlineChallenge, OwnGame
from protocols.online.session import Capability
from ui.qt.club.pane import club_pane
from ui.qt.game.offer_bar import NO_KEYS, YES_KEYS
from ui.qt.online.finder import REFRESH_MS, Finder
from ui.qt.online.game_pane import GamePane
from ui.qt.online.invitations import Invitations
from ui.qt.online.own_games import OwnGames
from ui.qt.online.tabs import add_close_button, mark_unread
from ui.qt.online.talk import Talk
from ui.qt.online.wish_form import WishForm
from ui.qt.shell import Shell
from ui.qt.theme import scale
from ui.qt.translation import sentence, tr
from ui.qt.widgets import (
    Button,
    add_shortcut,
    column,
    frame,
    label,
    row,
    scrolling,
    set_role,
    set_tip,
)
from ui.wording.online import (
    challenge_ending_in_words,
    challenge_in_words,
    chat_in_words,
    no_result_in_words,
)

SIDE_WIDTH = 290


class ServerView(QWidget, Listener):
    went_offline = pyqtSignal(str)
    game_begun = pyqtSignal()

    def __init__(self, shell: Shell, make_client: Callable[[Listener], AnyClient]) -> None:
        super().__init__()
        self._shell = shell
        self.client = make_client(self)
        self.panes: list[GamePane] = []
        self.finder, self.talk = Finder(self.client), Talk(self.client)
        self.wish, self.invitations = WishForm(self.client), Invitations()
        self.own_games = OwnGames(self.client)
        self.own_games.games.chosen.connect(self._open)
        self._several = Capability.SEVERAL_GAMES in self.client.capabilities
        self._wanted: Id | None = None  # The game that the user has asked to open.
        self.status = label(role="muted")
        self.log_out = Button(tr("Log out"), role="flat", on_click=self._log_out)
        self.tabs = QTabWidget()
        self.tabs.addTab(self._lobby(), tr("Lobby"))
        self.tabs.setCornerWidget(frame(row(self.status, self.log_out)))
        bar = self.tabs.tabBar()
        assert bar is not None
        self._bar = bar
        self.tabs.currentChanged.connect(self._turned_to)
        self._pace = QTimer(self)
        self._pace.setSingleShot(True)
        self._pace.timeout.connect(self._show_invitations)
        layout = column(self.tabs)
        layout.setContentsMargins(16, 4, 16, 0)
        self.setLayout(layout)
        self.club = club_pane(shell, self.client, self.tabs)
        if self.club:
            self.club.terms_changed.connect(lambda: self.wish.allow(self.client.session))
        self.setFocusProxy(self.tabs.currentWidget())
        add_shortcut(self, "Ctrl+W", lambda: self._close(self.pane) if self.pane else None)

    @property
    def pane(self) -> GamePane | None:
        """The game in view."""
        shown = self.tabs.currentWidget()
        return shown if isinstance(shown, GamePane) else None

    def ask_before_leaving(self, question: str, verb: str, leave: Callable[[], object]) -> bool:
        """Whether a game of ours is on, in which case `leave` waits for a yes."""
        for pane in self.panes:
            if pane.clock_runs:
                self.tabs.setCurrentWidget(pane)
                pane.view.offers.confirm(question, verb, leave)
                return True
        return False

    # What the client announces.

    def on_status(self, status: Status, reason: str) -> None:
        if status is Status.ONLINE:
            session = self.client.session
            self.status.setText(f"{session.handle} · {self.client.server}")
            set_tip(self.status, "")
            self.wish.allow(session)
        elif status is Status.RECONNECTING:
            self.status.setText(tr("Reconnecting…"))
            self.talk.console.add(sentence(reason))  # A toast would outlast a short drop.
            set_tip(self.status, sentence(reason))
            self._shell.announce(reason)
        elif status is Status.OFFLINE:
            self.went_offline.emit(reason)
        set_role(self.status, "muted" if status is Status.ONLINE else "error")
        self._show_invitations()
        self.finder.changed()

    def on_game(self, game: OnlineGame) -> None:
        pane = next((pane for pane in self.panes if _gives_way(pane, game)), None)
        if pane is None:
            pane = GamePane(self._shell, self.client)
            self.panes.append(pane)
            pane.changed.connect(partial(self._mark_turn, pane))
            add_close_button(self._bar, self.tabs.addTab(pane, ""), partial(self._close, pane))
        pane.show_game(game)
        if self.club:
            self.club.accompany(pane.view, game)
        self.tabs.setTabText(
            self.tabs.indexOf(pane), " – ".join(map(self.client.name_of, pane.names))
        )
        others = [other for other in self.panes if other is not pane and other.person_plays]
        if self._several:  # Nothing takes the board from under a running clock.
            comes_forward = game.id == self._wanted or not any(each.clock_runs for each in others)
        else:
            comes_forward = bool(game.seat) or not others
        if comes_forward:
            self.tabs.setCurrentWidget(pane)
            self._turned_to(self.tabs.currentIndex())
        self._mark_turn(pane)
        if pane.person_plays and not game.correspondence:
            self.game_begun.emit()

    def on_game_left(self, game: OnlineGame) -> None:
        if pane := self._pane_of(game):
            pane.view.refresh()

    def on_game_stopped(self, game: OnlineGame, adjourned: bool) -> None:
        if pane := self._pane_of(game):
            resume = tr("The game is adjourned. To go on with it, press Resume in the Lobby.")
            pane.advise(resume if adjourned else no_result_in_words())

    def on_absence(self, game: OnlineGame, name: str, seconds: int | None) -> None:
        if pane := self._pane_of(game):
            pane.show_absence(name, seconds)

    def on_challenge(self, challenge: OnlineChallenge) -> None:
        self._show_invitations()
        if challenge.incoming and not challenge.answered:
            self._shell.play_sound("offer")
            self._call_to_lobby(challenge_in_words(challenge))

    def on_challenge_ended(self, challenge: OnlineChallenge, state: State) -> None:
        self._show_invitations()
        if state is State.DECLINED and not challenge.incoming:
            self._shell.notify(challenge_ending_in_words(challenge))

    def on_lobby(self) -> None:
        self.finder.changed()
        if not self._pace.isActive():
            self._pace.start(REFRESH_MS)

    def on_resumable(self, opponent: str) -> None:
        self._call_to_lobby(tr("Your game with {name} can be resumed").format(name=opponent))

    def on_chat(self, chat: ChatLine) -> None:
        # Capablanca does not say which game a kibitz is about, so the one in view is asked first.
        for pane in sorted(self.panes, key=lambda pane: pane is not self.pane):
            if pane.hear(chat):
                mark_unread(self._bar, self.tabs.indexOf(pane), pane is not self.pane)
                return
        self.talk.hear(chat)
        if chat.voice is Voice.TELL:
            self._call_to_lobby(chat_in_words(chat))

    def on_line(self, text: str, kind: LineKind) -> None:
        self.talk.console.add(text)
        if kind is LineKind.REFUSAL and not self.talk.console.isVisible():
            self._shell.notify(sentence(text), error=True)

    def on_notice(self, text: str) -> None:
        self.talk.console.add(text)
        self._shell.notify(text)

    def _pane_of(self, game: OnlineGame) -> GamePane | None:
        return next((pane for pane in self.panes if pane.game is game), None)

    def _open(self, game: OwnGame) -> None:
        shown = (pane for pane in self.panes if pane.game and pane.game.live)
        if pane := next((each for each in shown if each.game and each.game.id == game.id), None):
            self.tabs.setCurrentWidget(pane)
        else:
            self.client.session.open_game(game.id)
            self._wanted = game.id

    def _mark_turn(self, pane: GamePane) -> None:
        game = pane.game
        if self._several and game:
            self.on_lobby()
            ours = pane.person_plays and game.manager.game.board.turn == game.color
            if ours and pane is not self.pane:
                mark_unread(self._bar, self.tabs.indexOf(pane), True)

    def _lobby(self) -> QWidget:
        wide = column(self.finder, self.talk, self.own_games, spacing=16)
        wide.setStretch(0, 4)
        wide.setStretch(1, 3)
        side = frame(column(self.wish, scrolling(self.invitations), spacing=16))
        side.setFixedWidth(round(SIDE_WIDTH * scale()))
        layout = row(wide, side, spacing=16)
        layout.setContentsMargins(0, 16, 0, 20)
        lobby = frame(layout)
        lobby.setFocusProxy(self.own_games if self._several else self.finder)
        if not self._several:
            self.own_games.hide()
        offered = self.client.capabilities
        if not offered & (Capability.SEEK_LIST | Capability.WATCHING):
            self.finder.hide()
        if not offered & (Capability.CONSOLE | Capability.MESSAGES):
            self.talk.hide()
        add_shortcut(lobby, YES_KEYS, lambda: self.invitations.answer(yes=True))
        add_shortcut(lobby, NO_KEYS, lambda: self.invitations.answer(yes=False))
        return lobby

    def _show_invitations(self) -> None:
        online = self.client.status is Status.ONLINE
        session = self.client.session if online else None
        self.invitations.show_session(session)
        if self._several:
            self.own_games.show_session(session)

    def _call_to_lobby(self, words: str) -> None:
        if self.wish.isVisible():
            self._shell.announce(words)
        else:
            mark_unread(self._bar, 0, self.pane is not None)
            self._shell.notify(words)

    def _turned_to(self, index: int) -> None:
        mark_unread(self._bar, index, False)
        shown = self.tabs.currentWidget() or self.finder
        self.setFocusProxy(shown)
        if self.isVisible() and not self._bar.hasFocus():
            shown.setFocus()

    def _close(self, pane: GamePane) -> None:
        game = pane.game
        if pane.clock_runs and Capability.ADJOURNING in self.client.capabilities:
            raise UsageError(tr("Finish, adjourn or resign this game before closing it."))
        if pane.clock_runs or (game and game.live and game.seat and not game.seat.local):
            raise UsageError(tr("Finish or resign this game before closing it."))
        if game and game.live and game.seat:
            self.client.session.leave_game(game)
        elif game and game.live:
            self.client.session.unobserve(game.id)
        pane.view.clear()
        self.panes.remove(pane)
        self.tabs.removeTab(self.tabs.indexOf(pane))
        pane.deleteLater()

    def _log_out(self) -> None:
        def leave() -> None:
            self._shell.spawn(self.client.close())

        question = tr("Log out? The server may count this game as lost.")
        if not self.ask_before_leaving(question, tr("Log out"), leave):
            leave()


def _gives_way(pane: GamePane, game: OnlineGame) -> bool:
    """Our game takes a stopped one's tab. A watched one is replaced only by itself, caught up."""
    shown = pane.game
    if not shown or shown.live or (shown.seat is None) != (game.seat is None):
        return False
    if game.seat and game.seat.local and (game.correspondence or shown.correspondence):
        return shown.id == game.id  # These come and go beside other games.
    return game.seat is not None or (shown.id == game.id and not shown.manager.game.result)
