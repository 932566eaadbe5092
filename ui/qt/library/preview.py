"""The chosen game: its last position, and what can be done with it."""

import chess
from PyQt6.QtCore import Qt
from PyQt6.QtGui import QResizeEvent
from PyQt6.QtWidgets import QFrame

from knights.store.listing import Listed
from knights.text.language import ngettext
from ui.qt.board.widget import BoardWidget
from ui.qt.game.opening import OpeningLabel
from ui.qt.library.model import occasion_text, result_text
from ui.qt.translation import tr
from ui.qt.widgets import (
    STRETCH,
    Button,
    ElidedLabel,
    column,
    frame,
    icon_button,
    label,
    row,
    set_role,
)
from ui.wording.library import players_of

LEAST_BOARD = 150
MARGIN = 12


class Preview(QFrame):
    def __init__(self) -> None:
        super().__init__()
        set_role(self, "card")
        self.board = BoardWidget()
        self.board.setMinimumSize(LEAST_BOARD, LEAST_BOARD)
        self.board.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.board.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self.white, self.black = ElidedLabel(role="heading"), ElidedLabel(role="heading")
        self.details = ElidedLabel(role="muted")
        self.opening = OpeningLabel()
        self.note = label(role="muted", wrap=True)

        self.resume = Button(tr("Resume"), "resume", "primary")
        self.analyse = Button(tr("Analyse"))
        self.review = Button(tr("Review"))
        self.copy = icon_button("copy", tr("Copy PGN"))
        self.more = icon_button("more", tr("More for the selected games"))
        self.delete = icon_button("trash", tr("Delete"))
        self.confirm = Button(tr("Delete"), role="danger")
        self.keep = Button(tr("Keep"))
        self.question = label(wrap=True)
        self._actions = frame(
            column(
                self.resume,
                row(self.analyse, self.review),
                row(self.copy, self.delete, self.more),
                spacing=6,
            )
        )
        self._asking = frame(column(self.question, row(self.confirm, self.keep)))
        words = column(self.white, self.black, self.details, self.opening, self.note, spacing=2)
        layout = column(self.board, words, STRETCH, self._actions, self._asking, margin=MARGIN)
        layout.setStretchFactor(self.board, 1_000)
        self.setLayout(layout)
        self.ask("")

    def resizeEvent(self, event: QResizeEvent | None) -> None:
        self.board.setMaximumHeight(max(self.width() - 2 * MARGIN, LEAST_BOARD))

    def show_game(self, game: Listed | None, board: chess.Board, chosen: int) -> None:
        """`chosen` counts the selected games, of which this is the current one."""
        self.board.show_position(board)
        self.opening.show_position(board)
        white, black = players_of(game) if game else ("", "")
        self.white.setText(white)
        self.black.setText(black)
        details = (result_text(game), game.date, occasion_text(game)) if game else ()
        self.details.setText(" · ".join(filter(None, details)))
        unfinished = bool(game and game.unfinished)
        resumable = bool(game and unfinished and game.kind == "local")
        note = tr("It resumes on its server.") if unfinished and not resumable else ""
        if chosen > 1:
            note = ngettext(
                "{count:,} game is selected.", "{count:,} games are selected.", chosen
            ).format(count=chosen)
        self.note.setText(note)
        self.note.setVisible(bool(note))
        self.resume.setVisible(resumable)
        self.review.setEnabled(bool(game and game.length))
        self._actions.setEnabled(game is not None)

    def ask(self, question: str) -> None:
        """The question takes the place of the actions; an empty one brings them back."""
        self.question.setText(question)
        self._actions.setVisible(not question)
        self._asking.setVisible(bool(question))
        if question:
            self.keep.setFocus()
