"""The library's questions. None runs an event loop of its own, so clocks and engines go on."""

from collections.abc import Callable
from pathlib import Path

from PyQt6.QtCore import Qt
from PyQt6.QtWidgets import QFileDialog, QInputDialog, QWidget

from ui.qt.translation import tr

_SUFFIXES = "*.pgn *.fen *.epd *.zst *.zip *.gz *.bz2 *.xz"


def choose_import(parent: QWidget, then: Callable[[list[Path]], object]) -> None:
    dialog = _file_dialog(parent, tr("Import games"), then)
    games = tr("Games and positions ({patterns})").format(patterns=_SUFFIXES)
    dialog.setNameFilters([games, tr("All files (*)")])
    dialog.setFileMode(QFileDialog.FileMode.ExistingFiles)
    dialog.open()


def choose_export(parent: QWidget, count: int, then: Callable[[Path], object]) -> None:
    title = tr("Export games ({count:,})").format(count=count)
    dialog = _file_dialog(parent, title, lambda paths: then(paths[0]))
    dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
    dialog.setDefaultSuffix("pgn")
    dialog.selectFile("games.pgn")
    dialog.open()


def choose_collection(parent: QWidget, names: list[str], then: Callable[[str], object]) -> None:
    """One of these, or a new one."""
    dialog = QInputDialog(parent)
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    dialog.setWindowTitle(tr("Collection"))
    dialog.setLabelText(tr("Name of the collection"))
    if names:
        dialog.setComboBoxEditable(True)
        dialog.setComboBoxItems(names)
        dialog.setTextValue("")
    dialog.textValueSelected.connect(lambda name: name.strip() and then(name))
    dialog.open()


def _file_dialog(parent: QWidget, title: str, then: Callable[[list[Path]], object]) -> QFileDialog:
    dialog = QFileDialog(parent, title)
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    dialog.filesSelected.connect(lambda names: then([Path(name) for name in names]))
    return dialog
