"""The online page: the login form, and then the server."""

import asyncio
import gc

from PyQt6.QtWidgets import QStackedLayout

from knights.text.errors import KnightsError
from protocols.online.errors import PasswordNeeded
from ui.qt.online.login import LoginEntry
from ui.qt.online.login_form import LoginForm
from ui.qt.online.server_view import ServerView
from ui.qt.pages import Page
from ui.qt.shell import Shell
from ui.qt.translation import tr


class OnlinePage(Page):
    def __init__(self, shell: Shell) -> None:
        super().__init__(shell)
        # A lobby's churn sets off full collections. Walking all that the program loaded at its
        # start would make each of them 20 ms long, which is a dropped frame.
        gc.collect()
        gc.freeze()
        self.form = LoginForm(shell.settings)
        self.server: ServerView | None = None
        self._attempt: asyncio.Task[None] | None = None
        self._quitting = False  # By the user's word, and not because the computer shuts down.
        self._stack = QStackedLayout(self)
        self._stack.addWidget(self.form)
        self.setFocusProxy(self.form)
        self.form.submitted.connect(self.log_in)
        self.form.cancelled.connect(self._cancel)

    def log_in(self, entry: LoginEntry) -> None:
        self.form.fill(entry)
        self.form.say(tr("Connecting to {server}…").format(server=entry.account.server), busy=True)
        self._attempt = self.shell.spawn(self._connect(entry))

    def fen(self) -> str | None:
        return self.server.pane.view.fen() if self.server and self.server.pane else None

    def pgn(self) -> str | None:
        return self.server.pane.view.pgn() if self.server and self.server.pane else None

    def ask_before_quitting(self) -> bool:
        question = tr("Quit? The server may count this game as lost.")
        return bool(
            self.server and self.server.ask_before_leaving(question, tr("Quit"), self._quit)
        )

    async def shut_down(self) -> None:
        if self.server:
            await self.server.client.close(on_purpose=self._quitting)

    def _quit(self) -> None:
        self._quitting = True
        self.shell.quit()

    async def _connect(self, entry: LoginEntry) -> None:
        account = entry.account
        try:
            entry = await entry.with_saved_password()
            server = ServerView(self.shell, entry.client)
            await server.client.connect()
        except KnightsError as error:
            self.form.say(str(error))
            self.shell.announce(str(error))
            if isinstance(error, PasswordNeeded):
                self.form.password.setFocus()
            return
        self._attempt = None
        self._show(server)
        self.shell.change_settings(
            fics_host=account.host, fics_port=account.port, fics_user=account.user
        )
        await entry.save_password()

    def _cancel(self) -> None:
        if self._attempt:
            self._attempt.cancel()
        self.form.say("")

    def _show(self, server: ServerView) -> None:
        self.server = server
        server.went_offline.connect(self._back_to_form)
        server.game_begun.connect(lambda: self.shell.show_page(self))  # Our clock will run.
        self._stack.addWidget(server)
        self._turn_to(server)

    def _back_to_form(self, reason: str) -> None:
        server, self.server = self.server, None
        self.form.say(reason)
        self._turn_to(self.form)
        if reason and not self.isVisible():
            self.shell.notify(self.form.message.text(), error=True)
        if server:
            self._stack.removeWidget(server)
            server.deleteLater()

    def _turn_to(self, shown: LoginForm | ServerView) -> None:
        self._stack.setCurrentWidget(shown)
        self.setFocusProxy(shown)
        if self.isVisible():
            shown.setFocus()
