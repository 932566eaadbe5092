"""The library: every stored game, searchable."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

import chess
from PyQt6.QtCore import QEvent, QObject, Qt, QTimer
from PyQt6.QtGui import QKeyEvent, QShowEvent
from PyQt6.QtWidgets import QComboBox, QFileDialog, QLineEdit

from knights.library.library import Library
from knights.pgn.replay import mainline
from knights.store import Store
from knights.store.database import DamagedError
from knights.store.listing import Query, Show
from knights.text.errors import KnightsError
from knights.text.language import N_, ngettext
from ui.qt.library import jobs
from ui.qt.library.preview import Preview
from ui.qt.library.table import GamesTable
from ui.qt.pages import Page
from ui.qt.shell import Shell
from ui.qt.translation import tr
from ui.qt.widgets import Button, Segmented, add_shortcut, card, column, label, row, set_tip
from ui.wording.library import games_in_words

REFRESH_MS = 1_000  # While a job runs.
MOST_COPIED = 1_000
ENCODINGS = {
    "": N_("Detect the encoding"),
    "UTF-8": N_("Unicode (UTF-8)"),
    "windows-1252": N_("Western European"),
    "windows-1250": N_("Central European"),
    "windows-1251": N_("Cyrillic"),
    "windows-1253": N_("Greek"),
    "windows-1254": N_("Turkish"),
    "windows-1257": N_("Baltic"),
    "GBK": N_("Chinese (GBK)"),
}
_SUFFIXES = "*.pgn *.fen *.epd *.zst *.zip *.gz *.bz2 *.xz"


class LibraryPage(Page):
    def __init__(self, shell: Shell) -> None:
        super().__init__(shell)
        self.library = Library(Store(patience=0))
        self.count = label(role="muted")
        self.search = QLineEdit()
        self.search.setMaxLength(200)
        self.search.setClearButtonEnabled(True)
        self.search.setPlaceholderText(tr("Player, event, date or opening"))
        self.search.setAccessibleName(tr("Search"))
        kinds = {
            Show.ALL: tr("All"),
            Show.PLAYED: tr("My games"),
            Show.UNFINISHED: tr("Unfinished"),
            Show.IMPORTED: tr("Imported"),
        }
        self.kinds = Segmented(kinds, tr("Which games"))
        self.encoding = QComboBox()
        for name, title in ENCODINGS.items():
            self.encoding.addItem(tr(title), name)
        set_tip(self.encoding, tr("How to read the next files that you import"))
        self.encoding.setAccessibleName(tr("Encoding"))
        self.repair_button = Button(tr("Repair"), role="danger", on_click=self._repair)
        set_tip(self.repair_button, tr("Keep all that is sound, and set the damaged file aside"))
        self.repair_button.hide()
        self.import_button = Button(tr("Import"), "import", on_click=self._choose_import)
        self.export_button = Button(tr("Export"), "export", on_click=self._choose_export)
        set_tip(self.import_button, tr("Add games from PGN files (Ctrl+O), or drop them here"))
        set_tip(self.export_button, tr("Save the games listed, or several selected (Ctrl+S)"))
        self.strip = jobs.JobStrip()
        self.table = GamesTable(self.library)
        self.preview = Preview()
        self._refresh_due = QTimer(self)
        self._refresh_due.setSingleShot(True)
        self._doomed: list[int] = []
        self._lay_out()
        self._connect()
        self.setFocusProxy(self.table)

    def open_files(self, paths: list[Path]) -> None:
        encoding = self.encoding.currentData() or None
        self.encoding.setCurrentIndex(0)  # A choice that was forgotten would garble later files.
        for path in paths:
            self._import(partial(jobs.import_file, path, encoding))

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
        query = Query(self.search.text(), self.kinds.value, *self.table.order)
        try:
            self.library.list_salvaged_games()
            ids = self.library.find(query)
        except KnightsError as error:
            self._report(error)
            return
        if query.text.strip() or query.show is not Show.ALL:
            self.table.show_games(ids, tr("No game matches."))
        else:
            self.table.show_games(
                ids, tr("Games that you play are kept here.\nDrop a PGN file to add more.")
            )
        self.count.setText(games_in_words(len(ids)))
        self.export_button.setEnabled(bool(ids))

    async def shut_down(self) -> None:
        await self.strip.stop()
        self._refresh_due.stop()

    def showEvent(self, event: QShowEvent | None) -> None:
        # Later, as the page that was left may still have something to save.
        self._refresh_due.start(0)

    def eventFilter(self, watched: QObject | None, event: QEvent | None) -> bool:
        """Down and Return lead from the search to its results."""
        pressed = isinstance(event, QKeyEvent) and event.type() == QEvent.Type.KeyPress
        onwards = (Qt.Key.Key_Down, Qt.Key.Key_Return, Qt.Key.Key_Enter)
        if pressed and isinstance(event, QKeyEvent) and event.key() in onwards:
            self.table.setFocus()
            return True
        return False

    def _lay_out(self) -> None:
        heading = row(label(tr("Library"), "title"), self.count, spacing=14)
        heading.setAlignment(self.count, Qt.AlignmentFlag.AlignVCenter)
        heading.addStretch(1)
        heading.addLayout(
            row(self.repair_button, self.encoding, self.import_button, self.export_button)
        )
        finding = column(self.search, self.kinds)
        games = column(finding, card(row(self.table), 6), self.strip, spacing=12)
        games.setStretch(1, 1)
        self.setLayout(column(heading, row(games, self.preview, spacing=16), spacing=14, margin=20))

    def _connect(self) -> None:
        self._refresh_due.timeout.connect(self.refresh)
        self.search.textChanged.connect(self.refresh)
        self.search.installEventFilter(self)
        self.kinds.chosen.connect(self.refresh)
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
        preview.delete.clicked.connect(self._ask_to_delete)
        preview.confirm.clicked.connect(lambda: self._answer(delete=True))
        preview.keep.clicked.connect(lambda: self._answer(delete=False))
        add_shortcut(self, "Ctrl+F", self.search.setFocus)
        add_shortcut(self, "Ctrl+O", self._choose_import)
        add_shortcut(self, "Ctrl+S", self.export_button.click)
        add_shortcut(self, "Ctrl+R", lambda: self._analyse(review=True))
        add_shortcut(self, "Del", self._ask_to_delete)
        add_shortcut(self, "Escape", lambda: self._answer(delete=False))

    def _search_for(self, text: str) -> None:
        self.search.setFocus()
        self.search.setText(text)

    def _show_current(self) -> None:
        game = self.table.current()
        try:
            board = mainline(self.library.raw(game.id), notices=[]) if game else chess.Board()
        except KnightsError as error:  # A quick import lets illegal moves in.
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
        self.shell.spawn(self.strip.run(jobs.repair))

    def _open_current(self) -> None:
        game = self.table.current()
        if game and game.unfinished and game.kind == "local":
            self.shell.resume(game.id)
        else:
            self._analyse(review=False)

    def _analyse(self, review: bool) -> None:
        if game := self.table.current():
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
            self.shell.spawn(self.strip.run(partial(jobs.delete, doomed)))

    def _import(self, job: jobs.Job) -> None:
        """Any search is cleared, so that the new games come into view."""
        self.search.clear()
        self.kinds.set_value(Show.ALL)
        self.shell.spawn(self.strip.run(job))

    def _job_advanced(self) -> None:
        if not self.strip.busy:
            self._refresh_due.start(0)
            self.shell.announce(self.strip.words.text())
        elif not self._refresh_due.isActive() and self.isVisible():
            early = self.strip.reports == 1
            self._refresh_due.start(0 if early else REFRESH_MS)

    def _choose_import(self) -> None:
        dialog = self._dialog(tr("Import games"), self.open_files)
        games = tr("Games and positions ({patterns})").format(patterns=_SUFFIXES)
        dialog.setNameFilters([games, tr("All files (*)")])
        dialog.setFileMode(QFileDialog.FileMode.ExistingFiles)
        dialog.open()

    def _choose_export(self) -> None:
        selected = self.table.selected_ids()
        ids = selected if len(selected) > 1 else self.table.games.ids

        def export(paths: list[Path]) -> None:
            self.shell.spawn(self.strip.run(partial(jobs.export, ids, paths[0])))

        dialog = self._dialog(tr("Export games ({count:,})").format(count=len(ids)), export)
        dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
        dialog.setDefaultSuffix("pgn")
        dialog.selectFile("games.pgn")
        dialog.open()

    def _dialog(self, title: str, then: Callable[[list[Path]], None]) -> QFileDialog:
        """Opened without an event loop of its own, so that clocks and engines go on."""
        dialog = QFileDialog(self, title)
        dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        dialog.filesSelected.connect(lambda names: then([Path(name) for name in names]))
        return dialog
