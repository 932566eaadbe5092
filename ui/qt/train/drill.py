"""One exercise on a board: the question, the answer to each try, and the solution on request."""

import asyncio
from collections.abc import Coroutine
from typing import Any

import chess
from PyQt6.QtCore import pyqtSignal
from PyQt6.QtWidgets import QFrame

from knights.library.training.exercise import Attempt, Feedback
from knights.store.training import DeckKind
from protocols.engines.review import Reviewer
from protocols.training import answer, reveal
from ui.qt.board.state import Shape
from ui.qt.board.widget import BoardWidget
from ui.qt.game.move_entry import MoveEntry
from ui.qt.shell import Shell
from ui.qt.translation import tr
from ui.qt.widgets import STRETCH, Button, add_shortcut, column, label, row, set_role, set_tip
from ui.wording import training as words

LONGEST_ORIGIN = 300


class DrillPanel(QFrame):
    next_wanted = pyqtSignal()
    answered = pyqtSignal()

    def __init__(self, shell: Shell) -> None:
        super().__init__()
        set_role(self, "card")
        self.attempt: Attempt | None = None
        self._shell = shell
        self._task: asyncio.Task[None] | None = None
        self.board = BoardWidget()
        self.heading = label(role="heading", wrap=True)
        self.question = label(wrap=True)
        self.feedback = label(wrap=True)
        self.origin = label(role="muted", wrap=True)
        self.origin.setMinimumWidth(1)  # A long word must not widen the window.
        self.entry = MoveEntry(self.board)
        self.solution = Button(tr("Show the solution"), "hint", on_click=self._reveal)
        self.next = Button(tr("Next"), "next", "primary", self.next_wanted.emit)
        set_tip(self.solution, tr("It counts as not solved (Ctrl+H)"))
        texts = (self.heading, self.question, self.feedback, self.origin)
        buttons = row(self.entry, self.solution, self.next)
        self.setLayout(column(*texts, STRETCH, buttons, margin=14))
        self.board.moved.connect(lambda move: self._run(self._answer(move)))
        add_shortcut(self, "Ctrl+H", self.solution.click)
        add_shortcut(self, "Ctrl+F", self.board.flip)
        self.rest("")

    def ask(self, attempt: Attempt) -> None:
        self.rest(words.question(attempt))
        self.attempt = attempt
        self.heading.setText(words.to_move(attempt))
        self.board.set_orientation(attempt.color)
        self._show()
        if self.isVisible():
            self.board.setFocus()
            self._shell.announce(f"{self.heading.text()}. {self.question.text()}")

    def rest(self, text: str) -> None:
        """With no exercise on the board."""
        self.stop()
        self.attempt = None
        for part in (self.heading, self.feedback, self.origin):
            part.clear()
        self.question.setText(text)
        self.entry.reset()
        self._show()

    def stop(self) -> None:
        if self._task:
            self._task.cancel()

    async def shut_down(self) -> None:
        self.stop()
        if self._task:
            await asyncio.wait([self._task])

    def _reveal(self) -> None:
        if self.attempt and not self.attempt.over:
            self._run(self._show_solution(self.attempt))

    def _run(self, work: Coroutine[Any, Any, None]) -> None:
        self.stop()
        self._task = self._shell.spawn(work)

    async def _answer(self, move: chess.Move) -> None:
        if not (attempt := self.attempt):
            return
        self.board.show_position(attempt.after([move]))
        self.feedback.setText(tr("Checking…"))
        set_role(self.feedback, "muted")
        text, right = "", False
        try:
            async with Reviewer(self._shell.settings) as reviewer:
                feedback = await answer(reviewer, attempt, move)
            text = words.feedback_in_words(attempt, feedback)
            right = feedback not in (Feedback.WRONG, Feedback.AS_BEFORE)
        finally:
            if attempt is self.attempt:
                self._show()
                self._say(text, "good" if right else "error")

    async def _show_solution(self, attempt: Attempt) -> None:
        async with Reviewer(self._shell.settings) as reviewer:
            line = await reveal(reviewer, attempt)
        self._show()
        self.board.set_shapes(Shape(move.from_square, move.to_square) for move in line[:1])
        self._say(words.solution_in_words(attempt.board, line), "")

    def _say(self, text: str, role: str) -> None:
        self.feedback.setText(text)
        set_role(self.feedback, role)
        self._shell.announce(text)
        self.answered.emit()

    def _show(self) -> None:
        attempt = self.attempt
        asking, over = bool(attempt and not attempt.over), bool(attempt and attempt.over)
        self.heading.setVisible(attempt is not None)
        self.next.setVisible(over)
        if over and self.isVisible():
            self.next.setFocus()
        self.entry.setVisible(asking)
        self.solution.setVisible(asking)
        if not attempt:
            self.board.show_position(chess.Board())
            self.board.set_shapes([])
            return
        self.board.show_position(attempt.board, [attempt.color] if asking else [])
        played = attempt.avoid if asking and attempt.kind is DeckKind.MISTAKES else []
        self.board.set_shapes(Shape(move.from_square, move.to_square, "red") for move in played)
        self.origin.setText(attempt.exercise.origin[:LONGEST_ORIGIN] if over else "")
