"""Keeps two running copies of Knights from playing the same stored game."""

from contextlib import suppress
from typing import Any

from knights.store.recorder import Recorder
from knights.store.store import Store, StoredGame
from knights.text.errors import KnightsError


class GameLock:
    """A lock of the operating system's, so it ends with its process however that ends."""

    def __init__(self, store: Store, game_id: int) -> None:
        """Raises `GameLocked` if another Knights has the game."""
        from filelock import FileLock, Timeout  # Slow to import, and a new window needs none yet.

        self._path = store.path.parent / "held" / f"{store.path.stem}-{game_id}.lock"
        self._lock = FileLock(self._path, blocking=False)
        with store.failing_as("lock"):
            try:
                self._lock.acquire()
            except Timeout:
                raise GameLocked(f"game {game_id} is open in another Knights") from None

    def release(self, *, for_good: bool) -> None:
        self._lock.release()
        if for_good:
            with suppress(OSError):
                self._path.unlink()


class GameLocked(KnightsError):
    pass


class NothingToResume(KnightsError):
    pass


def free_game(store: Store, game_id: int | None) -> tuple[StoredGame, GameLock]:
    """That game, or the latest unfinished local one that no running Knights holds."""
    unfinished = store.unfinished("local")
    if game_id is None:
        for candidate in unfinished:
            with suppress(GameLocked):
                return _take(store, candidate)
        if unfinished:
            raise NothingToResume("every unfinished game is open in another Knights")
        raise NothingToResume("there is no unfinished game to resume")
    if game_id in unfinished:
        return _take(store, game_id)
    if result := store.load(game_id).game.result:
        raise KnightsError(f"game {game_id} is over: {result.score}")
    raise KnightsError(f"game {game_id} was not played here; a server's games resume through it")


def _take(store: Store, game_id: int) -> tuple[StoredGame, GameLock]:
    hold = GameLock(store, game_id)
    stored = store.load(game_id)  # Only now can nobody else change it.
    if stored.game.result:
        hold.release(for_good=True)
        raise GameLocked(f"another Knights has just finished game {game_id}")
    return stored, hold


class LockingRecorder(Recorder):
    """Holds a new game from before another Knights can see it."""

    def __init__(
        self, store: Store, seating: dict[str, Any], resumed: tuple[StoredGame, GameLock] | None
    ) -> None:
        super().__init__(store, "local", seating, resumed[0] if resumed else None)
        self.hold = resumed[1] if resumed else None

    def created(self, game_id: int) -> None:
        if self.hold:  # An earlier try at storing this game failed.
            self.hold.release(for_good=True)
        self.hold = GameLock(self._store, game_id)
