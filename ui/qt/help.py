"""Help and About: how to begin, the keys, the variants' rules and the credits."""

from collections.abc import Mapping
from importlib.metadata import version

import chess
from PyQt6.QtCore import QT_VERSION_STR, Qt
from PyQt6.QtWidgets import QDialog, QGridLayout, QTabWidget, QWidget

from knights.files.folders import log_folder
from knights.files.settings import settings_file
from knights.game.variant import VARIANTS
from ui.qt.pages import entries
from ui.qt.theme import scale
from ui.qt.translation import key_names, tr
from ui.qt.widgets import STRETCH, Button, column, frame, label, row, scrolling


class HelpDialog(QDialog):
    """Not modal, so that a running clock can still be answered."""

    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle(tr("Help"))
        self.tabs = QTabWidget()
        self.tabs.setAccessibleName(tr("Help"))
        self.tabs.addTab(_table(_how_to()), tr("How to"))
        self.tabs.addTab(_table(_keys()), tr("Keyboard"))
        self.tabs.addTab(_table({tr(one.title): tr(one.rule) for one in VARIANTS}), tr("Variants"))
        self.tabs.addTab(_table(_about()), tr("About"))
        close = Button(tr("Close"), on_click=self.close)
        self.setLayout(column(self.tabs, row(STRETCH, close), margin=16))
        self.resize(round(700 * scale()), round(500 * scale()))


def _table(lines: Mapping[str, str]) -> QWidget:
    grid = QGridLayout()
    grid.setHorizontalSpacing(20)
    grid.setVerticalSpacing(10)
    grid.setColumnStretch(1, 1)
    for line, (topic, words) in enumerate(lines.items()):
        grid.addWidget(label(topic, "muted"), line, 0, Qt.AlignmentFlag.AlignTop)
        grid.addWidget(label(words, wrap=True), line, 1)
    return scrolling(frame(column(grid, STRETCH, margin=12)))


def _how_to() -> dict[str, str]:
    return {
        tr("Move"): tr("Drag a piece, click it and then its square, or type the move."),
        tr("Premove"): tr("Move while your opponent thinks. A right click takes it back."),
        tr("Drop"): tr(
            "In crazyhouse, take a piece from the pocket beside the board, or type N@f3."
        ),
        tr("Promote"): tr(
            "Pick the piece or type its letter. With auto-queen, hold Ctrl to be asked."
        ),
        tr("Draw arrows"): tr("Drag with the right button. Shift and Alt change the colour."),
        tr("Pause or adjourn"): tr("These are in the menu under the moves."),
        tr("Find a game"): tr("Every move is saved at once. Your games are in the library."),
        tr("Open a file"): tr("Drop a PGN file on the window, or paste a game or a position."),
    }


def _keys() -> dict[str, str]:
    pages = ("Ctrl+1", f"Ctrl+{len(entries())}")
    return {
        tr("e4, Nf3, Enter"): tr("Type a move"),
        tr("Space, then arrows"): tr("Walk the squares; Space picks and places"),
        "← → ↑ ↓": tr("Step through the game"),
        key_names("Alt+Y, Alt+N"): tr("Accept or decline an offer"),
        key_names("Ctrl+N, Ctrl+H, Ctrl+F"): tr("New game, hint, flip the board"),
        key_names("Ctrl+Z, Ctrl+Y, Ctrl+P"): tr("Undo, redo, pause"),
        key_names("Ctrl+D, Ctrl+R, Ctrl+J"): tr("Draw, resign, adjourn"),
        key_names("Ctrl+C, Ctrl+Shift+C"): tr("Copy the game or the position"),
        key_names("Ctrl+V"): tr("Paste a game or a position"),
        " … ".join(map(key_names, pages)): tr("Go to a page"),
        key_names("F1, F11"): tr("Help, full screen"),
    }


def _about() -> dict[str, str]:
    return {
        "Knights": version("knights"),
        tr("Licence"): tr(
            "Free software under the GNU General Public License, version 3 or later."
        ),
        tr("Built with"): f"python-chess {chess.__version__}, Qt {QT_VERSION_STR}",
        tr("Pieces"): "Colin M. L. Burnett",
        tr("Opening names"): tr(
            "From Lichess (CC0), through Open Chess Naming by Club d'Escacs Figueres (CC BY 4.0)."
        ),
        tr("Settings"): str(settings_file()),
        tr("Log"): str(log_folder() / "knights.log"),
    }
