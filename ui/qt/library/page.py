"""The library: every stored game, searchable."""

from functools import cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING

import chess
from PyQt6.QtCore import QEvent, QObject, QPoint, Qt, QTimer
from PyQt6.QtGui import QKeyEvent, QShowEvent
from PyQt6.QtWidgets import QLineEdit, QMenu, QWidget

from knights.store import Store, listing
from knights.store.database import DamagedError
from knights.store.listing import EVERYTHING, Query
from knights.text.errors import KnightsError, UsageError
from knights.text.language import ngettext
from ui.qt.library import dialogs, jobs
from ui.qt.library.background import indexer_of
from ui.qt.library.filters import FilterBar
from ui.qt.library.groups import GroupBox
from ui.qt.library.menus import EncodingMenu, add_entry
from ui.qt.library.preview import Preview
from ui.qt.library.reader import Reader
from ui.qt.library.table import GamesTable
from ui.qt.pages import Page
from ui.qt.shell import Shell
from ui.qt.translation import sentence, tr
from ui.qt.widgets import (
    Button,
    ElidedLabel,
    add_shortcut,
    card,
    column,
    frame,
    icon_button,
    label,
    row,
    set_tip,
    splitter,
)
from ui.wording.library import games_in_words, index_summary, players_of

if TYPE_CHECKING:
    from knights.library.indexer import IndexProgress
    from knights.library.library import Library

REFRESH_MS = 1_000  # While a job runs.
MOST_COPIED = 1_000
SEARCHED_AT_ONCE = 5_000  # A larger library is searched off the window's thread.


class LibraryPage(Page):
    def __init__(self, shell: Shell) -> None:
        super().__init__(shell)
        self._store = Store(patience=0)
        self.reader = Reader(shell, self._search_failed)
        self.indexer = indexer_of(shell)
        self.count = label(role="muted")
        self.count.setMinimumWidth(1)  # It gives way to Repair.
        self.indexing = ElidedLabel(role="muted")
        self.search = QLineEdit()
        self.search.setMaxLength(200)
        self.search.setClearButtonEnabled(True)
        self.search.setPlaceholderText(tr("Player, event, date or opening"))
        self.search.setAccessibleName(tr("Search"))
        self.groups = GroupBox()
        self.filters = FilterBar()
        self.filters.hide()
        self.filter_button = Button(tr("Filters"), on_click=self._toggle_filters)
        self.encoding = EncodingMenu(self)
        self.repair_button = Button(tr("Repair"), role="danger", on_click=self._repair)
        set_tip(self.repair_button, tr("Keep all that is sound, and set the damaged file aside"))
        self.repair_button.hide()
        self.import_button = Button(tr("Import"), "import", on_click=self._choose_import)
        self.fetch_button = Button(tr("Fetch"), on_click=self._fetch)
        set_tip(self.fetch_button, tr("Add a player's games from Lichess or chess.com"))
        self.export_button = Button(tr("Export"), "export", on_click=self._export_selected)
        self.more_button = icon_button("more", tr("More ways to import and export"), self._more)
        set_tip(self.import_button, tr("Add games from PGN files (Ctrl+O), or drop them here"))
        set_tip(self.export_button, tr("Save the selected games (Ctrl+S). Ctrl+A selects all."))
        self.strip = jobs.JobStrip()
        self.table = GamesTable(self._store)
        self.preview = Preview()
        self._refresh_due = QTimer(self)
        self._refresh_due.setSingleShot(True)
        self._doomed: list[int] = []
        self._lay_out()
        self._connect()
        self.setFocusProxy(self.table)

    @cached_property
    def library(self) -> "Library":
        """It loads the PGN reader, which would double the pause before the page first shows."""
        from knights.library.library import Library

        return Library(self._store)

    def open_files(self, paths: list[Path], collection: str = "") -> None:
        encoding, replace = self.encoding.take()
        for path in paths:
            self._import(partial(jobs.import_file, path, encoding, replace, collection))

    def open_text(self, text: str) -> None:
        self._import(partial(jobs.import_text, text))

    def fen(self) -> str | None:
        return self.preview.board.choices.position.fen() if self.table.current() else None

    def pgn(self) -> str | None:
        ids = self.table.selected_ids()
        if len(ids) > MOST_COPIED:
            raise KnightsError(tr("That is too many games to copy. Export them instead."))
        return "".join(map(self.library.text, ids))

    def refresh(self) -> None:
        try:
            self.library.list_salvaged_games()
            self.groups.offer(self.library.collections.names())
            query = self._query()
            if listing.highest_id(self._store) > SEARCHED_AT_ONCE:
                self.reader.ask(lambda library: library.find(query), self._show_games)
            else:
                self.reader.forget()
                self._show_games(self.library.find(query))
        except KnightsError as error:
            self._search_failed(error)

    async def shut_down(self) -> None:
        await self.strip.stop()
        self._refresh_due.stop()
        await self.reader.close()

    def showEvent(self, event: QShowEvent | None) -> None:
        # Later, as the page that was left may still have something to save.
        self._refresh_due.start(0)
        self.indexer.start()

    def eventFilter(self, watched: QObject | None, event: QEvent | None) -> bool:
        """Down and Return lead from the search to its results."""
        pressed = isinstance(event, QKeyEvent) and event.type() == QEvent.Type.KeyPress
        onwards = (Qt.Key.Key_Down, Qt.Key.Key_Return, Qt.Key.Key_Enter)
        if pressed and isinstance(event, QKeyEvent) and event.key() in onwards:
            self.table.setFocus()
            return True
        return False

    def _lay_out(self) -> None:
        buttons = row(
            self.repair_button,
            self.import_button,
            self.fetch_button,
            self.export_button,
            self.more_button,
        )
        heading = row(label(tr("Library"), "title"), self.count, self.indexing, buttons, spacing=14)
        heading.setStretchFactor(self.indexing, 1)
        finding = row(self.groups, self.search, self.filter_button)
        finding.setStretchFactor(self.search, 1)
        games = column(card(row(self.table), 6), self.strip, spacing=12)
        games.setStretch(0, 1)
        panes = splitter(frame(games), self.preview)
        panes.setStretchFactor(0, 5)
        panes.setStretchFactor(1, 1)
        panes.setSizes([500, 180])
        layout = column(heading, column(finding, self.filters), panes, spacing=12, margin=20)
        layout.setStretchFactor(panes, 1)
        self.setLayout(layout)

    def _connect(self) -> None:
        self._refresh_due.timeout.connect(self.refresh)
        self.search.textChanged.connect(self.refresh)
        self.search.installEventFilter(self)
        self.groups.activated.connect(self.refresh)
        self.filters.changed.connect(self.refresh)
        self.indexer.advanced.connect(self._indexing_advanced)
        self.indexer.finished.connect(self._indexing_finished)
        self.table.menu_wanted.connect(self._show_menu)
        self.table.sorted.connect(self.refresh)
        self.table.picked.connect(self._show_current)
        self.table.opened.connect(self._open_current)
        self.table.games.failed.connect(self._report)
        self.table.typed.connect(self._search_for)
        self.strip.advanced.connect(self._job_advanced)
        preview = self.preview
        preview.resume.clicked.connect(self._open_current)
        preview.analyse.clicked.connect(lambda: self._analyse(review=False))
        preview.review.clicked.connect(lambda: self._analyse(review=True))
        preview.copy.clicked.connect(self.shell.copy_pgn)
        preview.more.clicked.connect(lambda: self._show_menu(_below(preview.more)))
        preview.delete.clicked.connect(self._ask_to_delete)
        preview.confirm.clicked.connect(lambda: self._answer(delete=True))
        preview.keep.clicked.connect(lambda: self._answer(delete=False))
        add_shortcut(self, "Ctrl+F", self.search.setFocus)
        add_shortcut(self, "Ctrl+Shift+F", self._toggle_filters)
        add_shortcut(self, "Ctrl+O", self._choose_import)
        add_shortcut(self, "Ctrl+S", self.export_button.click)
        add_shortcut(self, "Ctrl+R", lambda: self._analyse(review=True))
        add_shortcut(self, "Del", self._ask_to_delete)
        add_shortcut(self, "Escape", lambda: self._answer(delete=False))

    def _query(self) -> Query:
        text, groups = self.search.text().strip(), self.groups
        return Query(
            text, groups.kind, *self.table.order, groups.collection, **self.filters.values()
        )

    def _narrowed(self) -> bool:
        return self._query()._replace(order=EVERYTHING.order, descending=True) != EVERYTHING

    def _show_games(self, ids: list[int], if_empty: str = "") -> None:
        usual = tr("Games that you play are kept here.\nDrop a PGN file to add more.")
        self.table.show_games(
            ids, if_empty or (tr("No game matches.") if self._narrowed() else usual)
        )
        self.count.setText(games_in_words(len(ids)))
        self.export_button.setEnabled(bool(ids))

    def _search_failed(self, error: KnightsError) -> None:
        if isinstance(error, UsageError):  # Such as a date that is half typed.
            self._show_games([], sentence(str(error)))
        else:
            self._report(error)

    def _toggle_filters(self) -> None:
        """Filters that are out of view hide no games."""
        showing = self.filters.isHidden()
        self.filters.setVisible(showing)
        self.filter_button.setText(tr("No filters") if showing else tr("Filters"))
        if showing:
            self.filters.player.setFocus()
        else:
            self.filters.clear()

    def _games_of(self, name: str) -> None:
        self._show_all()
        self._toggle_filters()
        self.filters.player.setText(name)

    def _show_all(self) -> None:
        self.groups.setCurrentIndex(0)
        self.search.clear()
        if not self.filters.isHidden():
            self._toggle_filters()

    def _show_menu(self, place: QPoint) -> None:
        game, ids, menu = self.table.current(), self.table.selected_ids(), self._new_menu()
        if not game:
            return
        if game.unfinished and game.kind == "local":
            add_entry(menu, tr("Resume"), self._open_current)
        add_entry(menu, tr("Analyse"), lambda: self._analyse(review=False))
        add_entry(menu, tr("Review"), lambda: self._analyse(review=True))
        menu.addSeparator()
        players = dict(zip((game.white, game.black), players_of(game), strict=True))
        players.pop("?", None)
        for name, shown in players.items():
            add_entry(menu, tr("Games of {name}").format(name=shown), partial(self._games_of, name))
            text = tr("Player page of {name}").format(name=shown)
            add_entry(menu, text, partial(self.shell.show_player, name))
        menu.addSeparator()

        def collect(name: str, remove: bool = False) -> None:
            self._run(partial(jobs.collect, name, ids, remove))

        ask = partial(dialogs.choose_collection, self, self.groups.collections, collect)
        add_entry(menu, tr("Add to a collection…"), ask)
        if shown := self.groups.collection:
            text = tr("Remove from {collection}").format(collection=shown)
            add_entry(menu, text, partial(collect, shown, remove=True))
        add_entry(menu, tr("Copy PGN"), self.shell.copy_pgn)
        add_entry(menu, tr("Export…"), self._export_selected)
        menu.addSeparator()
        add_entry(menu, tr("Delete…"), self._ask_to_delete)
        menu.popup(place)

    def _more(self) -> None:
        menu = self._new_menu()
        ask = partial(dialogs.choose_collection, self, self.groups.collections, self._choose_import)
        add_entry(menu, tr("Import into a collection…"), ask)
        menu.addMenu(self.encoding)
        if self.table.games.ids:
            add_entry(
                menu, tr("Export all that are listed…"), partial(self._export, self.table.games.ids)
            )
        menu.popup(_below(self.more_button))

    def _new_menu(self) -> QMenu:
        menu = QMenu(self)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        return menu

    def _search_for(self, text: str) -> None:
        self.search.setFocus()
        self.search.setText(text)

    def _show_current(self) -> None:
        from knights.pgn.replay import mainline

        game = self.table.current()
        try:
            board = mainline(self.library.raw(game.id), notices=[]) if game else chess.Board()
        except KnightsError as error:
            board = chess.Board.empty()
            self._report(error)
        selected = self.table.selected_ids()
        self.preview.show_game(game, board, len(selected))
        if self._doomed and self._doomed != selected:
            self._answer(delete=False)

    def _report(self, error: KnightsError) -> None:
        if isinstance(error, DamagedError):
            self.repair_button.show()
        self.shell.report(error)

    def _repair(self) -> None:
        self.repair_button.hide()
        self._run(jobs.repair)

    def _open_current(self) -> None:
        game = self.table.current()
        if game and game.unfinished and game.kind == "local":
            self.shell.resume(game.id)
        else:
            self._analyse(review=False)

    def _analyse(self, review: bool) -> None:
        if review and len(ids := self.table.selected_ids()) > 1:
            self.shell.review_games(ids)
        elif game := self.table.current():
            self.shell.analyse_stored(game.id, review)

    def _ask_to_delete(self) -> None:
        self._doomed = self.table.selected_ids()
        if count := len(self._doomed):
            question = ngettext(
                "Delete {count:,} game for good?", "Delete {count:,} games for good?", count
            )
            self.preview.ask(question.format(count=count))
            self.shell.announce(self.preview.question.text())

    def _answer(self, delete: bool) -> None:
        doomed, self._doomed = self._doomed, []
        if not self.search.hasFocus():
            self.table.setFocus()
        self.preview.ask("")
        if delete:
            self._run(partial(jobs.delete, doomed))

    def _fetch(self) -> None:
        from ui.qt.library.fetch_dialog import FetchDialog  # It loads the HTTP library.

        dialog = FetchDialog(self)
        dialog.chosen.connect(self._import)
        dialog.open()

    def _import(self, job: jobs.Job) -> None:
        """Any search is cleared, so that the new games come into view."""
        self._show_all()
        self._run(job)

    def _run(self, job: jobs.Job) -> None:
        self.shell.spawn(self.strip.run(job))

    def _job_advanced(self) -> None:
        if not self.strip.busy:
            self._refresh_due.start(0)
            self.shell.announce(self.strip.words.text())
            self.indexer.start()
        elif not self._refresh_due.isActive() and self.isVisible():
            early = self.strip.reports == 1
            self._refresh_due.start(0 if early else REFRESH_MS)

    def _indexing_advanced(self, progress: "IndexProgress") -> None:
        self.indexing.setText(
            tr("Indexing: {share:.0%}").format(share=progress.done / progress.total)
        )
        if progress.notices:
            self.strip.tell(index_summary(progress), progress.notices)
        if self._narrowed() and self.isVisible() and not self._refresh_due.isActive():
            self._refresh_due.start(REFRESH_MS)

    def _indexing_finished(self, failure: KnightsError | None) -> None:
        self.indexing.clear()
        if self.isVisible():
            self._refresh_due.start(0)
            if failure:
                self._report(failure)

    def _choose_import(self, collection: str = "") -> None:
        dialogs.choose_import(self, partial(self.open_files, collection=collection))

    def _export_selected(self) -> None:
        self._export(self.table.selected_ids() or self.table.games.ids)

    def _export(self, ids: list[int]) -> None:
        dialogs.choose_export(
            self, len(ids), lambda path: self._run(partial(jobs.export, ids, path))
        )


def _below(widget: QWidget) -> QPoint:
    return widget.mapToGlobal(widget.rect().bottomLeft())
