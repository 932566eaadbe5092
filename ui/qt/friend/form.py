"""Asks for a name, and whether to host a room or to join one."""

from PyQt6.QtCore import Qt, pyqtSignal
from PyQt6.QtWidgets import QLayout, QLineEdit, QSpinBox, QWidget

from protocols.online.lobby import MOST_TIME
from protocols.server.room import USUAL_ROOM, Invitation, is_usable_name
from ui.qt.translation import sentence, tr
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
    set_role,
)

WIDTH = 440
TALLEST = 480


class FriendForm(QWidget):
    submitted = pyqtSignal()

    def __init__(self, name: str) -> None:
        super().__init__()
        self.name = QLineEdit(name if is_usable_name(name) else "")
        self.name.setPlaceholderText(tr("3 to 17 letters, A to Z"))
        self.hosts = Segmented({True: tr("Host a room"), False: tr("Join a room")}, tr("Role"))
        self.minutes, self.increment = _spin_box(10, MOST_TIME), _spin_box(5, MOST_TIME)
        self.room, self.port = QLineEdit(USUAL_ROOM), _spin_box(Invitation.port, 65535)
        self.port.setSpecialValueText(tr("Any"))
        self.network = Segmented({False: tr("This computer"), True: tr("My network")}, "")
        self.invitation = QLineEdit()
        self.invitation.setPlaceholderText("192.168.1.20:5000/friends")
        self.password = QLineEdit()
        self.password.setEchoMode(QLineEdit.EchoMode.Password)
        self._password_field = field(tr("Password or rejoin code"), self.password)
        self._password_field.hide()
        self.message = label(wrap=True)
        self.message.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.go = Button("", role="primary", on_click=self.submitted.emit)
        self.busy = False
        self._reach = label(role="caption", wrap=True)
        self._lay_out()
        for line in (self.name, self.room, self.invitation, self.password):
            line.returnPressed.connect(self.submitted)
        self.invitation.textChanged.connect(self.password.clear)  # It is for one server alone.
        self.hosts.chosen.connect(self._show_choices)
        self.network.chosen.connect(self._show_choices)
        self.setFocusProxy(self.name)
        self.say("")

    def say(self, text: str, busy: bool = False) -> None:
        """What is happening while `busy`, or else what went wrong."""
        self.busy = busy
        self.message.setText(sentence(text[:400]))
        self.message.setVisible(bool(text))
        set_role(self.message, "muted" if busy else "error")
        self._show_choices()

    def ask_for_password(self) -> None:
        self._password_field.show()
        self.password.setFocus()

    def _show_choices(self) -> None:
        self._hosting.setVisible(self.hosts.value)
        self._joining.setVisible(not self.hosts.value)
        self._reach.setText(
            tr("Anybody who can reach this computer may connect while the room is open.")
            if self.network.value
            else tr("For a friend at another computer, choose My network.")
        )
        verb = tr("Open the room") if self.hosts.value else tr("Join")
        self.go.setText(tr("Cancel") if self.busy else verb)

    def _lay_out(self) -> None:
        place = row(field(tr("Room"), self.room), field(tr("Port"), self.port))
        clock = row(field(tr("Minutes"), self.minutes), field(tr("Increment"), self.increment))
        for pair in (place, clock):
            pair.setStretch(0, 1)
            pair.setStretch(1, 1)
        reach = column(field(tr("Open to"), self.network), self._reach, spacing=6)
        self._hosting = frame(column(clock, place, reach, spacing=12))
        hint = label(
            tr("Your friend's window shows it once the room is open."), "caption", wrap=True
        )
        invitation = field(tr("Invitation"), self.invitation)
        self._joining = frame(column(invitation, hint, self._password_field, spacing=6))
        inside = column(
            label(tr("Play a friend"), "title"),
            label(tr("It takes no account and no outside service."), "muted", True),
            self.hosts,
            field(tr("Your name"), self.name),
            self._hosting,
            self._joining,
            self.message,
            self.go,
            spacing=12,
        )
        self.setLayout(centred_card(inside))


def centred_card(inside: QLayout) -> QLayout:
    """Its top stays put as it changes size, and so do the tabs under the pointer."""
    box = card(inside, 26)
    box.setFixedWidth(WIDTH)
    holder = frame(column(box, STRETCH))
    holder.setMinimumHeight(TALLEST)
    return column(STRETCH, row(STRETCH, holder, STRETCH), STRETCH)


def _spin_box(value: int, most: int) -> QSpinBox:
    box = QSpinBox()
    box.setRange(0, most)
    box.setValue(value)
    return box
