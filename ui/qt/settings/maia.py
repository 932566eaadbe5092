"""Maia's networks, which are fetched only when asked for."""

import asyncio
from pathlib import Path

from PyQt6.QtCore import pyqtSignal
from PyQt6.QtWidgets import QProgressBar, QWidget

from knights.text.errors import KnightsError
from protocols.engines.maia import copy_networks, download_networks, remove_networks
from protocols.engines.spec import has_maia
from ui.qt.browse import browse_for_folder
from ui.qt.shell import Shell
from ui.qt.translation import sentence, tr
from ui.qt.widgets import STRETCH, Button, column, label, row, set_role


class MaiaPanel(QWidget):
    changed = pyqtSignal(bool)  # whether Maia can play

    def __init__(self, shell: Shell) -> None:
        super().__init__()
        self._shell = shell
        self._downloading: asyncio.Task[None] | None = None
        self.note = label(wrap=True)
        self.progress = QProgressBar()
        self.progress.setAccessibleName(tr("Download"))
        self.download = Button(tr("Download"), "import", on_click=self._download)
        self.copy = Button(tr("From a folder…"), on_click=self._browse)
        self.stop = Button(tr("Cancel"), on_click=self._stop)
        self.remove = Button(tr("Remove Maia"), on_click=self._remove)
        buttons = row(self.download, self.copy, self.stop, self.remove, STRETCH)
        self.setLayout(column(self.note, self.progress, buttons))
        self._show()

    def _download(self) -> None:
        self.progress.setValue(0)
        self._downloading = self._shell.spawn(self._fetch())
        self._show()

    async def _fetch(self) -> None:
        try:
            await download_networks(lambda share: self.progress.setValue(round(100 * share)))
        except KnightsError as error:
            self._finish(sentence(str(error)))
        else:
            self._finish()

    def _stop(self) -> None:
        if self._downloading:
            self._downloading.cancel()
        self._finish(tr("The download was stopped."))

    def _browse(self) -> None:
        browse_for_folder(self, tr("The folder with Maia's networks"), self._copy)

    def _copy(self, folder: str) -> None:
        try:
            copy_networks(Path(folder))
        except KnightsError as error:
            self._finish(sentence(str(error)))
        else:
            self._finish()

    def _remove(self) -> None:
        remove_networks()
        self._finish()

    def _finish(self, problem: str = "") -> None:
        self._downloading = None
        self._show(problem)
        self.changed.emit(has_maia())

    def _show(self, problem: str = "") -> None:
        """After a problem, the networks that are still missing can be fetched."""
        busy = self._downloading is not None
        ready = has_maia() and not (busy or problem)
        offer = tr("Maia plays like a person. It needs 12 MB of networks from its authors.")
        self.note.setText(problem or (tr("Maia is ready to play.") if ready else offer))
        set_role(self.note, "error" if problem else "muted")
        self.progress.setVisible(busy)
        self.stop.setVisible(busy)
        self.remove.setVisible(ready)
        for button in (self.download, self.copy):
            button.setVisible(not (busy or ready))
