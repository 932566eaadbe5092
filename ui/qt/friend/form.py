"""Asks for a name, and whether to host a room or to join one."""

from PyQt6.QtCore import pyqtSignal
from PyQt6.QtWidgets import QLayout, QLineEdit, QWidget

from knights.text.errors import KnightsError
from protocols.online.errors import PasswordNeeded
from protocols.server.room import USUAL_ROOM, Invitation
from ui.qt.club.forms import spin_box
from ui.qt.friend.game_terms import RoomTermsForm
from ui.qt.online.login_status import LoginStatus
from ui.qt.translation import tr
from ui.qt.widgets import (
    STRETCH,
    Button,
    Segmented,
    card,
    column,
    field,
    frame,
    label,
    row,
)

WIDTH = 720
TALLEST = 540


class FriendForm(QWidget):
    submitted = pyqtSignal()

    def __init__(self, name: str) -> None:
        super().__init__()
        self.name = QLineEdit(name)
        self.hosts = Segmented({True: tr("Host"), False: tr("Join")}, tr("Role"))
        self.club = Segmented({False: tr("A room for two"), True: tr("A club")}, tr("What to host"))
        self.game = RoomTermsForm()
        self.room, self.port = QLineEdit(USUAL_ROOM), spin_box(Invitation.port, 65535)
        self.port.setSpecialValueText(tr("Any"))
        self.network = Segmented({False: tr("This computer"), True: tr("My network")}, "")
        self.invitation = QLineEdit()
        self.invitation.setPlaceholderText("192.168.1.20:5000/friends")
        self.password = QLineEdit()
        self.password.setEchoMode(QLineEdit.EchoMode.Password)
        self._password_field = field(tr("Password or rejoin code"), self.password)
        self._password_field.hide()
        self._status = LoginStatus(self.submitted.emit)
        self.message, self.trust = self._status.message, self._status.trust
        self.go = Button("", role="primary", on_click=self.submitted.emit)
        self.busy = False
        self._reach = label(role="caption", wrap=True)
        self._lay_out()
        for line in (self.name, self.room, self.invitation, self.password, self.game.position):
            line.returnPressed.connect(self.submitted)
        self.invitation.textChanged.connect(self.password.clear)  # It is for one server alone.
        self.hosts.chosen.connect(self._show_choices)
        self.club.chosen.connect(self._show_choices)
        self.network.chosen.connect(self._show_choices)
        self.setFocusProxy(self.name)
        self.say("")

    def say(self, text: str, busy: bool = False) -> None:
        """What is happening while `busy`, or else what went wrong."""
        self.busy = busy
        self._status.say(text, busy)
        self._show_choices()

    def refuse(self, error: KnightsError) -> None:
        """Say why the login failed, and offer the next step."""
        self.say(str(error))
        self._status.offer_trust(error)
        if isinstance(error, PasswordNeeded):
            self._password_field.show()
            self.password.setFocus()

    def _show_choices(self) -> None:
        self._hosting.setVisible(self.hosts.value)
        self._joining.setVisible(not self.hosts.value)
        self.game.setVisible(self.hosts.value and not self.club.value)
        self._about_club.setVisible(self.hosts.value and self.club.value)
        self._room_field.setVisible(not self.club.value)
        self._reach.setText(
            tr("Anybody who can reach this computer may connect while you host.")
            if self.network.value
            else tr("For a friend at another computer, choose My network.")
        )
        opening = tr("Open the club") if self.club.value else tr("Open the room")
        verb = opening if self.hosts.value else tr("Join")
        self.go.setText(tr("Cancel") if self.busy else verb)

    def _lay_out(self) -> None:
        self._room_field = field(tr("Room"), self.room)
        place = row(self._room_field, field(tr("Port"), self.port))
        place.setStretch(0, 1)
        place.setStretch(1, 1)
        reach = column(field(tr("Open to"), self.network), self._reach, spacing=6)
        self._hosting = frame(column(self.club, place, reach, spacing=12))
        hint = label(tr("The host's window shows it."), "caption", wrap=True)
        self._joining = frame(column(field(tr("Invitation"), self.invitation), hint, spacing=6))
        self._about_club = label(
            tr(
                "Everybody who has your invitation meets in one lobby, to play each other and to "
                "watch. You create the tournaments and direct them. Games and standings are "
                "kept, so you can close the club and carry on another day."
            ),
            wrap=True,
        )
        who = column(
            self.hosts, field(tr("Your name"), self.name), self._password_field, self._hosting,
            STRETCH, spacing=12,
        )  # fmt: skip
        what = column(self.game, self._about_club, self._joining, STRETCH)
        both = row(frame(who), frame(what), spacing=24)
        both.setStretch(0, 1)
        both.setStretch(1, 1)
        heading = column(
            label(tr("Play a friend"), "title"),
            label(tr("It takes no account and no outside service."), "muted", True),
            spacing=2,
        )
        inside = column(heading, both, self.message, self.trust, self.go, spacing=12)
        self.setLayout(centred_card(inside))


def centred_card(inside: QLayout) -> QLayout:
    """Its top stays put as it changes size, and so do the tabs under the pointer."""
    box = card(inside, 22)
    box.setFixedWidth(WIDTH)
    holder = frame(column(box, STRETCH))
    holder.setMinimumHeight(TALLEST)
    return column(STRETCH, row(STRETCH, holder, STRETCH), STRETCH)
