"""The friend page: the form, and then a room with its games, or a club."""

import asyncio
from functools import partial

from chess import Color
from PyQt6.QtWidgets import QStackedLayout, QWidget

from knights.lobby.names import place_name
from knights.text.errors import KnightsError, UsageError
from protocols.fics.account import Account
from protocols.hosting.fics import FicsClient
from protocols.online.chat import ChatLine
from protocols.online.client import AnyClient
from protocols.online.events import Status
from protocols.online.game import OnlineGame
from protocols.server.room import CLUB, HomeServer, Invitation, RoomClient, RoomTerms
from protocols.server.server import LOOPBACK
from ui.qt.friend.club_view import ClubView
from ui.qt.friend.form import FriendForm
from ui.qt.friend.waiting import WaitingRoom, own_addresses
from ui.qt.online.game_pane import GamePane
from ui.qt.online.server_view import ServerView
from ui.qt.pages import Page
from ui.qt.shell import Shell
from ui.qt.translation import sentence, tr
from ui.qt.widgets import Button
from ui.wording.online import no_result_in_words


class FriendPage(Page):
    def __init__(self, shell: Shell) -> None:
        super().__init__(shell)
        self.form = FriendForm(shell.settings.name)
        self.waiting = WaitingRoom(self.leave)
        self.pane: GamePane | None = None
        self.leave_button: Button | None = None
        self.club: ClubView | None = None
        self._client: AnyClient | None = None
        self._home: HomeServer | None = None
        self._attempt: asyncio.Task[None] | None = None
        self._quitting = False  # By the user's word, and not because the computer shuts down.
        self._stack = QStackedLayout(self)
        self._stack.addWidget(self.form)
        self._stack.addWidget(self.waiting)
        self.form.submitted.connect(self._submit)
        self.setFocusProxy(self.form)

    def fen(self) -> str | None:
        return self._in_view.view.fen() if self._in_view else None

    def pgn(self) -> str | None:
        return self._in_view.view.pgn() if self._in_view else None

    def leave(self, reason: str = "") -> None:
        if self._client:
            self.shell.spawn(self._leave(reason))

    def ask_before_quitting(self) -> bool:
        if self.club:
            return self._ask_in_club(self.club)
        if not (self.pane and self.pane.person_plays):
            return False
        if self.form.hosts.value:
            question = tr("Quit? The game is adjourned until you host this friend again.")
        else:
            question = tr("Quit? This game may count as lost.")
        self.pane.view.offers.confirm(question, tr("Quit"), self._quit)
        return True

    async def shut_down(self) -> None:
        client, home, self._client, self._home = self._client, self._home, None, None
        if home:
            await home.stop()  # First, so that games are adjourned and not forfeited.
        if client:
            await client.close(on_purpose=self._quitting)

    def show_game(self, room: RoomClient, game: OnlineGame) -> None:
        if not self.pane:
            self.pane = GamePane(self.shell, room.client)
            self.leave_button = Button(tr("Leave"), on_click=self.leave)
            self.pane.view.footer.addWidget(self.leave_button)
            self.pane.changed.connect(self._show_leave_button)
            self._stack.addWidget(self.pane)
        self.pane.show_game(game)
        self.pane.view.show_names(room.client.club.names)
        self._turn_to(self.pane)
        if game.seat:
            self.shell.show_page(self)  # Our clock will run.

    def tell(self, text: str) -> None:
        self.waiting.news.setText(sentence(text[:400]))
        self.shell.announce(text)
        if self.pane:
            self.pane.chat.add(sentence(text))

    @property
    def _in_view(self) -> GamePane | None:
        return self.club.server.pane if self.club else self.pane

    def _ask_in_club(self, club: ClubView) -> bool:
        if self._home:
            question = tr("Quit? All games wait until you open the club again.")
        else:
            question = tr("Quit? This game may count as lost.")
        return club.server.ask_before_leaving(question, tr("Quit"), self._quit)

    def _quit(self) -> None:
        self._quitting = True
        self.shell.quit()

    def _submit(self) -> None:
        if self.form.busy and self._attempt:
            self._attempt.cancel()
            self.form.say("")
        else:
            self.form.say(tr("Connecting…"), busy=True)
            self._attempt = self.shell.spawn(self._enter())

    async def _enter(self) -> None:
        form, name = self.form, self.form.name.text().strip()
        self.waiting.news.clear()
        try:
            if not name:
                raise UsageError(tr("Give your name first."))
            invitation = await (self._host(name) if form.hosts.value else self._join(name))
        except KnightsError as error:
            form.refuse(error)
            self.shell.announce(str(error))
            return
        form.password.clear()
        form.say("")
        shown = self.club or self.waiting
        shown.invitation.invite(
            invitation, own_addresses() if self._home and form.network.value else []
        )
        shown.codes.serve(self._home)
        if self.club:
            self.club.hosting.setVisible(self._home is not None)
        self._turn_to(self.pane or shown)
        if not self.shell.settings.name:
            self.shell.change_settings(name=name)

    async def _host(self, name: str) -> Invitation:
        form = self.form
        room = CLUB if form.club.value else place_name(form.room.text())
        terms = RoomTerms() if form.club.value else form.game.terms()
        home = HomeServer(form.port.value(), form.network.value, form.club.value)
        await home.open(name, form.password.text(), partial(self._log_in, room, terms, True))
        self._home = home
        form.port.setValue(home.server.port)  # Rejoin codes are for this port, so it reopens on it.
        return Invitation(LOOPBACK, home.server.port, room, home.server.fingerprint)

    async def _join(self, name: str) -> Invitation:
        invitation = Invitation.parse(self.form.invitation.text())
        password = self.form.password.text()
        account = Account(invitation.host, invitation.port, name, password, key=invitation.key)
        await self._log_in(invitation.room, RoomTerms(), False, account)
        return invitation

    async def _log_in(self, room: str, terms: RoomTerms, hosts: bool, account: Account) -> None:
        if room != CLUB:
            guest = _PageRoom(self, room, terms)
            await guest.join(account, own_room=hosts)
            self._client = guest.client
            return
        server = ServerView(self.shell, lambda listener: FicsClient(account, listener))
        await server.client.connect()
        server.went_offline.connect(self.leave)
        server.game_begun.connect(lambda: self.shell.show_page(self))  # Our clock will run.
        self._client, self.club = server.client, ClubView(server)
        self._stack.addWidget(self.club)

    async def _leave(self, reason: str) -> None:
        await self.shut_down()
        pane, club, self.pane, self.club = self.pane, self.club, None, None
        self.form.say(reason)
        self._turn_to(self.form)
        if club:
            for shown in club.server.panes:
                shown.view.clear()
            club.deleteLater()
        if pane:
            pane.view.clear()
            pane.deleteLater()

    def _show_leave_button(self) -> None:
        """Leaving would forfeit, so the button waits for the game's end."""
        playing = bool(self.pane and self.pane.person_plays)
        if self.pane and self.leave_button:
            self.leave_button.setVisible(not playing)

    def _turn_to(self, shown: QWidget) -> None:
        self._stack.setCurrentWidget(shown)
        self.setFocusProxy(shown)
        if self.isVisible():
            shown.setFocus()


class _PageRoom(RoomClient):
    def __init__(self, page: FriendPage, room: str, terms: RoomTerms) -> None:
        super().__init__(room, terms)
        self._page = page

    def on_status(self, status: Status, reason: str) -> None:
        super().on_status(status, reason)
        if status is Status.RECONNECTING:
            self._page.tell(reason)
        elif status is Status.OFFLINE:
            self._page.leave(reason)

    def on_waiting(self, name: str, color: Color) -> None:
        if color:
            words = tr("{name} is waiting for an opponent, and will have White.")
        else:
            words = tr("{name} is waiting for an opponent, and will have Black.")
        self._page.tell(words.format(name=name))

    def on_occupied(self, first: str, second: str) -> None:
        words = tr("The room is occupied by {first} and {second}, so you are watching.")
        self._page.tell(words.format(first=first, second=second))

    def on_presence(self, name: str, present: bool) -> None:
        words = tr("{name} has joined.") if present else tr("{name} has left.")
        self._page.tell(words.format(name=name))

    def on_room_closed(self) -> None:
        self._page.tell(tr("The room is empty, and has closed."))

    def on_absence(self, game: OnlineGame, name: str, seconds: int | None) -> None:
        if self._page.pane:
            self._page.pane.show_absence(name, seconds)

    def on_game_stopped(self, game: OnlineGame, adjourned: bool) -> None:
        if self._page.pane and self._page.pane.game is game:
            wait = tr("The game is adjourned. It goes on as soon as your friend is in the room.")
            self._page.pane.advise(wait if adjourned else no_result_in_words())

    def on_notice(self, text: str) -> None:
        self._page.tell(text)

    def on_game(self, game: OnlineGame) -> None:
        self._page.show_game(self, game)

    def on_game_left(self, game: OnlineGame) -> None:
        if self._page.pane:
            self._page.pane.view.refresh()

    def on_chat(self, chat: ChatLine) -> None:
        if not (self._page.pane and self._page.pane.hear(chat)):
            self._page.tell(f"{self.client.club.name_of(chat.name)}: {chat.text}")
