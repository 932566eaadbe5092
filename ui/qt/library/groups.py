"""The choice of which games to list: a kind of game, or a collection."""

from PyQt6.QtWidgets import QComboBox

from knights.store.listing import Show
from ui.qt.translation import tr


class GroupBox(QComboBox):
    def __init__(self) -> None:
        super().__init__()
        self.collections: list[str] = []
        self.setAccessibleName(tr("Which games"))
        self.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.setMinimumContentsLength(14)
        self.setMaxVisibleItems(20)
        titles = {
            Show.ALL: tr("All games"),
            Show.PLAYED: tr("My games"),
            Show.UNFINISHED: tr("Unfinished"),
            Show.ANALYSES: tr("My analyses"),
            Show.IMPORTED: tr("Imported"),
        }
        self._kinds = list(titles)
        self.addItems(titles.values())

    @property
    def kind(self) -> Show:
        return Show.ALL if self.collection else self._kinds[self.currentIndex()]

    @property
    def collection(self) -> str:
        return str(self.currentData() or "")

    def offer(self, collections: list[str]) -> None:
        """If the chosen collection is gone, all games are chosen."""
        if collections == self.collections:
            return
        self.collections, chosen = collections, self.collection
        if chosen:
            self.setCurrentIndex(0)
        while self.count() > len(self._kinds):
            self.removeItem(len(self._kinds))
        if collections:
            self.insertSeparator(self.count())
        for name in collections:
            self.addItem(name, name)
        if chosen in collections:
            self.setCurrentIndex(self.findData(chosen))
