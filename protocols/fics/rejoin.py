"""The codes with which a guest gets back its name, and its games, on a Knights server."""

import hashlib
import logging
import os
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

from knights.files.folders import data_folder
from protocols.fics.account import Account
from protocols.fics.known_keys import filed_under
from protocols.fics.wire.commands import is_sendable

if TYPE_CHECKING:
    from filelock import BaseFileLock

_VERSION = "1"
_CHOSEN, _ASSIGNED = "chosen", "assigned"

log = logging.getLogger(__name__)


class RejoinCodes:
    """One private file for each server and name. A server with a key goes by that, at any address.

    A code in use is locked, or a second Knights on this computer would eject the first with it.
    Where files cannot be written, the code lasts for this run.
    """

    def __init__(self) -> None:
        self.name = ""
        self.code = ""
        self._folder = _folder_of("")
        self._lock: BaseFileLock | None = None

    def turn_to(self, account: Account, key: str) -> None:
        """Sets `name` and `code`, if one is free. The server has proved that it has this key."""
        by_address = _folder_of(filed_under(account.server))
        folder = _folder_of(key) if key else by_address
        if folder == self._folder:
            return
        self._let_go()
        self._folder = folder
        with suppress(OSError):  # The server has begun to encrypt since it gave these.
            for path in by_address.glob("*.code") if key else ():
                folder.mkdir(0o700, exist_ok=True)
                if not (folder / path.name).exists():
                    path.replace(folder / path.name)
        if account.anonymous or not account.password:
            self._take("" if account.anonymous else account.user)

    def keep(self, name: str, code: str, assigned: bool) -> None:
        if name.lower() != self.name.lower():
            self._let_go()
        self.name, self.code = name, code
        try:
            self._folder.parent.mkdir(0o700, parents=True, exist_ok=True)
            self._folder.mkdir(0o700, exist_ok=True)
            self._hold(name)
            draft = _path(self._folder, name).with_suffix(".new")
            with open(draft, "w", encoding="ascii", opener=_open_privately) as file:
                print(_VERSION, _ASSIGNED if assigned else _CHOSEN, name, code, file=file)
            draft.replace(_path(self._folder, name))
        except OSError as error:
            log.warning("Could not keep a rejoin code: %s", error)

    def forget(self) -> None:
        if self.name:
            with suppress(OSError):
                _path(self._folder, self.name).unlink()
        self._let_go()

    def release(self) -> None:
        self._let_go()
        self._folder = _folder_of("")

    def _let_go(self) -> None:
        if self._lock:
            self._lock.release()
        self._lock, self.name, self.code = None, "", ""

    def _take(self, name: str) -> None:
        """Without `name`, one that the server assigned."""
        with suppress(OSError):
            paths = [_path(self._folder, name)] if name else self._folder.glob("*.code")
            for path in sorted(paths, key=os.path.getmtime, reverse=True):
                kind, kept, code = _read(path)
                if code and (name or kind == _ASSIGNED) and self._hold(kept):
                    self.name, self.code = kept, code
                    return

    def _hold(self, name: str) -> bool:
        from filelock import FileLock, Timeout  # Slow to import, and most logins have no code.

        if not self._lock:
            lock = FileLock(
                _path(self._folder, name).with_suffix(".lock"), blocking=False, mode=0o600
            )
            with suppress(Timeout):
                lock.acquire()
                self._lock = lock
        return self._lock is not None


def kept_code(key: str, name: str) -> str:
    """Even if it is in use. A host's rooms and club share one key, and so must share this code."""
    return _read(_path(_folder_of(key), name))[2]


def _read(path: Path) -> tuple[str, str, str]:
    """How the name was come by, the name and the code. All are empty unless the file is sound."""
    with suppress(OSError, ValueError):
        version, kind, name, code = path.read_text("latin-1").split()
        if version == _VERSION and is_sendable(name + code):
            return kind, name, code
    return "", "", ""


def _path(folder: Path, name: str) -> Path:
    return folder / f"guest-{name.lower()}.code"  # Windows has no file named "nul".


def _folder_of(server: str) -> Path:
    return data_folder() / "rejoin" / hashlib.sha256(server.encode()).hexdigest()[:32]


def _open_privately(path: str, flags: int) -> int:
    return os.open(path, flags, 0o600)
