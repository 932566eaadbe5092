"""The box for typed moves. A letter typed on the board lands here."""

from contextlib import suppress

import chess
from PyQt6.QtCore import QEvent, Qt, pyqtSignal
from PyQt6.QtGui import QKeyEvent
from PyQt6.QtWidgets import QLineEdit

from knights.text.errors import KnightsError
from ui.qt.board.widget import BoardWidget
from ui.qt.game.navigation import STEPS
from ui.qt.translation import sentence, tr
from ui.qt.widgets import set_role, set_tip
from ui.wording.moves import read_typed_move

LONGEST = 24


class MoveEntry(QLineEdit):
    refused = pyqtSignal(str)  # why, for a place with more room than the box

    def __init__(self, board: BoardWidget) -> None:
        super().__init__()
        self._board = board
        self.setMaxLength(LONGEST)
        self.setAccessibleName(tr("Type a move"))
        self._complain("")
        self.textEdited.connect(lambda: self._complain(""))
        self.returnPressed.connect(self._play)
        board.typed.connect(self._begin)

    def reset(self) -> None:
        self.clear()
        self._complain("")

    def event(self, event: QEvent | None) -> bool:
        """While it is empty, keys such as undo and paste mean the game and not this box."""
        if isinstance(event, QKeyEvent) and event.type() == QEvent.Type.ShortcutOverride:
            with_control = Qt.KeyboardModifier.ControlModifier in event.modifiers()
            if with_control and not self.text():
                return False
        return super().event(event)

    def keyPressEvent(self, event: QKeyEvent | None) -> None:
        assert event
        if event.key() == Qt.Key.Key_Escape:
            self._finish()
        elif event.key() in STEPS and not self.text():
            event.ignore()
        else:
            super().keyPressEvent(event)

    def _begin(self, text: str) -> None:
        if self.isEnabled():
            self.setFocus()
            self.setText(text)
            self._complain("")

    def _play(self) -> None:
        choices, text = self._board.choices, self.text().strip()
        if not text:
            return
        if not choices.on_turn:
            self._premove(text)
            return
        try:
            move = read_typed_move(choices.position, text)
        except KnightsError as error:
            self._complain(sentence(str(error)))
            self.refused.emit(sentence(str(error)))
            return
        self._finish()
        self._board.play(move)

    def _premove(self, text: str) -> None:
        """What would be legal if the opponent passed. Anything else waits in the box."""
        choices = self._board.choices
        passed = choices.position.copy()
        passed.push(chess.Move.null())
        if choices.movable and choices.premoves:
            with suppress(KnightsError):
                self._board.play(read_typed_move(passed, text))
                self._finish()
                return
        self._complain(tr("It is not your move"), keep=True)

    def _finish(self) -> None:
        self.reset()
        self._board.setFocus()

    def _complain(self, reason: str, keep: bool = False) -> None:
        """The reason takes the place of the text, unless that may still be played as it is."""
        if reason and not keep:
            self.clear()
        set_role(self, "wrong" if reason else "")
        set_tip(self, reason)
        self.setAccessibleDescription(reason)
        self.setPlaceholderText(reason or tr("Type a move"))
