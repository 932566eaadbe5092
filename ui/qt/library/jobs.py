"""Importing, exporting and deleting, off the window's thread, with a strip that shows how far."""

import asyncio
import io
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing
from pathlib import Path
from typing import BinaryIO, NamedTuple

from PyQt6.QtCore import pyqtSignal
from PyQt6.QtWidgets import QFrame, QPlainTextEdit, QProgressBar

from knights.library.importer import import_games
from knights.library.library import Library
from knights.store import Store
from knights.text.errors import KnightsError
from knights.text.printable import printable
from protocols.hosting.importing import check_in_parallel
from ui.qt.translation import sentence, tr
from ui.qt.widgets import ElidedLabel, column, icon_button, row, set_role

PROBLEMS_SHOWN = 1_000
LINES_IN_VIEW = 5
_STEP = 500
_SCALE = 1_000


class Report(NamedTuple):
    words: str
    share: float = 1.0
    problems: Sequence[str] = ()


Chore = Callable[[Library], Iterator[Report]]


def import_file(path: Path, shelf: Library) -> Iterator[Report]:
    with path.open("rb") as file:
        yield from _import(file, path.name, path.stat().st_size, shelf)


def import_text(text: str, shelf: Library) -> Iterator[Report]:
    data = text.encode(errors="replace")
    return _import(io.BytesIO(data), tr("Pasted text"), len(data), shelf)


def _import(file: BinaryIO, name: str, size: int, shelf: Library) -> Iterator[Report]:
    for tally in import_games(shelf, file, name, check_in_parallel):
        parts = [tr("{count:,} imported").format(count=tally.added)]
        if tally.duplicates:
            parts.append(tr("{count:,} already stored").format(count=tally.duplicates))
        if tally.unreadable:
            parts.append(tr("{count:,} unreadable").format(count=tally.unreadable))
        yield Report(f"{name}: {', '.join(parts)}", tally.bytes_read / (size or 1), tally.problems)


def export(ids: list[int], path: Path, shelf: Library) -> Iterator[Report]:
    """A file that is there already stays as it is until the new one is whole."""
    draft = path.with_name(f"{path.name}.part")
    try:
        with draft.open("wb") as file:
            for done, game_id in enumerate(ids):
                if done % _STEP == 0:
                    yield Report(
                        tr("{name} is not written yet").format(name=path.name), done / len(ids)
                    )
                file.write(shelf.text(game_id).encode())
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
    yield Report(tr("{name}: {count:,} exported").format(name=path.name, count=len(ids)))


def delete(ids: list[int], shelf: Library) -> Iterator[Report]:
    for start in range(0, len(ids), _STEP):
        began = time.monotonic()
        shelf.delete(ids[start : start + _STEP])
        # SQLite has no queue for writers: without gaps, a game in play could not store its move.
        time.sleep(time.monotonic() - began)
        done = min(start + _STEP, len(ids))
        yield Report(tr("{count:,} deleted").format(count=done), done / len(ids))


class JobStrip(QFrame):
    """Runs one chore at a time. Its last report stays until it is dismissed."""

    advanced = pyqtSignal()
    _reported = pyqtSignal(object)  # From the chore's thread.

    def __init__(self) -> None:
        super().__init__()
        set_role(self, "card")
        self.busy = 0  # Chores running or waiting.
        self.reports = 0
        self._turn = asyncio.Lock()
        self._stopping = threading.Event()
        self.words = ElidedLabel()
        self.progress = QProgressBar()
        self.progress.setRange(0, _SCALE)
        self.progress.setFixedWidth(220)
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

    async def run(self, chore: Chore) -> None:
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
                    await asyncio.to_thread(self._work, chore)
        finally:
            self.busy -= 1
            self.progress.setVisible(self.busy > 0)
            self.advanced.emit()

    async def stop(self) -> None:
        self._stopping.set()
        async with self._turn:
            pass

    def _work(self, chore: Chore) -> None:
        report = Report(tr("Nothing was done"))
        try:
            # A connection belongs to one thread.
            with closing(Store(durable=False)) as store:
                for report in chore(Library(store)):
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
