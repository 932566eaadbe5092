"""Every string that the window shows passes through Qt's translation."""

from PyQt6.QtCore import QCoreApplication, QLibraryInfo, QLocale, QTranslator

from knights.files.folders import data_folder
from knights.text.language import _


def tr(text: str) -> str:
    return _(text)


def sentence(message: str) -> str:
    """The core words its messages to follow "knights: "; here they stand alone."""
    return message[:1].upper() + message[1:]


def install_translations(app: QCoreApplication) -> None:
    """Loads Qt's own catalogue and ours for the system's language, where they exist."""
    catalogues = {
        "qtbase": QLibraryInfo.path(QLibraryInfo.LibraryPath.TranslationsPath),
        "knights": str(data_folder() / "translations"),
    }
    for name, folder in catalogues.items():
        translator = QTranslator(app)
        if translator.load(QLocale(), name, "_", folder):
            app.installTranslator(translator)
