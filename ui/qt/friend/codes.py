"""Lets a host give a new rejoin code to a guest who has none."""

from PyQt6.QtCore import Qt
from PyQt6.QtWidgets import QMenu, QWidget

from protocols.server.room import HomeServer
from ui.qt.translation import tr
from ui.qt.widgets import Button, column, label

MOST_LISTED = 300


class CodeGiver(QWidget):
    """Only the host can tell who a guest is."""

    def __init__(self) -> None:
        super().__init__()
        self.home: HomeServer | None = None
        self.menu = QMenu(self)
        self.menu.aboutToShow.connect(self._list_guests)
        self.button = Button(tr("Rejoin code for…"))
        self.button.setMenu(self.menu)
        self.code = label()
        self.code.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.setLayout(column(self.button, self.code, spacing=2))
        self.serve(None)

    def serve(self, home: HomeServer | None) -> None:
        self.home = home
        self.code.hide()
        self.setVisible(home is not None)

    def _list_guests(self) -> None:
        assert self.home
        self.menu.clear()
        for handle in self.home.absent_guests()[:MOST_LISTED]:
            self.menu.addAction(handle, lambda handle=handle: self._give(handle))
        if self.menu.isEmpty():
            self.menu.addSection(tr("Nobody is missing"))

    def _give(self, handle: str) -> None:
        assert self.home
        self.code.setText(f"{handle}: {self.home.new_code(handle)}")
        self.code.show()
