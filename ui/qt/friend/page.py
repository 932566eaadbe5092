"""The friend page: the form, then the waiting room, then the games."""

import asyncio

from PyQt6.QtWidgets import QStackedLayout, QWidget

from knights.text.errors import KnightsError, UsageError
from protocols.online.chat import ChatLine
from protocols.online.errors import PasswordNeeded
from protocols.online.events import Status
from protocols.online.game import OnlineGame
from protocols.server.room import Invitation, RoomClient
from ui.qt.friend.form import FriendForm
from ui.qt.friend.waiting import WaitingRoom, own_addresses
from ui.qt.online.game_pane import GamePane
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
        self._room: RoomClient | None = None
        self._attempt: asyncio.Task[None] | None = None
        self._quitting = False  # By the user's word, and not because the computer shuts down.
        self._stack = QStackedLayout(self)
        self._stack.addWidget(self.form)
        self._stack.addWidget(self.waiting)
        self.form.submitted.connect(self._submit)
        self.setFocusProxy(self.form)

    def fen(self) -> str | None:
        return self.pane.view.fen() if self.pane else None

    def pgn(self) -> str | None:
        return self.pane.view.pgn() if self.pane else None

    def leave(self, reason: str = "") -> None:
        if self._room:
            self.shell.spawn(self._leave(reason))

    def ask_before_quitting(self) -> bool:
        if not (self.pane and self.pane.person_plays):
            return False
        if self.form.hosts.value:
            question = tr("Quit? The game is adjourned until you host this friend again.")
        else:
            question = tr("Quit? This game may count as lost.")
        self.pane.view.offers.confirm(question, tr("Quit"), self._quit)
        return True

    async def shut_down(self) -> None:
        room, self._room = self._room, None
        if room:
            await room.close(on_purpose=self._quitting)

    def show_game(self, room: RoomClient, game: OnlineGame) -> None:
        if not self.pane:
            self.pane = GamePane(self.shell, room.client)
            self.leave_button = Button(tr("Leave"), on_click=self.leave)
            self.pane.view.footer.addWidget(self.leave_button)
            self.pane.changed.connect(self._show_leave_button)
            self._stack.addWidget(self.pane)
        self.pane.show_game(game)
        self._turn_to(self.pane)
        if game.seat:
            self.shell.show_page(self)  # Our clock will run.

    def tell(self, text: str) -> None:
        self.waiting.news.setText(sentence(text[:400]))
        self.shell.announce(text)
        if self.pane:
            self.pane.chat.add(sentence(text))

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
        form = self.form
        name = form.name.text().strip()
        room = _PageRoom(self, name, form.minutes.value(), form.increment.value())
        hosts, open_to_network = form.hosts.value, form.hosts.value and form.network.value
        self.waiting.news.clear()
        try:
            if not name:
                raise UsageError(tr("Give your name first."))
            if hosts:
                await room.host(form.port.value(), form.room.text(), open_to_network)
            else:
                await room.join(Invitation.parse(form.invitation.text()), form.password.text())
        except KnightsError as error:
            form.say(str(error))
            self.shell.announce(str(error))
            if isinstance(error, PasswordNeeded):
                form.ask_for_password()
            return
        form.password.clear()
        if hosts:  # A friend's rejoin code is for this port, so the room reopens on it.
            form.port.setValue(room.invitation.port)
        self._room = room
        form.say("")
        self.waiting.invite(room.invitation, own_addresses() if open_to_network else [])
        self._turn_to(self.pane or self.waiting)
        if not self.shell.settings.name:
            self.shell.change_settings(name=name)

    async def _leave(self, reason: str) -> None:
        await self.shut_down()
        pane, self.pane = self.pane, None
        self.form.say(reason)
        self._turn_to(self.form)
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
    def __init__(self, page: FriendPage, name: str, minutes: int, increment: int) -> None:
        super().__init__(name, minutes, increment)
        self._page = page

    def on_status(self, status: Status, reason: str) -> None:
        super().on_status(status, reason)
        if status is Status.RECONNECTING:
            self._page.tell(reason)
        elif status is Status.OFFLINE:
            self._page.leave(reason)

    def on_waiting(self, name: str) -> None:
        words = tr("{name} is waiting for an opponent, and will have White.")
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
            self._page.tell(f"{chat.name}: {chat.text}")
