"""The decks, and their exercises one after another."""

import asyncio
from collections.abc import Generator
from contextlib import closing
from functools import partial
from pathlib import Path

import chess
from PyQt6.QtCore import QTimer
from PyQt6.QtWidgets import QMenu, QWidget

from knights.library.study import Study
from knights.library.training.puzzles import import_puzzles
from knights.library.training.repertoire import import_repertoire
from knights.library.training.trainer import Trainer
from knights.store.training import Deck, DeckKind, TrainingStore
from ui.qt.board.area import BoardArea
from ui.qt.browse import browse_for_file
from ui.qt.library.jobs import Job, JobStrip, Report
from ui.qt.shell import Shell
from ui.qt.train.background import ThreadTools, in_thread
from ui.qt.train.drill import DrillPanel
from ui.qt.train.reviews import ReviewQueue
from ui.qt.translation import tr
from ui.qt.widgets import Button, add_shortcut, choice_box, column, frame, icon_button, label, row
from ui.wording import training as words
from ui.wording.guard import why_no_engines

LOOK_FOR_DUE_MS = 30_000


class PracticeView(QWidget):
    def __init__(self, shell: Shell, training: TrainingStore) -> None:
        super().__init__()
        self.trainer = Trainer(training)
        self._shell = shell
        self._deck: int | None = None
        self._collecting: asyncio.Task[None] | None = None
        self.drill = DrillPanel(shell)
        self.reviews = ReviewQueue(shell, training)
        self.jobs = JobStrip()
        self.jobs.progress.setFixedWidth(70)
        self.decks = choice_box({})
        self.decks.setAccessibleName(tr("What to train"))
        self.counts = label(role="caption")
        self.review_mine = Button(tr("Review my games"), "analysis", on_click=self._review_mine)
        self.importing = Button(tr("Import"), "import")
        self.more = icon_button("more", tr("More"))
        self._add_menus()
        choice = row(self.decks, self.more)
        choice.setStretch(0, 1)
        sources = row(self.review_mine, self.importing)
        panel = column(choice, self.counts, self.drill, self.reviews, self.jobs, sources)
        panel.setStretchFactor(self.drill, 1)
        self.setLayout(row(BoardArea(self.drill.board, frame(panel))))
        self.setFocusProxy(self.drill.board)
        self.decks.activated.connect(lambda: self.choose_deck(self.decks.currentData()))
        self.drill.next_wanted.connect(self.ask_next)
        self.drill.answered.connect(self._show_decks)
        self.reviews.reviewed.connect(self.collect_mistakes)
        shell.guard_changed.connect(self.ask_next)
        looking = QTimer(self)
        looking.timeout.connect(self._look_for_due)
        looking.start(LOOK_FOR_DUE_MS)
        add_shortcut(self, "Ctrl+R", self.review_mine.click)
        add_shortcut(self, "Ctrl+O", self.importing.click)

    def choose_deck(self, deck: int | None) -> None:
        self._deck = deck
        self.ask_next()

    def ask_next(self) -> None:
        self._show_decks()
        if refusal := why_no_engines():
            self.drill.rest(refusal)
        elif attempt := self.trainer.next(self._deck):
            self.drill.ask(attempt)
        else:
            self.drill.rest(words.nothing_due(self.trainer.next_due(self._deck)))
        if self.trainer.unsound:
            self._shell.notify(words.unsound_removed(self.trainer.unsound), error=True)
            self.trainer.unsound = 0
            self._show_decks()

    def refresh(self) -> None:
        """An exercise that is on the board stays."""
        if self.drill.attempt:
            self._show_decks()
        else:
            self.ask_next()

    def collect_mistakes(self) -> None:
        def collect(tools: ThreadTools) -> None:
            games = tools.you.games(tools.library)
            for _finding in tools.while_wanted(tools.you.findings(tools.library, games)):
                pass

        async def run() -> None:
            await in_thread(self._shell.settings.name, collect)
            self.refresh()

        if self._collecting:
            self._collecting.cancel()
        self._collecting = self._shell.spawn(run())

    def import_file(self, path: Path, repertoire: chess.Color | None = None) -> None:
        """Puzzles, unless it is that side's repertoire."""
        made: list[int | None] = []

        def job() -> Generator[Report, None, None]:
            with closing(TrainingStore()) as store:
                if repertoire is None:
                    steps = import_puzzles(store, path)
                else:
                    steps = import_repertoire(store, path, repertoire)
                with closing(steps):
                    for done in steps:
                        made[:] = [done.deck]
                        problems, done.problems = done.problems, []
                        yield Report(words.deck_import_summary(done), done.share, problems)

        self._shell.spawn(self._run_job(job, made))

    async def shut_down(self) -> None:
        await asyncio.gather(self.jobs.stop(), self.reviews.shut_down(), self.drill.shut_down())

    async def _run_job(self, job: Job, made: list[int | None]) -> None:
        await self.jobs.run(job)
        self.choose_deck(next(filter(None, made), self._deck))

    def _look_for_due(self) -> None:
        if self.isVisible() and not self.drill.attempt:
            self.ask_next()

    def _review_mine(self) -> None:
        self._shell.spawn(self.reviews.add(None))

    def _add_menus(self) -> None:
        imports, self.menu = QMenu(self), QMenu(self)
        for text, side in (
            (tr("Puzzles…"), None),
            (tr("A repertoire for White…"), chess.WHITE),
            (tr("A repertoire for Black…"), chess.BLACK),
        ):
            imports.addAction(text, partial(self._choose_file, side))
        self.menu.aboutToShow.connect(self._fill_menu)
        for button, menu in ((self.importing, imports), (self.more, self.menu)):
            button.clicked.connect(
                lambda _on, b=button, m=menu: m.popup(b.mapToGlobal(b.rect().bottomLeft()))
            )

    def _fill_menu(self) -> None:
        self.menu.clear()
        if attempt := self.drill.attempt:
            self.menu.addAction(tr("Analyse this position"), self._analyse)
            if attempt.kind is not DeckKind.REPERTOIRE:
                self.menu.addAction(tr("Remove this exercise"), self._drop)
        for deck in self.trainer.decks():
            if deck.id == self._deck and deck.kind is not DeckKind.MISTAKES:
                sure = self.menu.addMenu(tr("Remove this deck"))
                assert sure
                sure.addAction(tr("Remove it, with its schedule"), partial(self._remove, deck))

    def _analyse(self) -> None:
        if attempt := self.drill.attempt:
            self._shell.analyse_text(Study.at(attempt.board.copy(stack=False)).text())

    def _drop(self) -> None:
        self.trainer.drop()
        self.ask_next()

    def _remove(self, deck: Deck) -> None:
        def job() -> Generator[Report, None, None]:
            with closing(TrainingStore()) as store:
                while store.shrink_deck(deck.id):
                    yield Report(tr("Working…"), 0.0)
            yield Report(tr("Removed {name}.").format(name=deck.name))

        self._shell.spawn(self._run_job(job, []))

    def _choose_file(self, repertoire: chess.Color | None) -> None:
        browse_for_file(self, tr("Import"), lambda name: self.import_file(Path(name), repertoire))

    def _show_decks(self) -> None:
        decks = self.trainer.decks()
        self.decks.clear()
        self.decks.addItem(tr("Everything"), None)
        for deck in decks:
            self.decks.addItem(words.deck_title(deck), deck.id)
        if self._deck not in [deck.id for deck in decks]:
            self._deck = None
        self.decks.setCurrentIndex(max(0, self.decks.findData(self._deck)))
        chosen = [deck for deck in decks if self._deck in (None, deck.id)]
        due, new = sum(deck.due for deck in chosen), sum(deck.new for deck in chosen)
        self.counts.setText(words.deck_counts(due, new))
