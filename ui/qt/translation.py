"""The window's words: ours through gettext, and Qt's own through its catalogue."""

from PyQt6 import sip
from PyQt6.QtCore import QCoreApplication, QLibraryInfo, QTranslator
from PyQt6.QtGui import QKeySequence

from knights.text.language import _

_installed: list[QTranslator] = []


def tr(text: str) -> str:
    """`text` is a literal, so that `scripts/translations` finds it."""
    return _(text)


def sentence(message: str) -> str:
    """The core words its messages to follow "knights: "; here they stand alone."""
    return message[:1].upper() + message[1:]


def key_names(keys: str) -> str:
    """Up to four shortcuts such as "Ctrl+Z, Ctrl+Y", as this language and system write them."""
    return QKeySequence(keys).toString(QKeySequence.SequenceFormat.NativeText)


def translate_qt(language: str) -> None:
    """For Qt's file dialogs, context menus and names of keys."""
    while _installed:
        if not sip.isdeleted(old := _installed.pop()):  # It goes with its application.
            QCoreApplication.removeTranslator(old)
    if language != "en":
        translator = QTranslator()
        folder = QLibraryInfo.path(QLibraryInfo.LibraryPath.TranslationsPath)
        if translator.load(f"qtbase_{language}", folder):
            QCoreApplication.installTranslator(translator)
            _installed.append(translator)
