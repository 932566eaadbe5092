"""The opponents' opening book, and the engine that analyses."""

from pathlib import Path

from PyQt6.QtGui import QShowEvent
from PyQt6.QtWidgets import QSpinBox, QWidget

from knights.files.settings import RANGES
from knights.text.errors import KnightsError
from knights.text.language import pgettext
from protocols.engines.openings import NO_BOOK, check_book
from ui.qt.browse import browse_for_file
from ui.qt.engine_box import EngineBox
from ui.qt.shell import Shell
from ui.qt.translation import tr
from ui.qt.widgets import choice_box, column, field, row


class EngineUses(QWidget):
    def __init__(self, shell: Shell) -> None:
        super().__init__()
        self._shell = shell
        self.book = choice_box({})
        self.analysis_engine = EngineBox("", unnamed=tr("The strongest installed"))
        self.lines = QSpinBox()
        self.lines.setRange(RANGES["analysis_lines"][0], RANGES["analysis_lines"][-1])
        analysis = row(
            field(tr("Engine for analysis and hints"), self.analysis_engine),
            field(tr("Lines"), self.lines),
        )
        analysis.setStretch(0, 1)
        self.setLayout(column(field(tr("Opponents' opening book"), self.book), analysis))
        self.refresh()
        self.book.activated.connect(self._choose_book)
        self.analysis_engine.chosen.connect(
            lambda: shell.change_settings(analysis_engine=self.analysis_engine.engine)
        )
        self.lines.valueChanged.connect(lambda lines: shell.change_settings(analysis_lines=lines))

    def refresh(self) -> None:
        settings = self._shell.settings
        self.analysis_engine.set_engine(settings.analysis_engine)
        self.lines.setValue(settings.analysis_lines)
        books = {"": tr("The usual openings"), NO_BOOK: pgettext("book", "None")}
        books.setdefault(settings.book, Path(settings.book).name)
        self.book.clear()
        for book, title in books.items():
            self.book.addItem(title, book)
        self.book.addItem(tr("A Polyglot file…"))
        self.book.setCurrentIndex(self.book.findData(settings.book))

    def showEvent(self, event: QShowEvent | None) -> None:
        """The Analysis page changes some of these too."""
        self.refresh()

    def _choose_book(self) -> None:
        if (book := self.book.currentData()) is not None:
            self._shell.change_settings(book=book)
            return
        self.refresh()
        kinds = tr("Polyglot books (*.bin);;All files (*)")
        browse_for_file(self, tr("Choose an opening book"), self._use_book, kinds)

    def _use_book(self, path: str) -> None:
        try:
            check_book(path)
        except KnightsError as error:
            self._shell.report(error)
        else:
            self._shell.change_settings(book=path)
            self.refresh()
