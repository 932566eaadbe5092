"""Sets up a match or a tournament, as arguments of `knights match`, which checks them."""

import time
from collections.abc import Callable
from pathlib import Path

from PyQt6.QtCore import Qt, pyqtSignal
from PyQt6.QtWidgets import QCheckBox, QFileDialog, QFrame, QLayout, QLineEdit, QSpinBox, QWidget

from knights.files.folders import data_folder
from knights.game.variant import VARIANTS
from knights.match.heading import FORMATS
from knights.match.options import DEFAULT_CLOCK
from knights.match.settings.config import MAX_ENGINES
from knights.strength import RATINGS
from protocols import system
from protocols.engines.spec import BUNDLED, title_of
from ui.qt.browse import browse_for_file
from ui.qt.engine_box import EngineBox
from ui.qt.translation import sentence, tr
from ui.qt.widgets import (
    STRETCH,
    Button,
    card,
    choice_box,
    column,
    field,
    frame,
    icon_button,
    label,
    row,
    scrolling,
    set_tip,
)

_USUAL_LIMITS = {"tc": DEFAULT_CLOCK, "movetime": "0.5", "depth": "8", "nodes": "10000"}
_ADJUDICATION = ["--draw", "40", "8", "10", "--resign", "3", "600", "--two-sided"]


def matches_folder() -> Path:
    return data_folder() / "matches"


def choose_file(parent: QWidget, title: str, then: Callable[[str], object]) -> QFileDialog:
    """Without an event loop of its own, so that clocks and engines go on."""
    dialog = QFileDialog(parent, title)
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    dialog.setFileMode(QFileDialog.FileMode.ExistingFile)
    dialog.fileSelected.connect(then)
    return dialog


def spin_box(least: int, most: int, value: int) -> QSpinBox:
    box = QSpinBox()
    box.setRange(least, most)
    box.setValue(value)
    return box


class EntrantRow(QFrame):
    def __init__(self, engine: str, remove: Callable[["EntrantRow"], None]) -> None:
        super().__init__()
        self.engine = EngineBox(engine)
        self.engine.setAccessibleName(tr("Engine"))
        ratings = {each: tr("About {rating}").format(rating=each) for each in RATINGS[::-5]}
        self.rating = choice_box({0: tr("Full strength"), **ratings})
        self.rating.setAccessibleName(tr("Strength"))
        self.options = QLineEdit()
        self.options.setPlaceholderText("Hash=64; Threads=1")
        self.options.setAccessibleName(tr("Engine options"))
        set_tip(self.options, tr("Engine options"))
        self.remove = icon_button("close", tr("Remove this engine"), lambda: remove(self))
        layout = row(self.engine, self.rating, self.options, self.remove)
        for place, stretch in enumerate((3, 2, 3)):
            layout.setStretch(place, stretch)
        self.setLayout(layout)

    def flags(self, number: int) -> list[str]:
        options = filter(None, map(str.strip, self.options.text().split(";")))
        settings = [f"option.{option}" for option in options]
        if rating := self.rating.currentData():
            settings.append(f"rating={rating}")
        return [f"--set={number}.{setting}" for setting in settings]


class MatchForm(QWidget):
    submitted = pyqtSignal()
    opening = pyqtSignal()
    left = pyqtSignal()

    def __init__(self, engine: str) -> None:
        super().__init__()
        self.entrants: list[EntrantRow] = []
        self._entrants = column(spacing=6)
        self.add = Button(tr("Add an engine"), "plus", on_click=lambda: self.add_engine(engine))
        formats = ("round-robin", "gauntlet", "swiss", "knockout")
        self.format = choice_box({key: tr(FORMATS[key]) for key in formats})
        self.variant = choice_box({variant.name: tr(variant.title) for variant in VARIANTS})
        self.games = spin_box(1, 10**6, 10)
        limits = (tr("Clock in seconds"), tr("Seconds a move"), tr("Depth"), tr("Nodes"))
        self.limit = choice_box(dict(zip(_USUAL_LIMITS, limits, strict=True)))
        self.amount = QLineEdit(DEFAULT_CLOCK)
        self.concurrency = spin_box(1, len(system.usable_cpus()), 1)
        self.book = QLineEdit()
        self.book.setPlaceholderText(tr("None"))
        self.pgn = QLineEdit()
        self.pgn.setPlaceholderText(tr("In Knights' own folder"))
        self.adjudicate = QCheckBox(tr("End decided games early"))
        self.sprt = QCheckBox(tr("Play until an SPRT decides"))
        self.bounds = spin_box(-1000, 1000, 0), spin_box(-1000, 1000, 10)
        self.message = label(role="error", wrap=True)
        self.start = Button(tr("Start"), role="primary", on_click=self.submitted.emit)
        self.open = Button(tr("Open a match…"), "import", on_click=self.opening.emit)
        self.back = Button(tr("Back"), on_click=self.left.emit)
        self._lay_out()
        self.add_engine(engine)
        self.add_engine("builtin")
        self.limit.currentIndexChanged.connect(self._offer_usual_amount)
        self.sprt.toggled.connect(self._show_choices)
        self.setFocusProxy(self.start)
        self.say("")

    def add_engine(self, engine: str) -> None:
        self.entrants.append(EntrantRow(engine, self._remove))
        self._entrants.addWidget(self.entrants[-1])
        self._show_choices()

    def say(self, text: str) -> None:
        self.message.setText(sentence(text[:600]))
        self.message.setVisible(bool(text))

    def file(self) -> Path:
        """For the games. Raises `OSError`."""
        if typed := self.pgn.text().strip():
            return Path(typed).expanduser().absolute()
        matches_folder().mkdir(parents=True, exist_ok=True)
        return matches_folder() / time.strftime("%Y-%m-%d-%H%M%S.pgn")

    def arguments(self) -> list[str]:
        flags = [
            f"--variant={self.variant.currentData()}",
            f"--{self.limit.currentData()}={self.amount.text()}",
            f"--concurrency={self.concurrency.value()}",
        ]
        if self.sprt.isChecked():
            flags += ["--sprt", *(str(bound.value()) for bound in self.bounds)]
        else:
            flags.append(f"--games={self.games.value()}")
        if len(self.entrants) > 2:
            flags.append(f"--format={self.format.currentData()}")
        if book := self.book.text().strip():
            flags += [f"--openings={book}", "--order=random"]
        if self.adjudicate.isChecked():
            flags += _ADJUDICATION
        engines = [entrant.engine.engine for entrant in self.entrants]
        for number, (entrant, engine) in enumerate(zip(self.entrants, engines, strict=True), 1):
            flags += entrant.flags(number)
            if engine in BUNDLED:  # It would go by the name that is typed, which the box hides.
                suffix = f"-{number}" if engines.count(engine) > 1 else ""
                flags.append(f"--set={number}.name={title_of(engine)}{suffix}")
        return [*flags, "--", *engines]

    def _remove(self, entrant: EntrantRow) -> None:
        self.entrants.remove(entrant)
        self.add.setFocus()
        entrant.hide()
        entrant.deleteLater()
        self._show_choices()

    def _offer_usual_amount(self) -> None:
        self.amount.setText(_USUAL_LIMITS[self.limit.currentData()])

    def _show_choices(self) -> None:
        is_duel = len(self.entrants) <= 2
        for entrant in self.entrants:
            entrant.remove.setEnabled(not is_duel)
        self.add.setEnabled(len(self.entrants) < MAX_ENGINES)
        self.format.setEnabled(not is_duel)
        self.sprt.setEnabled(is_duel)
        self.sprt.setChecked(self.sprt.isChecked() and is_duel)
        self.games.setEnabled(not self.sprt.isChecked())
        for bound in self.bounds:
            bound.setEnabled(self.sprt.isChecked())

    def _choose_book(self) -> None:
        browse_for_file(self, tr("Opening book"), self.book.setText)

    def _choose_pgn(self) -> None:
        dialog = choose_file(self, tr("File for the games"), self.pgn.setText)
        dialog.setFileMode(QFileDialog.FileMode.AnyFile)
        dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
        dialog.setOption(QFileDialog.Option.DontConfirmOverwrite)  # It never is overwritten.
        dialog.setDefaultSuffix("pgn")
        dialog.open()

    def _lay_out(self) -> None:
        def evenly(*fields: tuple[str, QWidget]) -> QLayout:
            line = row(*(field(*each) for each in fields), spacing=12)
            for place in range(len(fields)):
                line.setStretch(place, 1)
            return line

        def browsed(name: str, line: QLineEdit, choose: Callable[[], None]) -> tuple[str, QWidget]:
            line.setAccessibleName(name)
            return name, frame(row(line, icon_button("more", tr("Choose a file"), choose)))

        for bound, name in zip(self.bounds, (tr("Lower bound"), tr("Upper bound")), strict=True):
            bound.setAccessibleName(name)
            bound.setSuffix(" nElo")
        inside = column(
            label(tr("Engines"), "caption"),
            self._entrants,
            row(self.add, STRETCH),
            evenly(
                (tr("Variant"), self.variant),
                (tr("Format"), self.format),
                (tr("Games per pairing"), self.games),
            ),
            evenly(
                (tr("Limit"), self.limit),
                (tr("Amount"), self.amount),
                (tr("Games at a time"), self.concurrency),
            ),
            evenly(
                browsed(tr("Opening book"), self.book, self._choose_book),
                browsed(tr("File for the games"), self.pgn, self._choose_pgn),
            ),
            self.adjudicate,
            row(self.sprt, *self.bounds, STRETCH),
            STRETCH,
            spacing=10,
        )
        page = frame(
            column(
                row(label(tr("New match"), "title"), STRETCH, self.back, self.open),
                self.message,
                scrolling(frame(column(card(inside), self.start, STRETCH, spacing=12))),
                spacing=12,
            )
        )
        page.setMaximumWidth(120 * self.fontMetrics().horizontalAdvance("x"))
        layout = row(STRETCH, page, STRETCH, margin=20)
        layout.setStretch(1, 100)
        self.setLayout(layout)
