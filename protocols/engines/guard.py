"""The one place that decides whether a person may have an engine's help."""

import asyncio
import logging
import os
from collections.abc import Callable, Hashable
from contextlib import suppress
from enum import StrEnum

import chess

from knights.text.language import N_
from protocols.engines.closed import is_closed, last_closings
from protocols.engines.playing import PlayingSign, somebody_plays

LOOK_EVERY = 0.2  # Seconds.


class HelpRefusal(StrEnum):
    """Why there is no help. Show it through `_`."""

    PLAYING_ONLINE = N_("Engines are off while you are playing online")
    UNFINISHED_GAME = N_("This position is closed until Knights has seen your online game end")


class _Watch:
    """Tells one watcher of changes. Another Knights sends no word, so it looks for those."""

    def __init__(self, watcher: Callable[[], object], state: Callable[[], object]) -> None:
        self._watcher = watcher
        self._state = state
        self._known = state()
        self._timer: asyncio.TimerHandle | None = None
        with suppress(RuntimeError):  # Without a running loop there is no search to stop.
            self._wait()

    def tell(self) -> None:
        self._known = self._state()
        try:
            self._watcher()
        except Exception:  # The other engines must still stop, and the online game begin.
            logging.exception("A watcher of the engine guard failed")

    def end(self) -> None:
        if self._timer:
            self._timer.cancel()

    def _wait(self) -> None:
        self._timer = asyncio.get_running_loop().call_later(LOOK_EVERY, self._look)

    def _look(self) -> None:
        self._wait()
        if self._state() != self._known:
            self.tell()


class HelpGuard:
    """Every `Engine` obeys `GUARD`, unless it was made `independent`."""

    def __init__(self) -> None:
        self._games: set[Hashable] = set()
        self._watches: dict[Callable[[], object], _Watch] = {}
        self._sign = PlayingSign()

    @property
    def refusal(self) -> HelpRefusal | None:
        """None while help is allowed: no Knights with this data folder plays online."""
        return HelpRefusal.PLAYING_ONLINE if self._games or somebody_plays() else None

    def refusal_for(self, board: chess.Board) -> HelpRefusal | None:
        """As `refusal`, and also for closed positions."""
        return self.refusal or (HelpRefusal.UNFINISHED_GAME if is_closed(board) else None)

    def hold(self, game: Hashable) -> None:
        """A person's live online game has begun. Searches here have stopped when this returns."""
        is_first = not self._games
        self._games.add(game)
        if is_first:
            self._sign.put_up()
            self.reconsider()

    def release(self, game: Hashable) -> None:
        """That game is over. Releasing it twice, or without `hold`, does nothing."""
        is_last = self._games == {game}
        self._games.discard(game)
        if is_last:
            self._sign.take_down()
            self.reconsider()

    def watch(self, watcher: Callable[[], object]) -> None:
        """Call `watcher` whenever `refusal` or the closed positions change, until `unwatch`."""
        if watcher not in self._watches:
            self._watches[watcher] = _Watch(watcher, lambda: (self.refusal, last_closings()))

    def unwatch(self, watcher: Callable[[], object]) -> None:
        if watch := self._watches.pop(watcher, None):
            watch.end()

    def reconsider(self) -> None:
        """Tell the watchers, as when positions have been closed or opened."""
        for watch in list(self._watches.values()):
            watch.tell()

    def reset(self) -> None:
        """Forget all games and watchers, as a forked worker must."""
        self._sign.take_down()
        self._games.clear()
        self._watches.clear()


GUARD = HelpGuard()
if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=GUARD.reset)
