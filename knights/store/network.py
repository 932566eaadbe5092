"""Keeps a store in a network folder to one machine at a time.

SQLite grants a write-ahead log there, but keeps its index in memory that machines do not share, so
each would overwrite the other's games. Locks cannot guard against that: sshfs shares none either.
"""

import os
import sys
from contextlib import suppress
from pathlib import Path

from knights.text.errors import KnightsError
from knights.text.language import _

_SHARED_TYPES = {
    "9p", "afs", "beegfs", "ceph", "cifs", "fuse", "gfs2", "gpfs", "lustre",
    "nfs", "nfs4", "ocfs2", "prl_fs", "smb3", "vboxsf", "virtiofs",
}  # fmt: skip
_DRIVE_REMOTE = 4


def claim_for_this_machine(path: Path) -> None:
    """Raises if another machine has it open. SQLite removes the log when its last user closes."""
    path = path.resolve()
    if not is_on_network(path.parent):
        return
    import platform

    note, here, last = Path(f"{path}-machine"), platform.node(), ""
    with suppress(FileNotFoundError):
        last = note.read_text("utf-8", "replace")
    if last == here:
        return
    if last and Path(f"{path}-wal").exists():
        message = _(
            "{path} is in a network folder and open on {machine}, and two machines at once would "
            "lose games. Close Knights there. If it is not running there, delete {note}."
        )
        raise KnightsError(message.format(path=path, machine=last, note=note))
    with suppress(PermissionError):  # Whoever may not write here loses nobody's games.
        note.write_text(here, "utf-8")


def is_on_network(folder: Path) -> bool:
    """Linux and Windows tell."""
    if sys.platform == "win32":
        import ctypes

        return ctypes.windll.kernel32.GetDriveTypeW(folder.anchor) == _DRIVE_REMOTE
    with suppress(OSError), open("/proc/self/mountinfo", errors="replace") as mounts:
        device = folder.stat().st_dev
        for mount in mounts:
            if mount.split()[2] == f"{os.major(device)}:{os.minor(device)}":
                kind = mount.partition(" - ")[2].split()[0]
                return kind.partition(".")[0] in _SHARED_TYPES  # As in fuse.sshfs.
    return False
