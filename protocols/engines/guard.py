"""The one place that decides whether a person may have an engine's help."""

import logging
import os
from collections.abc import Callable, Hashable
from enum import StrEnum
from typing import TYPE_CHECKING

from knights.text.language import N_
from protocols.engines.playing import PlayingSign, somebody_plays

if TYPE_CHECKING:
    import chess


class HelpRefusal(StrEnum):
    """Why there is no help. Show it through `_`."""

    PLAYING_ONLINE = N_("Engines are off while you are playing online")
    UNFINISHED_GAME = N_("This position is closed until Knights has seen your online game end")


class HelpGuard:
    """Every `Engine` obeys `GUARD`, unless it was made `independent`."""

    def __init__(self) -> None:
        self.refusal: HelpRefusal | None = None  # None while help is allowed.
        self._games: set[Hashable] = set()
        self._watchers: dict[Callable[[], object], None] = {}
        self._sign = PlayingSign()

    def refusal_for(self, board: "chess.Board") -> HelpRefusal | None:
        """As `refusal`, and also for a game in another Knights, and for closed positions."""
        from protocols.engines.closed import is_closed

        if self.refusal or somebody_plays():
            return HelpRefusal.PLAYING_ONLINE
        return HelpRefusal.UNFINISHED_GAME if is_closed(board) else None

    def hold(self, game: Hashable) -> None:
        """A person's live online game has begun. Searches have stopped when this returns."""
        self._games.add(game)
        self._decide()

    def release(self, game: Hashable) -> None:
        """That game is over. Releasing it twice, or without `hold`, does nothing."""
        self._games.discard(game)
        self._decide()

    def watch(self, watcher: Callable[[], object]) -> None:
        """Call `watcher` whenever `refusal` has changed, until `unwatch`."""
        self._watchers[watcher] = None

    def unwatch(self, watcher: Callable[[], object]) -> None:
        self._watchers.pop(watcher, None)

    def reconsider(self) -> None:
        """Tell the watchers, as when positions have been closed or opened."""
        for watcher in list(self._watchers):
            try:
                watcher()
            except Exception:  # The other engines must still stop, and the online game begin.
                logging.exception("A watcher of the engine guard failed")

    def reset(self) -> None:
        """Forget all games and watchers, as a forked worker must."""
        self.refusal = None
        self._sign.take_down()
        self._games.clear()
        self._watchers.clear()

    def _decide(self) -> None:
        refusal = HelpRefusal.PLAYING_ONLINE if self._games else None
        if refusal is not self.refusal:
            self.refusal = refusal
            if refusal:
                self._sign.put_up()
            else:
                self._sign.take_down()
            self.reconsider()


GUARD = HelpGuard()
if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=GUARD.reset)
