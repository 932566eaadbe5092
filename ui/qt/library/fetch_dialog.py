"""Asks whose games to fetch, and from which site."""

from collections.abc import Generator
from contextlib import closing
from functools import partial

from PyQt6.QtCore import Qt, pyqtSignal
from PyQt6.QtWidgets import QCheckBox, QDialog, QLineEdit, QWidget

from knights.text.errors import KnightsError
from protocols.fetching.fetch import FetchOrder, fetch_games
from ui.qt.library.jobs import Report
from ui.qt.shell import settings_around
from ui.qt.translation import sentence, tr
from ui.qt.widgets import STRETCH, Button, Segmented, column, field, label, row
from ui.wording.fetching import fetch_summary


class FetchDialog(QDialog):
    chosen = pyqtSignal(object)  # A `Job`.

    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setWindowTitle(tr("Fetch games"))
        self.setMinimumWidth(420)
        self._lichess_url = settings_around(parent).lichess_url
        self.site = Segmented({"lichess": "Lichess", "chess.com": "chess.com"}, tr("Site"))
        self.player, self.contact = QLineEdit(), QLineEdit()
        self.contact.setPlaceholderText(tr("Only if chess.com refuses"))
        self.again = QCheckBox(tr("Also those that were fetched before"))
        self.message = label(role="error", wrap=True)
        self.message.hide()
        self.go = Button(tr("Fetch"), role="primary", on_click=self._submit)
        self.go.setDefault(True)
        contact = field(tr("Your e-mail address"), self.contact)
        contact.hide()
        self.site.chosen.connect(lambda: contact.setVisible(self.site.value == "chess.com"))
        about = tr("Anybody's games. The next time, only the new ones are fetched.")
        self.setLayout(
            column(
                label(about, "muted", wrap=True),
                self.site,
                field(tr("Player"), self.player),
                contact,
                self.again,
                self.message,
                row(STRETCH, Button(tr("Cancel"), on_click=self.reject), self.go),
                spacing=12,
                margin=20,
            )
        )
        self.player.setFocus()

    def _submit(self) -> None:
        lichess = self.site.value == "lichess"
        try:
            order = FetchOrder(
                self.site.value,
                self.player.text(),
                self._lichess_url if lichess else "",
                self.again.isChecked(),
                "" if lichess else self.contact.text().strip(),
            )
        except KnightsError as error:
            self.message.setText(sentence(str(error)))
            self.message.show()
            return
        self.chosen.emit(partial(_fetch, order))
        self.accept()


def _fetch(order: FetchOrder) -> Generator[Report, None, None]:
    with closing(fetch_games(order)) as tallies:
        for counts in tallies:
            yield Report(fetch_summary(order, counts), counts.share, tuple(counts.problems))
