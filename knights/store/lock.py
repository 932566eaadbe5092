"""Keeps two running copies of Knights from playing the same stored game."""

from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from typing import Any

from knights.manager import Manager
from knights.store.recorder import Recorder
from knights.store.store import Store, StoredGame
from knights.text.errors import KnightsError
from knights.text.language import _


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
                raise GameLocked(
                    _("game {id} is open in another Knights").format(id=game_id)
                ) from None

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
            raise NothingToResume(_("every unfinished game is open in another Knights"))
        raise NothingToResume(_("there is no unfinished game to resume"))
    if game_id in unfinished:
        return _take(store, game_id)
    if result := store.load(game_id).game.result:
        raise KnightsError(_("game {id} is over: {score}").format(id=game_id, score=result.score))
    message = _("game {id} was not played here; a server's games resume through it")
    raise KnightsError(message.format(id=game_id))


@contextmanager
def idle_games(store: Store, ids: Iterable[int]) -> Iterator[None]:
    """Keeps these games out of play. Raises `GameLocked` for one that is in play already."""
    with ExitStack() as locks:
        for game_id in set(store.unfinished("local")).intersection(ids):
            locks.callback(GameLock(store, game_id).release, for_good=False)
        yield


def _take(store: Store, game_id: int) -> tuple[StoredGame, GameLock]:
    lock = GameLock(store, game_id)
    try:
        stored = store.repairing(lambda: store.load(game_id))  # Now nobody else can change it.
    except KnightsError:
        lock.release(for_good=False)
        raise
    if stored.game.result:
        lock.release(for_good=True)
        raise GameLocked(_("another Knights has just finished game {id}").format(id=game_id))
    return stored, lock


class LockingRecorder(Recorder):
    """Holds a new game from before another Knights can see it."""

    def __init__(
        self, store: Store, seating: dict[str, Any], resumed: tuple[StoredGame, GameLock] | None
    ) -> None:
        super().__init__(store, "local", seating, resumed[0] if resumed else None)
        self.lock = resumed[1] if resumed else None

    def __call__(self, manager: Manager) -> None:
        record = super().__call__
        self._store.repairing(lambda: record(manager), wait=manager.closed)

    def created(self, game_id: int) -> None:
        if self.lock:  # An earlier try at storing this game failed.
            self.lock.release(for_good=True)
        self.lock = GameLock(self._store, game_id)
