"""The window's words: ours through gettext, and Qt's own through its catalogue."""

from PyQt6.QtCore import QCoreApplication, QLibraryInfo, QTranslator
from PyQt6.QtGui import QKeySequence

from knights.text.language import _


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
    app = QCoreApplication.instance()
    assert app
    translator = app.findChild(QTranslator)  # It lives and dies with its application.
    if translator is None:
        translator = QTranslator(app)
    app.removeTranslator(translator)
    folder = QLibraryInfo.path(QLibraryInfo.LibraryPath.TranslationsPath)
    if language != "en" and translator.load(f"qtbase_{language}", folder):
        app.installTranslator(translator)
