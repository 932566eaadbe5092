"""What a login is doing or why it failed, with the way on if a server really has a new key."""

from collections.abc import Callable

from PyQt6.QtCore import Qt

from knights.text.errors import KnightsError
from protocols.fics.known_keys import KeyChanged, remember_key
from ui.qt.translation import sentence, tr
from ui.qt.widgets import Button, label, set_role


class LoginStatus:
    """A form lays out `message` and `trust`, which accepts the key that was shown and no other."""

    def __init__(self, try_again: Callable[[], None]) -> None:
        self.message = label(wrap=True)
        self.message.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.trust = Button("", on_click=self._accept)
        self._try_again = try_again
        self._change: KeyChanged | None = None

    def say(self, text: str, busy: bool) -> None:
        self.message.setText(sentence(text[:400]))
        self.message.setVisible(bool(text))
        set_role(self.message, "muted" if busy else "error")
        self.trust.hide()

    def offer_trust(self, error: KnightsError) -> None:
        if isinstance(error, KeyChanged):
            self._change = error
            self.trust.setText(
                tr("Trust the new key") if error.key else tr("Go on without encryption")
            )
            self.trust.show()

    def _accept(self) -> None:
        assert self._change
        remember_key(self._change.server, self._change.key)
        self._try_again()
