"""An added engine's program, name and folder."""

import asyncio

from PyQt6.QtCore import pyqtSignal
from PyQt6.QtWidgets import QFrame, QLineEdit, QWidget

from knights.text.errors import KnightsError
from protocols.engines.added import AddedEngine
from protocols.engines.manage import LONGEST_NAME, add_engine
from ui.qt.browse import browse_for_file, browse_for_folder
from ui.qt.shell import Shell
from ui.qt.translation import sentence, tr
from ui.qt.widgets import STRETCH, Button, column, field, frame, icon_button, label, row, set_role


class EngineForm(QWidget):
    saved = pyqtSignal(str, str)  # its old name, if any, and its new one
    cancelled = pyqtSignal()

    def __init__(self, shell: Shell) -> None:
        super().__init__()
        self._shell = shell
        self._old: AddedEngine | None = None
        self._checking: asyncio.Task[None] | None = None
        self.command, self.name, self.folder = QLineEdit(), QLineEdit(), QLineEdit()
        self.name.setMaxLength(LONGEST_NAME)
        self.name.setPlaceholderText(tr("As it calls itself"))
        self.folder.setPlaceholderText(tr("The program's own"))
        self.browse = icon_button("folder", tr("Browse for the program"), self._browse)
        self.browse_folder = icon_button("folder", tr("Browse for the folder"), self._browse_folder)
        self.note = label(wrap=True)
        self.save = Button(tr("Save"), role="primary", on_click=self._save)
        self.cancel = Button(tr("Cancel"), on_click=self._cancel)
        self.setLayout(
            column(
                _browsable(tr("Program or command"), self.command, self.browse),
                field(tr("Name"), self.name),
                _browsable(tr("Folder to run in"), self.folder, self.browse_folder),
                self.note,
                row(STRETCH, self.cancel, self.save),
                STRETCH,
            )
        )
        for line in (self.command, self.name, self.folder):
            line.returnPressed.connect(self.save.click)

    def begin(self, engine: AddedEngine | None) -> None:
        self._old = engine
        self.command.setText(engine.command if engine else "")
        self.name.setText(engine.name if engine else "")
        self.folder.setText(engine.folder if engine else "")
        self._say("")
        self.command.setFocus()
        if engine is None:
            self._browse()

    def _browse(self) -> None:
        browse_for_file(self, tr("Choose an engine"), self.command.setText)

    def _browse_folder(self) -> None:
        browse_for_folder(self, tr("Folder to run in"), self.folder.setText)

    def _save(self) -> None:
        if not self._checking or self._checking.done():
            self._say(tr("Asking the engine…"))
            self._checking = self._shell.spawn(self._check())

    async def _check(self) -> None:
        old = self._old or AddedEngine("", "")
        command, name, folder = (
            line.text().strip() for line in (self.command, self.name, self.folder)
        )
        try:
            engine = await add_engine(command, name, folder, old.options, replacing=old.name)
        except KnightsError as error:
            self._say(sentence(str(error)), "error")
        else:
            self.saved.emit(old.name, engine.name)

    def _cancel(self) -> None:
        if self._checking:
            self._checking.cancel()
        self.cancelled.emit()

    def _say(self, text: str, role: str = "muted") -> None:
        self.note.setText(text)
        set_role(self.note, role)


def _browsable(caption: str, line: QLineEdit, button: Button) -> QFrame:
    line.setAccessibleName(caption)
    return field(caption, frame(row(line, button)))
