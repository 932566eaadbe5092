"""Parts of the library's menus."""

from collections.abc import Callable

from PyQt6.QtGui import QAction, QActionGroup
from PyQt6.QtWidgets import QMenu, QWidget

from knights.text.language import N_
from knights.text.printable import printable
from ui.qt.translation import tr

ENCODINGS = {
    "": N_("Detect the encoding"),
    "UTF-8": N_("Unicode (UTF-8)"),
    "windows-1252": N_("Western European"),
    "windows-1250": N_("Central European"),
    "windows-1251": N_("Cyrillic"),
    "windows-1253": N_("Greek"),
    "windows-1254": N_("Turkish"),
    "windows-1257": N_("Baltic"),
    "GBK": N_("Chinese (GBK)"),
}
_LONGEST = 70


def add_entry(menu: QMenu, text: str, action: Callable[[], object]) -> None:
    """The text may hold a name, in which & is no shortcut."""
    entry = menu.addAction(printable(text)[:_LONGEST].replace("&", "&&"))
    assert entry
    entry.triggered.connect(lambda: action())


class EncodingMenu(QMenu):
    def __init__(self, parent: QWidget) -> None:
        super().__init__(tr("Encoding of the next import"), parent)
        self._choices = QActionGroup(self)
        for name, title in ENCODINGS.items():
            entry = self.addAction(tr(title))
            assert entry
            entry.setCheckable(True)
            entry.setChecked(not name)
            entry.setData(name)
            self._choices.addAction(entry)
        self.addSeparator()
        self._replace = QAction(tr("Replace other readings"), self)
        self._replace.setCheckable(True)
        self._replace.setEnabled(False)
        self.addAction(self._replace)
        self.actions()[0].toggled.connect(self._replace.setDisabled)  # It needs an encoding.

    def take(self) -> tuple[str | None, bool]:
        """The encoding, and whether to replace. Both hold once: forgotten, they would garble."""
        chosen, replace = self._choices.checkedAction(), self._replace.isChecked()
        self._replace.setChecked(False)
        self.actions()[0].setChecked(True)
        return (chosen.data() or None) if chosen else None, replace
