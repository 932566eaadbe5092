"""What a page of the window is, and which pages there are."""

from typing import NamedTuple

from PyQt6.QtWidgets import QWidget

from knights.text.language import pgettext
from ui.qt.shell import Shell
from ui.qt.translation import tr


class Page(QWidget):
    """Imported and built on its first visit, so that no page slows the launch."""

    def __init__(self, shell: Shell) -> None:
        super().__init__()
        self.shell = shell

    def fen(self) -> str | None:
        """The position to copy, if the page shows one."""
        return None

    def pgn(self) -> str | None:
        """The game to copy, if the page shows one."""
        return None

    def paste(self, text: str) -> bool:
        """Whether the page took the text. If not, it opens in analysis."""
        return False

    def ask_before_quitting(self) -> bool:
        """Whether quitting would break off a game, in which case the page has asked about it."""
        return False

    async def shut_down(self) -> None:
        """The window is closing: store what is open and end what was started."""


class PageEntry(NamedTuple):
    title: str
    icon: str
    class_name: str


def entries() -> dict[str, PageEntry]:
    """In the order of the side bar. A page's class is in `ui/qt/NAME/page.py`."""
    return {
        "play": PageEntry(pgettext("a page", "Play"), "knight", "PlayPage"),
        "online": PageEntry(tr("Online"), "globe", "OnlinePage"),
        "friend": PageEntry(tr("Friend"), "friend", "FriendPage"),
        "analysis": PageEntry(tr("Analysis"), "analysis", "AnalysisPage"),
        "library": PageEntry(tr("Library"), "library", "LibraryPage"),
        "train": PageEntry(pgettext("a page", "Train"), "target", "TrainPage"),
        "matches": PageEntry(tr("Matches"), "trophy", "MatchesPage"),
        "settings": PageEntry(tr("Settings"), "settings", "SettingsPage"),
    }
