"""Where the game stands, what last happened, and what can follow."""

import time
from collections.abc import Callable
from functools import cached_property

import chess
from PyQt6.QtCore import Qt, QTimer
from PyQt6.QtWidgets import QPlainTextEdit, QWidget

from knights.game.result import Ending
from knights.manager import Manager
from knights.offers import Action
from ui.qt.translation import tr
from ui.qt.widgets import Button, column, label, row, set_role
from ui.wording.game import outcome_in_words, score_in_print, turn_in_words

LONGEST_NOTE = 160
READING_TIME = 4.0
FAULT_HEIGHT = 92


class StatusPanel(QWidget):
    def __init__(self, ask: Callable[[Action], object], analyse: Callable[[bool], object]) -> None:
        super().__init__()
        self.headline = label(wrap=True)
        self.note = label(role="muted", wrap=True)
        self._fault_shown = False
        self.resume = Button(tr("Resume"), role="primary", on_click=lambda: ask(Action.RESUME))
        self.rematch = Button(tr("Rematch"), role="primary", on_click=lambda: ask(Action.REMATCH))
        self.review = Button(tr("Review"), on_click=lambda: analyse(True))
        self.analyse = Button(tr("Analyse"), on_click=lambda: analyse(False))
        self.buttons = row(self.resume, self.rematch, self.review, self.analyse)
        words = column(self.headline, self.note, spacing=2)
        self._layout = column(words, self.buttons, margin=4)
        self.setLayout(self._layout)
        for each in (self.headline, self.note):
            each.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self._stale = QTimer(self)
        self._stale.setSingleShot(True)
        self._stale.timeout.connect(lambda: self.say(""))
        self.say("")

    @cached_property
    def fault(self) -> QPlainTextEdit:
        """It scrolls: an engine's last words may be many. Most games do without it."""
        box = QPlainTextEdit()
        box.setReadOnly(True)
        box.setTabChangesFocus(True)
        box.setFixedHeight(FAULT_HEIGHT)
        box.setAccessibleName(tr("What went wrong"))
        set_role(box, "fault")
        box.hide()
        self._layout.insertWidget(1, box)
        return box

    def show_fault(self, message: str) -> None:
        if message or self._fault_shown:
            self._fault_shown = bool(message)
            self.fault.setPlainText(message)
            self.fault.setVisible(self._fault_shown)

    def say(self, note: str, role: str = "muted", speaker: object = None) -> None:
        self._speaker = speaker
        self._stale.stop()
        self.note.setText(note[:LONGEST_NOTE])
        self.note.setVisible(bool(note))
        set_role(self.note, role)
        self._said = time.monotonic()

    def retract(self, speaker: object) -> None:
        """Clears the note, unless somebody else has spoken since."""
        if self._speaker is speaker:
            self.say("")

    def drop_old_note(self) -> None:
        """A premove must not wipe out an answer that nobody has had time to read."""
        unread = READING_TIME - (time.monotonic() - self._said)
        if unread > 0 and self.note.text():
            self._stale.start(round(1000 * unread))
        else:
            self.say("")

    def show_game(self, manager: Manager | None) -> None:
        result = manager.game.result if manager else None
        self.headline.setText(_headline(manager) if manager else "")
        set_role(self.headline, "heading" if result or (manager and manager.paused) else "")
        self.resume.setVisible(bool(manager and not manager.why_not(Action.RESUME)))
        can_rematch = manager and not manager.why_not(Action.REMATCH)
        self.rematch.setVisible(
            bool(can_rematch and result and result.ending is not Ending.ADJOURNED)
        )
        for button in (self.review, self.analyse):
            button.setVisible(bool(manager and result and manager.game.plies))


def own_color(manager: Manager) -> chess.Color | None:
    """None unless exactly one side is played by the person at this machine."""
    colors = [seat.color for seat in manager.seats if seat.local]
    return colors[0] if len(colors) == 1 else None


def _headline(manager: Manager) -> str:
    if result := manager.game.result:
        words = outcome_in_words(result, own_color(manager))
        return f"{score_in_print(result.score)}  {words}" if result.played_out else words
    if manager.closed:
        return tr("Game interrupted")
    if manager.paused:
        return tr("Paused")
    turn = manager.game.board.turn
    return tr("Your move") if own_color(manager) == turn else turn_in_words(turn)
