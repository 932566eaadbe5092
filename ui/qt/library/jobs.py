"""The library's long jobs, off the window's thread, with a strip that shows how far they are.

Each job imports what it needs, so that this too happens off the window's thread.
"""

import asyncio
import io
import threading
from collections.abc import Callable, Generator, Iterator, Sequence
from contextlib import closing, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, BinaryIO, NamedTuple

from PyQt6.QtCore import pyqtSignal
from PyQt6.QtWidgets import QFrame, QPlainTextEdit, QProgressBar

from knights.files.mixed import MixedEncodingError
from knights.files.replace import replacing
from knights.store import Store
from knights.text.errors import KnightsError
from knights.text.language import ngettext
from knights.text.printable import printable
from ui.qt.translation import sentence, tr
from ui.qt.widgets import column, icon_button, label, row, set_role
from ui.wording.library import differing_in_words, import_summary

if TYPE_CHECKING:
    from knights.library.library import Library

PROBLEMS_SHOWN = 1_000
LINES_IN_VIEW = 5
_STEP = 500
_COLLECTED_A_STEP = 10_000
_SCALE = 1_000


class Report(NamedTuple):
    words: str
    share: float = 1.0
    problems: Sequence[str] = ()


Job = Callable[[], Generator[Report, None, None]]


def import_file(
    path: Path, encoding: str | None, replace: bool, collection: str
) -> Generator[Report, None, None]:
    with path.open("rb") as file:
        try:
            yield from _import(file, path.name, path.stat().st_size, encoding, replace, collection)
        except MixedEncodingError as error:
            advice = tr("To accept all of it as {encoding}, choose that in the menu beside Export.")
            raise KnightsError(f"{error} {advice.format(encoding=error.encoding)}") from error


def import_text(text: str) -> Generator[Report, None, None]:
    data = text.encode(errors="replace")
    return _import(io.BytesIO(data), tr("Pasted text"), len(data), "UTF-8")


def _import(
    file: BinaryIO,
    name: str,
    size: int,
    encoding: str | None,
    replace: bool = False,
    collection: str = "",
) -> Generator[Report, None, None]:
    from knights.library.importer import import_games
    from protocols.importing import check_in_parallel

    with _own_library() as library:
        for counts in import_games(
            library, file, name, check_in_parallel, encoding, collection, replace
        ):
            problems = (*counts.problems, *counts.notices)
            yield Report(import_summary(name, counts), counts.bytes_read / (size or 1), problems)
    if counts.differing:
        advice = (
            []
            if replace
            else [tr("If this is right, choose the encoding again, with “Replace other readings”.")]
        )
        yield Report(import_summary(name, counts), problems=[differing_in_words(counts), *advice])


def export(ids: list[int], path: Path) -> Generator[Report, None, None]:
    """A file that is there already stays as it is until the new one is whole."""
    from knights.library.export import export_games

    problems: list[str] = []
    done = 0
    unwritten = tr("{name} is not written yet").format(name=path.name)
    yield Report(unwritten, 0.0)
    with replacing(path) as file:
        for done, text in enumerate(export_games(ids, problems.append), 1):
            file.write(text.encode())
            if done % _STEP == 0:
                yield Report(unwritten, done / len(ids))
    written = ngettext("{name}: {count:,} exported", "{name}: {count:,} exported", done)
    yield Report(written.format(name=path.name, count=done), problems=problems)


def delete(ids: list[int]) -> Generator[Report, None, None]:
    with _own_library() as library:
        for start in range(0, len(ids), _STEP):
            library.delete(ids[start : start + _STEP])
            done = min(start + _STEP, len(ids))
            words = ngettext("{count:,} deleted", "{count:,} deleted", done)
            yield Report(words.format(count=done), done / len(ids))


def collect(name: str, ids: list[int], remove: bool = False) -> Generator[Report, None, None]:
    with _own_library() as library:
        change = library.collections.remove if remove else library.collections.add
        for start in range(0, len(ids), _COLLECTED_A_STEP):
            change(name, ids[start : start + _COLLECTED_A_STEP])
            done = min(start + _COLLECTED_A_STEP, len(ids))
            if remove:
                words = ngettext("{name}: {count:,} removed", "{name}: {count:,} removed", done)
            else:
                words = ngettext("{name}: {count:,} added", "{name}: {count:,} added", done)
            yield Report(words.format(name=name, count=done), done / len(ids))


def repair() -> Generator[Report, None, None]:
    from knights.library.repair import repair_games

    first, *rest = repair_games()
    yield Report(first, problems=rest)


@contextmanager
def _own_library() -> Iterator["Library"]:
    """A connection belongs to one thread."""
    from knights.library.library import Library

    with closing(Store(durable=False)) as store:
        yield Library(store)


class JobStrip(QFrame):
    """Runs one job at a time. Its last report stays until it is dismissed."""

    advanced = pyqtSignal()
    _reported = pyqtSignal(object)  # From the job's thread.

    def __init__(self) -> None:
        super().__init__()
        set_role(self, "card")
        self.busy = 0  # Jobs running or waiting.
        self.reports = 0
        self._turn = asyncio.Lock()
        self._stopping = threading.Event()
        self.words = label(wrap=True)
        self.words.setMinimumWidth(1)  # A long file name must not widen the window.
        self.progress = QProgressBar()
        self.progress.setRange(0, _SCALE)
        self.progress.setFixedWidth(120)
        self.progress.setAccessibleName(tr("Progress"))
        self.dismiss = icon_button("close", tr("Stop, or dismiss"), self._dismiss)
        self.problems = QPlainTextEdit()
        self.problems.setReadOnly(True)
        self.problems.setTabChangesFocus(True)
        self.problems.setAccessibleName(tr("What could not be read"))
        heading = row(self.words, self.progress, self.dismiss, spacing=12)
        heading.setStretch(0, 1)
        heading.setContentsMargins(4, 0, 0, 0)
        self.setLayout(column(heading, self.problems, spacing=0, margin=8))
        self._reported.connect(self._show)
        self.hide()

    async def run(self, job: Job) -> None:
        if not self.busy:
            self._stopping.clear()
            self.reports = 0
            self.words.setText(tr("Working…"))
            self.problems.clear()
            self.problems.hide()
        self.busy += 1
        self.progress.show()
        self.show()
        try:
            async with self._turn:
                if not self._stopping.is_set():
                    if self.reports:  # Of several files, each keeps its line.
                        self._log([self.words.text()])
                    await asyncio.to_thread(self._work, job)
        finally:
            self.busy -= 1
            self.progress.setVisible(self.busy > 0)
            self.advanced.emit()

    def tell(self, words: str, problems: Sequence[str]) -> None:
        """Problems that were found outside any job. `words` heads them, if nothing else does."""
        if self.isHidden():
            self.words.setText(words)
            self.problems.clear()
            self.problems.hide()
            self.progress.hide()
            self.show()
        self._log(problems)

    async def stop(self) -> None:
        self._stopping.set()
        async with self._turn:
            pass

    def _work(self, job: Job) -> None:
        report = Report(tr("Nothing was done"))
        try:
            with closing(job()) as reports:
                for report in reports:
                    self._reported.emit(report)
                    if self._stopping.is_set():
                        self._reported.emit(Report(tr("Stopped. {done}").format(done=report.words)))
                        break
        except KnightsError as error:
            self._reported.emit(Report(report.words, problems=[sentence(str(error))]))
        except OSError as error:
            cause = f"{error.filename or report.words}: {error.strerror}"
            self._reported.emit(Report(report.words, problems=[cause]))

    def _show(self, report: Report) -> None:
        self.reports += 1
        self.words.setText(printable(report.words))
        self.progress.setValue(int(report.share * _SCALE))
        self._log(report.problems)
        self.advanced.emit()

    def _log(self, lines: Sequence[str]) -> None:
        if not lines:
            return
        for line in lines[: max(0, PROBLEMS_SHOWN - self.problems.blockCount())]:
            self.problems.appendPlainText(printable(line))
            self.problems.show()
        # A long line takes more than one.
        metrics, room = self.problems.fontMetrics(), max(self.width() - 60, 1)
        shown = self.problems.toPlainText().split("\n", LINES_IN_VIEW)[:LINES_IN_VIEW]
        rows = sum(1 + metrics.horizontalAdvance(line) // room for line in shown)
        self.problems.setFixedHeight(min(rows, LINES_IN_VIEW) * metrics.lineSpacing() + 9)

    def _dismiss(self) -> None:
        if self.busy:
            self._stopping.set()
        else:
            self.hide()
