"""Asks how to log in to Lichess, and who is to play. Nothing here loads the HTTP library."""

import dataclasses
from dataclasses import dataclass, replace

from PyQt6.QtCore import Qt, QUrl, pyqtSignal
from PyQt6.QtGui import QDesktopServices
from PyQt6.QtWidgets import QLineEdit, QSpinBox, QWidget

from knights.files.settings import Settings
from knights.text.errors import KnightsError
from protocols.engines.spec import BUILTIN, EngineSpec
from protocols.lichess.account import LichessAccount
from protocols.lichess.bot import MOST_GAMES, ChallengeFilter
from protocols.online.client import AnyClient
from protocols.online.events import Listener
from ui.qt.engine_box import EngineBox
from ui.qt.online.login_form import WIDTH
from ui.qt.theme import scale
from ui.qt.translation import sentence, tr
from ui.qt.widgets import STRETCH, Button, Segmented, card, column, field, label, row, set_role


@dataclass(frozen=True)
class LichessEntry:
    account: LichessAccount
    engine: str = ""  # Empty where the person plays.
    wanted: ChallengeFilter = dataclasses.field(default_factory=ChallengeFilter)
    remember: bool = True

    def client(self, account: LichessAccount, listener: Listener) -> AnyClient:
        from protocols.hosting.lichess import LichessClient

        engine = EngineSpec.parse(self.engine) if self.engine else None
        return LichessClient(account, listener, engine=engine, wanted=self.wanted)


class LichessForm(QWidget):
    submitted = pyqtSignal(LichessEntry)
    forgotten = pyqtSignal(LichessAccount)
    cancelled = pyqtSignal()

    def __init__(self, settings: Settings) -> None:
        super().__init__()
        self.url, self.token = QLineEdit(settings.lichess_url), QLineEdit()
        self.token.setEchoMode(QLineEdit.EchoMode.Password)
        self.token.setPlaceholderText(tr("Empty for the saved one, or the browser"))
        self.make = Button(tr("Make a token"), role="flat", on_click=self._make_token)
        self.forget = Button(tr("Forget the token"), role="flat", on_click=self._forget)
        self.player = Segmented({False: tr("I play"), True: tr("An engine plays")}, tr("Player"))
        self.engine, self.games = EngineBox(BUILTIN), QSpinBox()
        self._wanted = ChallengeFilter()
        self.games.setRange(1, MOST_GAMES)
        self.games.setValue(self._wanted.games)
        self.message = label(wrap=True)
        self.message.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.go = Button("", role="primary", on_click=self._submit)
        self._busy = False
        self._about = label(role="muted", wrap=True)
        self._for_engines = field(tr("Engine"), self.engine), field(tr("Games at once"), self.games)
        inside = column(
            label(tr("Play on Lichess"), "title"),
            self._about,
            field(tr("Site"), self.url),
            column(field(tr("Token"), self.token), row(self.make, STRETCH, self.forget), spacing=2),
            self.player,
            row(*self._for_engines),
            self.message,
            self.go,
            spacing=12,
        )
        box = card(inside, 26)
        box.setFixedWidth(round(WIDTH * scale()))
        self.setLayout(column(STRETCH, row(STRETCH, box, STRETCH), STRETCH))
        self.url.returnPressed.connect(self._submit)
        self.token.returnPressed.connect(self._submit)
        self.url.textEdited.connect(self.token.clear)  # It must not follow the form elsewhere.
        self.player.chosen.connect(self._show_choices)
        self.setFocusProxy(self.token)
        self.say("")

    def fill(self, entry: LichessEntry) -> None:
        self.url.setText(entry.account.url)
        self.token.setText("")  # Unlike `clear`, this also empties the undo history.
        self.player.set_value(bool(entry.engine))
        self.engine.set_engine(entry.engine or self.engine.engine)
        self.games.setValue(entry.wanted.games)
        self._wanted = entry.wanted

    def say(self, text: str, busy: bool = False, good: bool = False) -> None:
        """What is happening while `busy`, or else what went wrong."""
        self._busy = busy
        self.message.setText(sentence(text[:400]))
        self.message.setVisible(bool(text))
        set_role(self.message, "muted" if busy or good else "error")
        self._show_choices()

    def _account(self) -> LichessAccount | None:
        try:
            return LichessAccount(self.url.text(), self.token.text(), self.player.value)
        except KnightsError as error:
            self.say(str(error))
            return None

    def _submit(self) -> None:
        if self._busy:
            self.cancelled.emit()
        elif account := self._account():
            wanted = replace(self._wanted, games=self.games.value())
            engine = self.engine.engine if self.player.value else ""
            self.submitted.emit(LichessEntry(account, engine, wanted))

    def _make_token(self) -> None:
        if account := self._account():
            QDesktopServices.openUrl(QUrl(account.token_page))

    def _forget(self) -> None:
        if account := self._account():
            self.forgotten.emit(account)

    def _show_choices(self) -> None:
        for each in self._for_engines:
            each.setVisible(self.player.value)
        person = tr("You log in through your browser. The token is kept in the system's keyring.")
        bot = tr("An engine may play only on a BOT account. It accepts challenges by itself.")
        self._about.setText(bot if self.player.value else person)
        self.forget.setEnabled(not self._busy)
        self.go.setText(tr("Cancel") if self._busy else tr("Log in"))
