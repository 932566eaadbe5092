"""Puts this installation in a freedesktop.org applications menu, which pip cannot do."""

import re
import shutil
import sys
from pathlib import Path

from PyQt6.QtCore import QStandardPaths

from knights.text.errors import KnightsError
from ui.qt.theme import ART
from ui.qt.translation import tr

NAME = "knights-chess"  # KDE's Knights owns "knights".
SUPPORTED = sys.platform not in ("win32", "darwin")


def install() -> Path:
    share = Path(
        QStandardPaths.writableLocation(QStandardPaths.StandardLocation.GenericDataLocation)
    )
    entry = share / "applications" / f"{NAME}.desktop"
    icon = share / "icons" / "hicolor" / "scalable" / "apps" / f"{NAME}.svg"
    text = (ART / entry.name).read_text("utf-8")
    text = text.replace("Exec=knights", f"Exec={_quoted(sys.executable)} -P -m ui.cli")
    try:
        for path in (entry, icon):
            path.parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(ART / "knights.svg", icon)
        entry.write_text(text, "utf-8")
    except OSError as error:
        words = tr("cannot write {path}: {reason}")
        raise KnightsError(words.format(path=error.filename, reason=error.strerror)) from error
    return entry


def _quoted(word: str) -> str:
    """The specification escapes twice: once for the argument, and once for the line."""
    argument = re.sub(r'(["`$\\])', r"\\\1", word).replace("%", "%%")
    return '"' + argument.replace("\\", "\\\\").replace("\n", "\\n") + '"'
