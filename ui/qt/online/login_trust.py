"""The way on for a player whose server really has a new key."""

from collections.abc import Callable

from protocols.fics.known_keys import KeyChanged, remember_key
from ui.qt.translation import tr
from ui.qt.widgets import Button


class TrustButton(Button):
    """Hidden but beside a `KeyChanged`. It accepts the key that was shown, and no later one."""

    def __init__(self, try_again: Callable[[], None]) -> None:
        super().__init__("", on_click=self._trust)
        self._try_again = try_again
        self._change: KeyChanged | None = None
        self.hide()

    def offer(self, change: KeyChanged) -> None:
        self._change = change
        self.setText(tr("Trust the new key") if change.key else tr("Go on without encryption"))
        self.show()

    def _trust(self) -> None:
        assert self._change
        remember_key(self._change.server, self._change.key)
        self._try_again()
