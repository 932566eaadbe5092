"""Asks where to log in, as whom, and who is to play."""

from PyQt6.QtCore import pyqtSignal
from PyQt6.QtWidgets import QCheckBox, QLineEdit, QSpinBox, QWidget

from knights.files.settings import Settings
from knights.text.errors import KnightsError
from protocols.engines.spec import BUILTIN
from protocols.online.errors import PasswordNeeded
from ui.qt.engine_box import EngineBox
from ui.qt.online.login import USUAL_TIMESEAL, LoginEntry, typed_account
from ui.qt.online.login_status import LoginStatus
from ui.qt.theme import scale
from ui.qt.translation import tr
from ui.qt.widgets import STRETCH, Button, Segmented, card, column, field, label, row

WIDTH = 440


class LoginForm(QWidget):
    submitted = pyqtSignal(LoginEntry)
    cancelled = pyqtSignal()

    def __init__(self, settings: Settings) -> None:
        super().__init__()
        self.host, self.port = QLineEdit(settings.fics_host), QSpinBox()
        self.port.setRange(1, 65535)
        self.port.setValue(settings.fics_port)
        self.user, self.password = QLineEdit(settings.fics_user), QLineEdit()
        self.user.setPlaceholderText(tr("Empty for a guest"))
        self.password.setEchoMode(QLineEdit.EchoMode.Password)
        self.password.setPlaceholderText(tr("Empty if saved"))
        self.remember = QCheckBox(tr("Keep the password in the system's keyring"))
        self.tls = QCheckBox(tr("The server has a TLS certificate"))
        self.certificate = QLineEdit()
        self.certificate.setPlaceholderText(tr("Only if the server signed its own"))
        self.player = Segmented({False: tr("I play"), True: tr("An engine plays")}, tr("Player"))
        self.engine = EngineBox(BUILTIN)
        self.accept_all = QCheckBox(tr("Accept every challenge"))
        self._status = LoginStatus(self._submit)
        self.message, self.trust = self._status.message, self._status.trust
        self.go = Button("", role="primary", on_click=self._submit)
        self._timeseal = USUAL_TIMESEAL
        self._busy = False
        self._certificate_field = field(tr("Certificate file"), self.certificate)
        self._lay_out()

        for line in (self.host, self.user, self.password, self.certificate):
            line.returnPressed.connect(self._submit)
        # A password typed for one server must not follow the form to another.
        self.host.textEdited.connect(self.password.clear)
        self.port.valueChanged.connect(self.password.clear)
        self.user.textChanged.connect(self._show_choices)
        self.tls.toggled.connect(self._show_choices)
        self.player.chosen.connect(self._show_choices)
        self.setFocusProxy(self.user)
        self.say("")

    def fill(self, entry: LoginEntry) -> None:
        account = entry.account
        self.host.setText(account.host)
        self.port.setValue(account.port)
        self.user.setText(account.name or account.user)
        self.password.clear()
        self.remember.setChecked(entry.remember)
        self.tls.setChecked(bool(account.tls or account.certificate))
        self.certificate.setText(str(account.certificate or ""))
        self.player.set_value(bool(entry.engine))
        self.engine.set_engine(entry.engine or self.engine.engine)
        self.accept_all.setChecked(entry.accept_all)
        self._timeseal = account.timeseal

    def say(self, text: str, busy: bool = False) -> None:
        """What is happening while `busy`, or else what went wrong."""
        self._busy = busy
        self._status.say(text, busy)
        self._show_choices()

    def refuse(self, error: KnightsError) -> None:
        """Say why the login failed, and offer the next step."""
        self.say(str(error))
        self._status.offer_trust(error)
        if isinstance(error, PasswordNeeded):
            self.password.setFocus()

    def _submit(self) -> None:
        if self._busy:
            self.cancelled.emit()
            return
        user, certificate = self.user.text().strip(), self.certificate.text().strip()
        try:
            account = typed_account(
                self.host.text().strip(),
                self.port.value(),
                user,
                self.password.text(),
                self._timeseal,
                self.tls.isChecked(),
                certificate,
            )
        except KnightsError as error:
            self.say(str(error))
            return
        engine = self.engine.engine if self.player.value else ""
        accept_all = bool(engine) and self.accept_all.isChecked()
        self.submitted.emit(LoginEntry(account, engine, accept_all, self.remember.isChecked()))

    def _show_choices(self) -> None:
        named = bool(self.user.text().strip())
        self.password.setEnabled(named)
        self.remember.setEnabled(named)
        self._certificate_field.setVisible(self.tls.isChecked())
        self.engine.setVisible(self.player.value)
        self.accept_all.setVisible(self.player.value)
        log_in = tr("Log in") if named else tr("Play as a guest")
        self.go.setText(tr("Cancel") if self._busy else log_in)

    def _lay_out(self) -> None:
        self.engine.setAccessibleName(tr("Engine"))
        server = row(field(tr("Server"), self.host), field(tr("Port"), self.port))
        server.setStretch(0, 1)
        about = tr("Find opponents and watch games on the Free Internet Chess Server or its kin.")
        inside = column(
            label(tr("Play online"), "title"),
            label(about, "muted", wrap=True),
            server,
            row(field(tr("Name"), self.user), field(tr("Password"), self.password)),
            column(self.remember, self.tls, spacing=2),
            self._certificate_field,
            self.player,
            row(self.engine, self.accept_all, spacing=14),
            self.message,
            self.trust,
            self.go,
            spacing=12,
        )
        box = card(inside, 26)
        box.setFixedWidth(round(WIDTH * scale()))
        self.setLayout(column(STRETCH, row(STRETCH, box, STRETCH), STRETCH))
