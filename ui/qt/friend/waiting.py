"""Shows the invitation until the friend has come."""

from collections.abc import Callable
from dataclasses import replace

from PyQt6.QtGui import QGuiApplication
from PyQt6.QtNetwork import QAbstractSocket, QNetworkInterface
from PyQt6.QtWidgets import QLineEdit, QWidget

from protocols.server.room import Invitation
from ui.qt.friend.codes import CodeGiver
from ui.qt.friend.form import centred_card
from ui.qt.translation import tr
from ui.qt.widgets import Button, column, label, row


def own_addresses() -> list[str]:
    """This computer's, with those of real cables and radios first."""
    real = (QNetworkInterface.InterfaceType.Ethernet, QNetworkInterface.InterfaceType.Wifi)
    interfaces = sorted(QNetworkInterface.allInterfaces(), key=lambda each: each.type() not in real)
    return [
        entry.ip().toString()
        for interface in interfaces
        if QNetworkInterface.InterfaceFlag.IsRunning in interface.flags()
        for entry in interface.addressEntries()
        if entry.ip().protocol() == QAbstractSocket.NetworkLayerProtocol.IPv4Protocol
        and not entry.ip().isLoopback()
    ]


class InvitationLine(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.line = QLineEdit()
        self.line.setReadOnly(True)
        self.line.setAccessibleName(tr("Invitation"))
        self.copy = Button(tr("Copy"), "copy", "primary", self._copy)
        self._others = label(role="muted", wrap=True)
        self.setLayout(column(row(self.line, self.copy), self._others, spacing=4))

    def text(self) -> str:
        return self.line.text()

    def invite(self, invitation: Invitation, addresses: list[str]) -> None:
        """`addresses` are those at which other computers can find the host."""
        first, *others = addresses or [invitation.host]
        self.line.setText(str(replace(invitation, host=first)))
        self.line.setCursorPosition(0)
        self.copy.setText(tr("Copy"))
        self._others.setText(
            tr("If that address fails, try {others}.").format(others=", ".join(others))
        )
        self._others.setVisible(bool(others))

    def _copy(self) -> None:
        if clipboard := QGuiApplication.clipboard():
            clipboard.setText(self.text())
            self.copy.setText(tr("Copied"))


class WaitingRoom(QWidget):
    def __init__(self, leave: Callable[[], None]) -> None:
        super().__init__()
        self.invitation, self.codes = InvitationLine(), CodeGiver()
        self.news = label(role="muted", wrap=True)
        self.leave = Button(tr("Leave the room"), on_click=leave)
        inside = column(
            label(tr("Waiting for your friend"), "title"),
            label(tr("Send them this, to enter under Join."), wrap=True),
            self.invitation,
            self.news,
            self.codes,
            self.leave,
            spacing=12,
        )
        self.setLayout(centred_card(inside))
        self.setFocusProxy(self.invitation.copy)
