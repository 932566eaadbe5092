"""Shows a person's live online game to every other Knights with the same data folder.

The sign is a locked file, so it ends with its process, however that dies.
"""

import logging
import os
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

from knights.files.folders import data_folder

if TYPE_CHECKING:
    from filelock import BaseFileLock

_PROBE_SECONDS = 1.0  # Another process may be trying a dead one's file of the same name.


class PlayingSign:
    def __init__(self) -> None:
        self._locks: dict[int, BaseFileLock] = {}  # By process: a fork must leave its parent's.

    def put_up(self) -> None:
        try:
            _folder().mkdir(parents=True, exist_ok=True)
            lock = _lock(_folder() / f"{os.getpid()}.lock")
            lock.acquire(timeout=_PROBE_SECONDS)
        except OSError:
            logging.exception("Other processes cannot be shown that an online game is on")
        else:
            self._locks[os.getpid()] = lock

    def take_down(self) -> None:
        if lock := self._locks.pop(os.getpid(), None):
            lock.release()
            with suppress(OSError):
                os.unlink(lock.lock_file)


def somebody_plays() -> bool:
    for path in _folder().glob("*.lock"):
        try:
            with _lock(path).acquire(blocking=False):
                pass
            path.unlink()  # Its process has died.
        except TimeoutError:
            return True
        except OSError:
            continue
    return False


def _folder() -> Path:
    return data_folder() / "playing"


def _lock(path: Path) -> "BaseFileLock":
    from filelock import FileLock  # Slow to import, and mostly nobody plays.

    return FileLock(path, thread_local=False)
