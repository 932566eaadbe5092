"""Asks for a file or a folder, while games go on."""

from collections.abc import Callable

from PyQt6.QtCore import Qt
from PyQt6.QtWidgets import QFileDialog, QWidget


def browse_for_file(
    parent: QWidget, title: str, chosen: Callable[[str], object], kinds: str = ""
) -> None:
    _open(QFileDialog(parent, title, "", kinds), QFileDialog.FileMode.ExistingFile, chosen)


def browse_for_folder(parent: QWidget, title: str, chosen: Callable[[str], object]) -> None:
    _open(QFileDialog(parent, title), QFileDialog.FileMode.Directory, chosen)


def _open(dialog: QFileDialog, mode: QFileDialog.FileMode, chosen: Callable[[str], object]) -> None:
    dialog.setFileMode(mode)
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    dialog.fileSelected.connect(chosen)
    dialog.open()
