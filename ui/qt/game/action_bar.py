"""A button for each action. One that is not possible now says why."""

from collections.abc import Callable
from functools import partial

from PyQt6.QtWidgets import QSizePolicy, QWidget

from knights.manager import Manager
from knights.offers import Action
from knights.text.language import pgettext
from ui.qt.icons import SIZE
from ui.qt.translation import key_names, sentence, tr
from ui.qt.widgets import Tile, add_shortcut, row, set_tip
from ui.wording.game import reason_in_words


def _labels() -> dict[Action, tuple[str, str]]:
    return {
        Action.UNDO: (tr("Undo"), "Ctrl+Z"),
        Action.REDO: (tr("Redo"), "Ctrl+Y"),
        Action.PAUSE: (tr("Pause"), "Ctrl+P"),
        Action.RESUME: (tr("Resume"), "Ctrl+P"),
        Action.ADJOURN: (tr("Adjourn"), "Ctrl+J"),
        Action.ABORT: (tr("Abort"), "Ctrl+B"),
        Action.DRAW: (pgettext("to offer one", "Draw"), "Ctrl+D"),
        Action.RESIGN: (tr("Resign"), "Ctrl+R"),
    }


class ActionBar(QWidget):
    def __init__(self, ask: Callable[[Action], object]) -> None:
        super().__init__()
        self.buttons: dict[Action, Tile] = {}
        self._keys = {}
        for action, (text, keys) in _labels().items():
            button = self.buttons[action] = Tile(text, action.value, partial(ask, action))
            button.setCheckable(True)
            # Where the words are long, each button gives up as much of its margin as the others.
            button.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Fixed)
            button.setMinimumWidth(SIZE)
            add_shortcut(button, keys, button.click)
            self._keys[action] = key_names(keys)
        self.setLayout(row(*self.buttons.values(), spacing=0))

    def show_actions(self, manager: Manager | None) -> None:
        paused = bool(manager and manager.paused)
        self.buttons[Action.PAUSE].setVisible(not paused)
        self.buttons[Action.RESUME].setVisible(paused)
        for action, button in self.buttons.items():
            reason = manager.why_not(action) if manager else tr("there is no game")
            pending = manager and any(
                offer.action is action and offer.from_application for offer in manager.offers
            )
            button.setEnabled(not reason)
            button.setChecked(bool(pending))
            waiting = tr("waiting for an answer") if pending else ""
            note = sentence(reason_in_words(reason) if reason else waiting)
            set_tip(button, note or self._keys[action])
            button.setAccessibleDescription(note)
