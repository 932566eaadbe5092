"""The online page: a login form for each service, and then the server."""

import asyncio
import gc
from functools import partial

from PyQt6.QtCore import QUrl
from PyQt6.QtGui import QDesktopServices
from PyQt6.QtWidgets import QStackedLayout, QWidget

from knights.text.errors import KnightsError
from protocols.lichess.account import LichessAccount, save_token
from ui.qt.online.lichess_form import LichessEntry, LichessForm
from ui.qt.online.login import LoginEntry
from ui.qt.online.login_form import WIDTH, LoginForm
from ui.qt.online.server_view import ServerView
from ui.qt.pages import Page
from ui.qt.shell import Shell
from ui.qt.theme import scale
from ui.qt.translation import tr
from ui.qt.widgets import STRETCH, Segmented, column, frame, row, scrolling
from ui.wording.online import filter_in_words


class OnlinePage(Page):
    def __init__(self, shell: Shell) -> None:
        super().__init__(shell)
        # A lobby's churn sets off full collections. Walking all that the program loaded at its
        # start would make each of them 20 ms long, which is a dropped frame.
        gc.collect()
        gc.freeze()
        self.form = LoginForm(shell.settings)
        self.lichess = LichessForm(shell.settings)
        self.service = Segmented({"fics": "FICS", "lichess": "Lichess"}, tr("Service"))
        self.service.setFixedWidth(round(WIDTH * scale()))
        self.server: ServerView | None = None
        self._attempt: asyncio.Task[None] | None = None
        self._quitting = False  # By the user's word, and not because the computer shuts down.
        logins = column(
            STRETCH, row(STRETCH, self.service, STRETCH), self.form, self.lichess, STRETCH
        )
        self._logins = scrolling(frame(logins))
        self._stack = QStackedLayout(self)
        self._stack.addWidget(self._logins)
        self._choose(shell.settings.online_service)
        self.service.chosen.connect(self._switch)
        self.lichess.submitted.connect(self.log_in_to_lichess)
        self.lichess.forgotten.connect(lambda account: shell.spawn(self._forget(account)))
        self.lichess.cancelled.connect(self._cancel)
        self.form.submitted.connect(self.log_in)
        self.form.cancelled.connect(self._cancel)

    def log_in(self, entry: LoginEntry) -> None:
        self._choose("fics")
        self.form.fill(entry)
        self.form.say(tr("Connecting to {server}…").format(server=entry.account.server), busy=True)
        self._attempt = self.shell.spawn(self._connect(entry))

    def log_in_to_lichess(self, entry: LichessEntry) -> None:
        self._choose("lichess")
        self.lichess.fill(entry)
        self._attempt = self.shell.spawn(self._connect_to_lichess(entry))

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
            self.form.refuse(error)
            self.shell.announce(str(error))
            return
        self._attempt = None
        self._show(server)
        self.shell.change_settings(
            online_service="fics",
            fics_host=account.host,
            fics_port=account.port,
            fics_user=account.name or account.user,
        )
        await entry.save_password()

    async def _connect_to_lichess(self, entry: LichessEntry) -> None:
        # These load the HTTP library, which a visit to FICS can do without.
        from protocols.lichess.login import log_in_with_token
        from protocols.lichess.oauth import authorize

        async def attempt(account: LichessAccount) -> None:
            connecting = tr("Connecting to {server}…").format(server=account.server)
            self.lichess.say(connecting, busy=True)
            server = ServerView(self.shell, partial(entry.client, account))
            await server.client.connect()
            if entry.engine:
                variants = server.client.session.variants
                server.own_games.explain(filter_in_words(entry.wanted, variants))
            self._attempt = None
            self._show(server)

        def browse(address: str) -> None:
            self.lichess.say(tr("Finish the login in your browser."), busy=True)
            if not QDesktopServices.openUrl(QUrl(address)):
                raise KnightsError(tr("No browser could be opened. Paste a token instead."))

        self.lichess.say(tr("Looking for a saved token…"), busy=True)
        try:
            new = await log_in_with_token(entry.account, attempt, partial(authorize, show=browse))
        except KnightsError as error:
            self.lichess.say(str(error))
            self.shell.announce(str(error))
            return
        self.shell.change_settings(online_service="lichess", lichess_url=entry.account.url)
        if new and entry.remember:
            await asyncio.to_thread(save_token, new)

    async def _forget(self, account: LichessAccount) -> None:
        from protocols.lichess.oauth import give_up_token

        await give_up_token(account)
        words = tr("No token is saved for {server}.").format(server=account.server)
        self.lichess.say(words, good=True)

    @property
    def _chosen_form(self) -> LoginForm | LichessForm:
        return self.lichess if self.service.value == "lichess" else self.form

    def _choose(self, service: str) -> None:
        self.service.set_value(service)
        for form in sorted((self.form, self.lichess), key=lambda each: each is self._chosen_form):
            form.setVisible(form is self._chosen_form)
        self.setFocusProxy(self._chosen_form)

    def _switch(self) -> None:
        self._cancel()
        by_keyboard = self.service.isAncestorOf(self.focusWidget())
        self._choose(self.service.value)
        if not by_keyboard:
            self._chosen_form.setFocus()

    def _cancel(self) -> None:
        if self._attempt:
            self._attempt.cancel()
        self.form.say("")
        self.lichess.say("")

    def _show(self, server: ServerView) -> None:
        self.server = server
        server.went_offline.connect(self._back_to_form)
        server.game_begun.connect(lambda: self.shell.show_page(self))  # Our clock will run.
        self._stack.addWidget(server)
        self._turn_to(server, server)

    def _back_to_form(self, reason: str) -> None:
        server, self.server = self.server, None
        form = self._chosen_form
        form.say(reason)
        self._turn_to(self._logins, form)
        if reason and not self.isVisible():
            self.shell.notify(form.message.text(), error=True)
        if server:
            self._stack.removeWidget(server)
            server.deleteLater()

    def _turn_to(self, shown: QWidget, focused: QWidget) -> None:
        self._stack.setCurrentWidget(shown)
        self.setFocusProxy(focused)
        if self.isVisible():
            focused.setFocus()
