"""The engine manager: add, edit and remove engines, and set their options."""

from PyQt6.QtCore import pyqtSignal
from PyQt6.QtWidgets import QWidget

from knights.files.settings import Settings
from protocols.engines.added import find_added
from protocols.engines.manage import remove_engine
from protocols.engines.spec import BUILTIN, MAIA
from ui.qt.engine_box import EngineBox
from ui.qt.settings.engine_form import EngineForm
from ui.qt.settings.maia import MaiaPanel
from ui.qt.settings.options import OptionsForm
from ui.qt.shell import Shell
from ui.qt.translation import tr
from ui.qt.widgets import STRETCH, Button, column, frame, label, row, rule

_NAMING_AN_ENGINE = ("opponent", "second_engine", "analysis_engine")


class EngineManager(QWidget):
    changed = pyqtSignal()  # An engine has come, gone or been renamed.

    def __init__(self, shell: Shell) -> None:
        super().__init__()
        self._shell = shell
        self.box = EngineBox(shell.settings.opponent)
        self.box.setAccessibleName(tr("Engine"))
        self.form = EngineForm(shell)
        self.options = OptionsForm(shell)
        self.maia = MaiaPanel(shell)
        self.add = Button(tr("Add…"), "plus", on_click=self._add)
        self.edit = Button(tr("Edit…"), on_click=self._edit)
        self.remove = Button(tr("Remove"), on_click=self._remove)
        self.reset = Button(tr("Defaults"), on_click=self.options.reset)

        picker = row(self.box, self.add)
        picker.setStretch(0, 1)
        actions = row(self.edit, self.remove, self.reset, STRETCH)
        self._chosen = frame(column(picker, self.options, actions))
        layout = column(label(tr("Engines"), "heading"), self._chosen, self.form, rule(), self.maia)
        layout.setStretch(1, 1)
        layout.setStretch(2, 1)
        self.setLayout(layout)
        self.box.chosen.connect(lambda: self.show_engine(self.box.engine))
        self.form.saved.connect(self._follow_renaming)
        self.form.cancelled.connect(lambda: self._show_form(False))
        self.maia.changed.connect(self._follow_maia)
        self.show_engine(shell.settings.opponent)

    def show_engine(self, engine: str) -> None:
        self.box.set_engine(engine)
        self._show_form(False)
        self.options.show_engine(engine)
        for button in (self.edit, self.remove):
            button.setVisible(self.options.added is not None)

    def _show_form(self, shown: bool) -> None:
        self.form.setVisible(shown)
        self._chosen.setVisible(not shown)

    def _add(self) -> None:
        self._show_form(True)
        self.form.begin(None)

    def _edit(self) -> None:
        self._show_form(True)
        self.form.begin(find_added(self.options.engine))

    def _remove(self) -> None:
        name = remove_engine(self.options.engine).name
        self._follow_renaming(name, "")
        self._shell.notify(tr("{engine} was removed. Its files are kept.").format(engine=name))

    def _follow_maia(self, available: bool) -> None:
        is_adding = self.form.isVisible()  # A download may end while somebody types.
        self._follow_renaming(*(("", MAIA) if available else (MAIA, "")))
        self._show_form(is_adding)

    def _follow_renaming(self, old: str, new: str) -> None:
        """`old` is empty for a new engine, and `new` for one that has gone."""
        settings, usual = self._shell.settings, Settings()
        changes = {
            key: new or getattr(usual, key)
            for key in _NAMING_AN_ENGINE
            if old and getattr(settings, key).casefold() == old.casefold()
        }
        self._shell.change_settings(**changes)
        self.show_engine(new or BUILTIN)
        self.changed.emit()
