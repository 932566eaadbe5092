"""The actions that apply now: the few usual ones as buttons, and the rest in a menu."""

from collections.abc import Callable
from functools import partial

from PyQt6.QtGui import QAction
from PyQt6.QtWidgets import QMenu, QSizePolicy, QWidget

from knights.manager import Manager
from knights.offers import Action
from knights.text.language import pgettext
from ui.qt.translation import key_names, tr
from ui.qt.widgets import Button, row, set_tip

KEYS = {
    Action.UNDO: "Ctrl+Z",
    Action.REDO: "Ctrl+Y",
    Action.PAUSE: "Ctrl+P",
    Action.RESUME: "Ctrl+P",
    Action.ADJOURN: "Ctrl+J",
    Action.ABORT: "Ctrl+B",
    Action.DRAW: "Ctrl+D",
    Action.RESIGN: "Ctrl+R",
}
_FOR_A_PLAYER = (Action.UNDO, Action.DRAW, Action.RESIGN)
_FOR_A_SPECTATOR = (Action.PAUSE,)


def _labels() -> dict[Action, str]:
    """Resume has its button in the status."""
    return {
        Action.UNDO: tr("Undo"),
        Action.REDO: tr("Redo"),
        Action.PAUSE: tr("Pause"),
        Action.ADJOURN: tr("Adjourn"),
        Action.ABORT: tr("Abort"),
        Action.DRAW: pgettext("to offer one", "Draw"),
        Action.RESIGN: tr("Resign"),
    }


class ActionBar(QWidget):
    def __init__(self, ask: Callable[[Action], object], menu: QMenu) -> None:
        super().__init__()
        self.buttons: dict[Action, Button] = {}
        self.items: dict[Action, QAction] = {}
        for action, text in _labels().items():
            item = self.items[action] = QAction(f"{text}\t{key_names(KEYS[action])}", menu)
            item.triggered.connect(lambda _checked, action=action: ask(action))
            menu.addAction(item)
            if action in (*_FOR_A_PLAYER, *_FOR_A_SPECTATOR):
                button = Button(text, action.value, "flat", partial(ask, action))
                button.setCheckable(True)
                button.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
                self.buttons[action] = button
        menu.addSeparator()
        self.setLayout(row(*self.buttons.values(), spacing=0))

    def show_actions(self, manager: Manager | None) -> None:
        possible = {action for action in self.items if manager and not manager.why_not(action)}
        usual = _FOR_A_PLAYER if manager and manager.application_seat else _FOR_A_SPECTATOR
        on_buttons = possible.intersection(usual) if manager and not manager.game.result else set()
        for action, item in self.items.items():
            item.setVisible(action in possible - on_buttons)
        for action, button in self.buttons.items():
            pending = manager and any(
                offer.action is action and offer.from_application for offer in manager.offers
            )
            button.setVisible(action in on_buttons)
            button.setChecked(bool(pending))
            note = tr("Waiting for an answer") if pending else ""
            set_tip(button, note or key_names(KEYS[action]))
            button.setAccessibleDescription(note)
        self.setVisible(bool(on_buttons))
