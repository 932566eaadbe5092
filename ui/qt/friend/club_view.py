"""A club, hosted here or joined: the server's whole lobby, under its invitation."""

from PyQt6.QtWidgets import QWidget

from ui.qt.friend.codes import CodeGiver
from ui.qt.friend.waiting import InvitationLine
from ui.qt.online.server_view import ServerView
from ui.qt.translation import tr
from ui.qt.widgets import column, frame, label, row


class ClubView(QWidget):
    def __init__(self, server: ServerView) -> None:
        super().__init__()
        self.server = server
        self.invitation, self.codes = InvitationLine(), CodeGiver()
        line = row(label(tr("Invitation"), "caption"), self.invitation, self.codes)
        line.setStretch(1, 1)
        line.setContentsMargins(20, 6, 20, 0)
        self.hosting = frame(line)
        self.hosting.hide()
        self.setLayout(column(self.hosting, server, spacing=0))
        self.setFocusProxy(server)
        server.tabs.currentChanged.connect(self._make_room)

    def _make_room(self) -> None:
        """A board needs the height."""
        self.hosting.setVisible(self.codes.home is not None and self.server.pane is None)
