"""Reviews the waiting games in the background, and shows how far that is."""

import asyncio
from collections.abc import Sequence
from contextlib import closing

from PyQt6.QtCore import pyqtSignal
from PyQt6.QtWidgets import QFrame, QProgressBar

from knights.library.library import Library
from knights.library.player import unreviewed
from knights.store import Store
from knights.store.training import TrainingStore
from knights.text.errors import KnightsError
from knights.text.language import ngettext
from protocols.engines.review import Reviewer
from protocols.training import review_queued
from ui.qt.shell import Shell
from ui.qt.train.background import ThreadTools, in_thread
from ui.qt.translation import tr
from ui.qt.widgets import Button, column, icon_button, label, row, set_role
from ui.wording.guard import why_no_engines


class ReviewQueue(QFrame):
    reviewed = pyqtSignal()

    def __init__(self, shell: Shell, training: TrainingStore) -> None:
        super().__init__()
        set_role(self, "card")
        self._shell, self._training = shell, training
        self._wanted = False
        self._task: asyncio.Task[None] | None = None
        self.words = label(wrap=True)
        self.progress = QProgressBar()
        self.progress.setAccessibleName(tr("Progress of the review"))
        self.switch = Button("", on_click=lambda: self.run(not self._wanted))
        self.discard = icon_button("close", tr("Do not review these games"), self._discard)
        heading = row(self.words, self.switch, self.discard)
        heading.setStretch(0, 1)
        self.setLayout(column(heading, self.progress, spacing=4, margin=8))
        shell.guard_changed.connect(self._follow)
        self._follow()

    async def add(self, ids: Sequence[int] | None) -> None:
        """Without `ids`, the user's own games."""

        def enqueue(tools: ThreadTools) -> bool:
            games = ids or [side.game.id for side in tools.you.games(tools.library)]
            tools.training.enqueue(unreviewed(tools.library, games))
            return bool(games)

        if not await in_thread(self._shell.settings.name, enqueue):
            self._shell.notify(tr("No game is known to be yours. Find your name under Players."))
        elif not self._training.queue_length():
            self._shell.notify(tr("No games are waiting for a review."))
        self.run(True)

    def run(self, wanted: bool) -> None:
        self._wanted = wanted
        self._follow()

    async def shut_down(self) -> None:
        task = self._task
        self.run(False)
        if task:
            await asyncio.wait([task])

    def _discard(self) -> None:
        self._training.clear_queue()
        self.run(False)

    def _follow(self) -> None:
        """An online game holds the reviews, and they go on after it."""
        left = self._training.queue_length()
        self._wanted = self._wanted and left > 0
        running = self._wanted and not why_no_engines()
        if running and not self._task:
            self._task = self._shell.spawn(self._work())
        elif self._task and not running:
            self._task.cancel()
            self._task = None
        self.switch.setText(tr("Pause") if self._wanted else tr("Continue"))
        self.progress.setVisible(running)
        self.setVisible(left > 0)
        self._show_left(left)

    def _show_left(self, left: int) -> None:
        words = ngettext("{count:,} game to review", "{count:,} games to review", left)
        self.words.setText(words.format(count=left))

    def _advance(self, left: int, done: int, total: int) -> None:
        self._show_left(left)
        self.progress.setRange(0, total)
        self.progress.setValue(done)

    async def _work(self) -> None:
        try:
            with closing(Store(patience=0)) as store:
                async with Reviewer(self._shell.settings, spare=1) as reviewer:
                    games = review_queued(Library(store), self._training, reviewer, self._advance)
                    async for game in games:
                        if isinstance(game.outcome, KnightsError):
                            self._shell.report(game.outcome)
                        self.reviewed.emit()
            self._shell.notify(tr("The reviews are ready."))
        finally:
            if self._task is asyncio.current_task():
                self._task = None
                self.run(False)
